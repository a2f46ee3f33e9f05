#include "ui/explorer/volume_summaries.h"

#include "engine/analysis/gaussian_surrogate.h"
#include "engine/steps/volume/voxels.h"
#include "ui/explorer/harmonic_grid.h"

namespace scatterscope::ui {
namespace {

/// Of the first volume of `volumes`, counted through its depth, its rows and its columns.
Tensor block_of(const Tensor& volumes, Index number, Index blocks) {
    const Shape places{number / blocks / blocks, number / blocks % blocks, number % blocks};
    Shape shape{1, 1};
    Index first = 0;
    for (const Index place : places) {
        const std::size_t axis = shape.size();
        shape.push_back(volumes.shape()[axis] / blocks);
        first += place * shape.back() * volumes.strides()[axis];
    }
    if (element_count(shape) == 0) {
        throw Refusal("it is too small for that many blocks");
    }
    return copy_of({&volumes.values<float>()[first], volumes.dtype(), shape, volumes.strides()});
}

/// A series for each band, through the paths that `key_of` names. A line never runs on from one first scale
/// of order 2 to the next.
Chart chart_along(Chart chart, const std::vector<SummaryBand>& bands, std::size_t kind, bool standard_error,
                  const std::function<QString(const Path&)>& key_of) {
    chart.kind = Chart::Kind::Curves;
    for (const SummaryBand& band : bands) {
        Chart::Series& series = chart.series.emplace_back(band.blank_series());
        chart.keys.names.clear();
        for (std::size_t number = 0; number < band.paths.size(); ++number) {
            const Path& path = band.paths[number];
            const QString key = path.order() == static_cast<Index>(kind) + 1 ? key_of(path) : QString();
            chart.keys.names += QStringList(key.isEmpty() ? 0 : 1, key);
            if (const Tally& tally = band.tallies[kind][number]; !key.isEmpty() && tally.count() > 0) {
                series.points.push_back(summary_point(tally, static_cast<double>(chart.keys.names.size() - 1),
                                                      series.name + ", " + key, standard_error));
                series.points.back().starts_line = path.wavelets.back().j == path.wavelets.front().j + 1;
            }
        }
    }
    return chart;
}

}  // namespace

void SummaryBand::add(std::span<const double> coefficients) {
    tallies[0].resize(paths.size());
    tallies[1].resize(paths.size());
    std::map<std::tuple<Index, Index, double>, double> first_order;
    for (std::size_t number = 0; number < paths.size(); ++number) {
        if (const Path& path = paths[number]; path.order() > 0) {
            // Order 1 comes first, so a path of order 2 finds its parent here.
            const double parent =
                first_order
                    .try_emplace({path.wavelets.front().j, path.wavelets.front().l, path.power},
                                 coefficients[number])
                    .first->second;
            tallies[path.order() - 1][number].add(coefficients[number] / (path.order() > 1 ? parent : 1));
        }
    }
}

std::vector<SummaryBand> volume_class_bands(const DataSet& data, Index channel, bool gaussian,
                                            const Job& job) {
    const std::vector<Path> paths = harmonic_paths(data.steps);
    if (paths.empty() || !keeps_units(data.steps)) {
        return {};
    }
    return class_bands(data, channel, {.gaussian = gaussian, .paths = paths}, job,
                       [&](SummaryBand& band, Index row, Index shown) { band.add(data.means(row, shown)); });
}

SummaryBand volume_band(const QString& path, const InputOptions& options, const MapSet& maps, Index blocks,
                        bool gaussian, const Job& job) {
    const Outcome& outcome = maps.outcome();
    const Request& request = outcome.result.request;
    const auto volume = input_at(path, options, outcome);
    const Shape& shape = volume->values.shape();
    const Index page = std::min(maps.view().batch_index, shape[0] - 1);
    SummaryBand band{.name = shape[0] > 1 ? QString(", page %1").arg(page) : QString(),
                     .gaussian = gaussian,
                     .paths = harmonic_paths(request.steps)};
    if (volume == outcome.image && blocks == 1 && !gaussian && maps.change_of_units().isEmpty()) {
        band.add(maps.means(job));
        return band;
    }
    trace(request.steps, volume->signature);  // Its voxels may not be cubes.
    require_one_voxel_size(VoxelSize::of(outcome.image->signature), outcome.image->file_name().toStdString(),
                           VoxelSize::of(volume->signature), {});
    const Index position = outcome.transform_position();
    Tensor seen =
        compute_part(request, 0, position,
                     channel_of(volume->values, page, std::min(maps.view().channel, shape[1] - 1)), job);
    if (gaussian) {
        seen = gaussian_surrogate(seen, transform_of(request.steps).periodic, 1, job);
    }
    Request scattering{.steps = {request.steps[position]}, .threads = request.threads};
    if (blocks > 1) {
        scattering.steps.front().settings.set("border", "smooth");  // A block does not wrap around.
    }
    Executor executor;
    for (Index number = 0; number < blocks * blocks * blocks; ++number) {
        band.add(spatial_means(executor.compute(scattering, block_of(seen, number, blocks), job).values, 0,
                               std::ssize(band.paths)));
    }
    return band;
}

std::vector<Chart> volume_summary_charts(const std::vector<SummaryBand>& bands, const HarmonicChoice& choice,
                                         bool standard_error, bool log) {
    const HarmonicChoice chosen =
        bands.empty() ? choice : HarmonicChoice::of(bands.front().paths[choice.among(bands.front().paths)]);
    const auto by_scale = [&](const Path& path) {
        return path.power == chosen.power && path.wavelets.front().l == chosen.degree ? scales_in_words(path)
                                                                                      : QString();
    };
    const auto by_degree = [&](const Path& path) {
        return path.power == chosen.power && path.wavelets.front().j == chosen.scale
                   ? QString("ℓ%1").arg(path.wavelets.front().l)
                   : QString();
    };
    const Chart::Axis means{"Mean of order 1, power " + brief(chosen.power, 6), log};
    const QString none = "This needs Scattering.";
    const Chart strength{.title = QString("s1: strength at ℓ%1").arg(chosen.degree),
                         .keys = {"Scale"},
                         .values = means,
                         .placeholder = none};
    const Chart shape{.title = QString("s1: strength at j%1").arg(chosen.scale),
                      .keys = {"Degree"},
                      .values = means,
                      .placeholder = none};
    const Chart sparsity{.title = QString("s21: sparsity at ℓ%1").arg(chosen.degree),
                         .keys = {"First and second scale"},
                         .values = {"Order 2 over order 1, power " + brief(chosen.power, 6), log},
                         .placeholder = "This needs order 2 and J > 0."};
    return {chart_along(strength, bands, 0, standard_error, by_scale),
            chart_along(shape, bands, 0, standard_error, by_degree),
            chart_along(sparsity, bands, 1, standard_error, by_scale)};
}

}  // namespace scatterscope::ui
