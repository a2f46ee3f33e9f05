#pragma once

#include <QColor>
#include <QStringList>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/io/csv.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

constexpr std::size_t series_colour_count = 11;

/// What a chart says, apart from how it is drawn. All its text is plain.
struct Chart {
    /// Bars lie on their sides, one row for each of the key axis's names.
    enum class Kind : std::uint8_t { Bars, StackedBars, Curves, Histogram };

    /// A `Line` marks its points, and a `Trace` does not.
    enum class Style : std::uint8_t { Line, Dots, Guide, Mark, Cloud, Trace };

    struct Axis {
        QString label;
        bool log = false;
        QStringList names;  ///< If there are any, positions count through them.
    };

    struct Point {
        double key;
        double value;
        QString tip;
        std::optional<std::pair<double, double>> spread;
        bool starts_line = false;           ///< No line joins it to the point before.
        qsizetype id = -1;                  ///< What pointing and clicking report.
        QString label;                      ///< Written beside it.
        std::optional<std::size_t> colour;  ///< Of a bar, in place of its series'.
    };

    struct Series {
        QString name;
        std::vector<Point> points;
        Style style = Style::Line;
        bool band = false;                  ///< Whether the spreads are shaded.
        std::optional<std::size_t> colour;  ///< By default, its position decides.
        std::size_t variant = 0;            ///< Series of one colour differ by this in their lines and marks.
        bool marked = true;  ///< Points that lie close go without marks and whiskers, and a trace is thin.
    };

    QString title;
    Kind kind = Kind::Bars;
    Axis keys;
    Axis values;
    std::vector<Series> series;
    QStringList remarks;  ///< Beside each row of bars.
    bool has_legend = true;
    QString placeholder;      ///< Stands in for a chart with nothing in it.
    double budget_ms = 0;     ///< If it is above zero, a line crosses the values there.
    qsizetype selected = -1;  ///< The id of a curve's point to ring.

    [[nodiscard]] bool has_rows() const { return kind == Kind::Bars || kind == Kind::StackedBars; }

    [[nodiscard]] bool shows_legend() const {
        return has_legend && (series.size() > 1 || kind == Kind::Curves) &&
               series.size() <= 2 * series_colour_count;
    }

    [[nodiscard]] Series& series_named(const QString& name) {
        const auto found = std::ranges::find(series, name, &Series::name);
        return found != series.end() ? *found : series.emplace_back(Series{name});
    }

    /// A row for each point.
    [[nodiscard]] Table table() const {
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
};

/// They come round again after the last.
inline QColor series_colour(std::size_t number) {
    // Okabe and Ito's colours, which colour-blind readers can tell apart, and four more. All show on light
    // and dark.
    constexpr std::array<QRgb, series_colour_count> colours{0x2B83C6, 0xE69F00, 0x009E73, 0xCC79A7,
                                                            0x56B4E9, 0xD55E00, 0x9A9A9A, 0xC9BC2A,
                                                            0x8B6BD1, 0x9C6B4E, 0x5F7F8A};
    return colours[number % colours.size()];
}

/// Counts the finite `values` into equal bins.
inline Chart histogram_of(const std::vector<double>& values, const QString& axis, const QString& counted) {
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
