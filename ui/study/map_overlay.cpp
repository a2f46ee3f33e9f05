#include "ui/study/map_overlay.h"

#include <QBuffer>

#include "ui/document/text.h"
#include "ui/plots/chart.h"

namespace scatterscope::ui {

QColor class_colour(Index label) {
    constexpr Index golden_angle = 137;
    return std::cmp_less(label, series_colour_count)
               ? series_colour(label)
               : QColor::fromHsv(static_cast<int>(label * golden_angle % 360), 200, 230);
}

void lay_over(Exhibit& exhibit, const PlaceMap& map, const QStringList& classes,
              const QList<QColor>& colours) {
    constexpr Index longest_side = 1024;
    constexpr int tint = 120;
    const auto [rows, columns] = map.grid.image;
    const Index step = ceil_div(std::max(rows, columns), longest_side);
    const ColourScale scale{{0.5, 1.5},
                            ColourMap::Magma};  // The same for every image, with the limit in its middle.
    std::vector<Index> areas(classes.size());
    const auto colour_of = [&](float value) -> QRgb {
        if (!(value >= 0)) {
            return 0;
        }
        if (classes.empty()) {
            const auto [red, green, blue] = scale.colour(value);
            return qRgba(red, green, blue, static_cast<int>(std::clamp(400 * (value - 0.5F), 0.0F, 200.0F)));
        }
        ++areas[static_cast<Index>(value)];
        return (colours[static_cast<Index>(value)].rgb() & RGB_MASK) | qRgba(0, 0, 0, tint);
    };
    QImage overlay(static_cast<int>(ceil_div(columns, step)), static_cast<int>(ceil_div(rows, step)),
                   QImage::Format_ARGB32);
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
        exhibit.legend = Legend::of_values("Anomaly score: 0.5", "1.5 or more", scale.map);
        exhibit.legend.middle = "1";
    }
    for (qsizetype label = 0; label < classes.size(); ++label) {
        const double percent = 100 * fraction_done(areas[label], overlay.width() * overlay.height());
        if (percent > 0) {
            exhibit.key.emplace_back(
                colours[label], QString("%1, %2% of the area")
                                    .arg(classes[label], QString::number(percent, 'f', percent < 1 ? 2 : 0)));
        }
    }
}

void write_label_image(const std::vector<PlaceMap>& pages, const std::vector<std::string>& classes,
                       const std::filesystem::path& file, const Job& job) {
    constexpr int unanswered = 255;
    if (pages.size() > 1 || classes.empty() || classes.size() > unanswered) {
        refuse_target(file, "a PNG holds one page of up to 255 classes; end the name in .npy");
    }
    const auto [rows, columns] = pages.front().grid.image;
    QImage image(static_cast<int>(columns), static_cast<int>(rows), QImage::Format_Indexed8);
    image.setColorTable(QList<QRgb>(unanswered + 1, qRgb(0, 0, 0)));
    for (int label = 0; label < std::ssize(classes); ++label) {
        image.setColor(label, class_colour(label).rgb());
    }
    image.setText("Software", "Scatterscope");
    image.setText("Classes", qt_list(classes).join('\n'));
    std::vector<float> pixels(columns);
    for (int row = 0; row < rows; ++row) {
        pages.front().fill_row(row, pixels);
        std::ranges::transform(pixels, image.scanLine(row),
                               [](float label) { return label < 0 ? unanswered : static_cast<int>(label); });
    }
    QBuffer png;
    if (!image.save(&png, "PNG")) {
        throw Refusal(out_of_memory);
    }
    StagedFiles files(job);
    files.add(file, {bytes_of(png.data().toStdString())});
    files.commit();
}

}  // namespace scatterscope::ui
