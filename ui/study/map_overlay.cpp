#include "ui/study/map_overlay.h"

#include "ui/plots/chart.h"

namespace scatterscope::ui {

QColor class_colour(Index label) {
    constexpr Index golden_angle = 137;
    return std::cmp_less(label, series_colour_count) ? series_colour(label) : QColor::fromHsv(static_cast<int>(label * golden_angle % 360), 200, 230);
}

void lay_over(Exhibit& exhibit, const PlaceMap& map, const QStringList& classes, const QList<QColor>& colours) {
    constexpr Index longest_side = 1024;
    constexpr int tint = 120;
    const auto [rows, columns] = map.grid.image;
    const Index step = ceil_div(std::max(rows, columns), longest_side);
    const ColourScale scale{{0.5, classes.empty() ? std::max(1.5F, map.summary().back()) : 1}, ColourMap::Magma};
    std::vector<bool> present(classes.size());
    const auto colour_of = [&](float value) -> QRgb {
        if (!(value >= 0)) {
            return 0;
        }
        if (classes.empty()) {
            const auto [red, green, blue] = scale.colour(value);
            return qRgba(red, green, blue, static_cast<int>(std::clamp(400 * (value - 0.5F), 0.0F, 200.0F)));
        }
        present[static_cast<Index>(value)] = true;
        return (colours[static_cast<Index>(value)].rgb() & RGB_MASK) | qRgba(0, 0, 0, tint);
    };
    QImage overlay(static_cast<int>(ceil_div(columns, step)), static_cast<int>(ceil_div(rows, step)), QImage::Format_ARGB32);
    std::vector<float> pixels(columns);
    for (int row = 0; row < overlay.height(); ++row) {
        map.fill_row((2 * row + 1) * rows / overlay.height() / 2, pixels);
        auto* const line = reinterpret_cast<QRgb*>(overlay.scanLine(row));
        for (Index column = 0; column < overlay.width(); ++column) {
            line[column] = colour_of(pixels[(2 * column + 1) * columns / overlay.width() / 2]);
        }
    }
    exhibit.scene.layers.emplace_back(overlay, QRectF({}, exhibit.scene.size));
    if (classes.empty()) {
        exhibit.legend = Legend::of_scale(scale);
        exhibit.legend.low = "Anomaly score: " + exhibit.legend.low;
    }
    for (qsizetype label = 0; label < classes.size(); ++label) {
        exhibit.key.insert(exhibit.key.end(), present[label] ? 1 : 0, {colours[label], classes[label]});
    }
}

}  // namespace scatterscope::ui
