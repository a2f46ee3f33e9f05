#include "ui/explorer/harmonic_grid.h"

#include <set>

#include "engine/steps/volume/scatter3d_step.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// In few letters, as in "0.024" or "2.4e-4".
QString two_digits(double value) {
    const bool plain = value == 0 || (std::abs(value) >= 0.001 && std::abs(value) < 1e5);
    return plain ? brief(std::abs(value) < 99 ? value : std::round(value), std::abs(value) < 99 ? 2 : 5)
                 : QString::number(value, 'e', 1).replace("e-0", "e-").replace("e+0", "e");
}

}  // namespace

std::vector<Path> harmonic_paths(const std::vector<Step>& steps) {
    return transform_of(steps).scatters_volumes
               ? HarmonicLayout(steps[position_of(StepRole::Transform, steps)].settings).paths()
               : std::vector<Path>();
}

QString scales_in_words(const Path& path) {
    QStringList scales;
    for (const Wavelet& wavelet : path.wavelets) {
        scales += QString("j%1").arg(wavelet.j);
    }
    return scales.join("→");
}

Grid harmonic_grid(const std::vector<Path>& paths, const std::vector<double>& values,
                   const std::function<bool(const Path&)>& shown) {
    std::set<double> powers;
    for (const Path& path : paths) {
        if (shown(path)) {
            powers.insert(path.power);
        }
    }
    Grid grid{.row_label = "Scale", .column_label = powers.size() > 1 ? "Degree and power" : "Degree"};
    // The paths already run row by row.
    for (qsizetype number = 0; number < std::ssize(paths); ++number) {
        if (const Path& path = paths[number]; shown(path)) {
            grid.rows += scales_in_words(path);
            grid.columns += QString("ℓ%1").arg(path.wavelets.front().l) +
                            (powers.size() > 1 ? " q" + brief(path.power, 6) : "");
            grid.values.push_back(values[number]);
            grid.cells.push_back(
                {two_digits(values[number]), qt(path.name()) + ": " + brief(values[number], 5), number});
        }
    }
    grid.rows.removeDuplicates();
    grid.columns.removeDuplicates();
    return grid;
}

}  // namespace scatterscope::ui
