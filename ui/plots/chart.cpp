#include "ui/plots/chart.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/document/text.h"

namespace scatterscope::ui {

QColor series_colour(std::size_t number) {
    // Okabe and Ito's colours, which colour-blind readers can tell apart, and four more. All show on light
    // and dark.
    constexpr std::array<QRgb, series_colour_count> colours{0x2B83C6, 0xE69F00, 0x009E73, 0xCC79A7,
                                                            0x56B4E9, 0xD55E00, 0x9A9A9A, 0xC9BC2A,
                                                            0x8B6BD1, 0x9C6B4E, 0x5F7F8A};
    return colours[number % colours.size()];
}

Chart::Series& Chart::series_named(const QString& name) {
    const auto found = std::ranges::find(series, name, &Series::name);
    return found != series.end() ? *found : series.emplace_back(Series{name});
}

Table Chart::table() const {
    Table table{{"series", keys.label.isEmpty() ? "run" : keys.label.toStdString(),
                 values.label.toStdString(), "low", "high"}};
    const bool labelled =
        !series.empty() && !series.front().points.empty() && series.front().points.front().id >= 0;
    if (labelled) {
        table.headings.emplace_back("name");
    }
    for (const Series& each : series) {
        for (const Point& point : each.points) {
            const Table::Cell key = keys.names.empty() ? Table::Cell(point.key)
                                                       : keys.names[std::lround(point.key)].toStdString();
            table.rows.push_back({each.name.toStdString(), key, point.value,
                                  point.spread ? Table::Cell(point.spread->first) : Table::Cell(),
                                  point.spread ? Table::Cell(point.spread->second) : Table::Cell()});
            if (labelled) {
                table.rows.back().emplace_back(point.tip.section('\n', 0, 0).toStdString());
            }
        }
    }
    return table;
}

Chart histogram_of(const std::vector<double>& values, const QString& axis, const QString& counted) {
    std::vector<double> finite;
    std::ranges::copy_if(values, std::back_inserter(finite),
                         [](double value) { return std::isfinite(value); });
    Chart chart{.kind = Chart::Kind::Histogram, .keys = {axis}, .values = {counted}};
    if (finite.empty()) {
        return chart;
    }
    const auto [low, high] = std::ranges::minmax(finite);
    const double bins = std::clamp(std::ceil(2 * std::sqrt(finite.size())), 5.0, 40.0);
    const double width = (high > low ? high - low : std::max(std::abs(low) / 100, 1e-30)) / bins;
    std::vector<double> counts(static_cast<std::size_t>(bins));
    for (const double value : finite) {
        ++counts[static_cast<std::size_t>(std::min((value - low) / width, bins - 1))];
    }
    std::vector<Chart::Point>& points = chart.series_named(counted).points;
    for (const double count : counts) {
        const double from = low + width * static_cast<double>(points.size());
        points.push_back(
            {from + width / 2, count,
             QString("%1 from %2 to %3").arg(brief(count, 9), brief(from, 4), brief(from + width, 4))});
    }
    return chart;
}

}  // namespace scatterscope::ui
