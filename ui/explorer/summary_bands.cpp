#include "ui/explorer/summary_bands.h"

#include "engine/analysis/gaussian_surrogate.h"
#include "ui/document/document.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// With what follows the file's name: its page, if it has several.
std::pair<Tensor, QString> chosen_plane(const QString& path, const InputOptions& options,
                                        const MapSet& maps) {
    const LoadedImage& current = *maps.outcome().image;
    const Tensor read =
        path == current.path ? Tensor() : read_input(native(path), options_for(path, options));
    const Tensor& image = read.size() > 0 ? read : current.values;

    Signature(image.shape()).require_images();
    const Index channels = image.shape()[1];
    const Index page = std::min(maps.view().batch_index, image.shape()[0] - 1);
    return {copy_of_plane(image, page * channels + std::min(maps.view().channel, channels - 1)),
            image.shape()[0] > 1 ? QString(", page %1").arg(page) : QString()};
}

/// What the scattering step would see of a plane, with its holes open again, as a batch of patches.
Tensor patches_of(const Tensor& plane, const Request& request, Index count, const Job& job) {
    const Index before = std::ssize(request.steps) - 1;
    Tensor seen = compute_part(request, 0, before, plane, job);
    if (request.masked) {
        Tensor missing = copy_of(plane);
        std::ranges::for_each(missing.values<float>(),
                              [](float& value) { value = std::isnan(value) ? 1 : 0; });
        Request following = request.part(0, before);
        std::erase_if(following.steps,
                      [](const Step& step) { return step.definition->masks != MaskPolicy::Follows; });
        missing = compute_part(following, 0, before, missing, job);
        std::ranges::transform(seen.values<float>(), missing.values<float>(), seen.values<float>().begin(),
                               [](float value, float share) { return share < 0.5F ? value : std::nanf(""); });
    }
    const Shape shape{count, count, seen.rows() / count, seen.columns() / count};
    if (shape[2] < 2 || shape[3] < 2) {
        throw Refusal("it is too small for that many patches");
    }
    return copy_of(
        {seen.data(), seen.dtype(), shape, Shape{shape[2] * seen.columns(), shape[3], seen.columns(), 1}});
}

/// To the chart's last series. A line never runs on from one first scale to the next.
void add_points(Chart& chart, const SummaryBand& band, std::size_t kind, bool standard_error) {
    const std::vector<Tally>& tallies = band.tallies[kind];
    if (std::ranges::all_of(tallies, [](const Tally& tally) { return tally.count() == 0; })) {
        return;
    }
    Chart::Series& series = chart.series.back();
    chart.keys.names.clear();
    for (std::size_t at = 0; at < tallies.size(); ++at) {
        const Tally& tally = tallies[at];
        chart.keys.names += kind == 0 ? QString("j%1").arg(at)
                                      : QString("j%1→j%2").arg(band.pairs[at].j1).arg(band.pairs[at].j2);
        if (tally.count() == 0) {
            continue;
        }
        Chart::Point point = summary_point(tally, static_cast<double>(at),
                                           series.name + ", " + chart.keys.names.back(), standard_error);
        point.starts_line =
            kind > 0 && (series.points.empty() ||
                         band.pairs[std::lround(series.points.back().key)].j1 != band.pairs[at].j1);
        series.points.push_back(std::move(point));
    }
}

}  // namespace

Chart::Point summary_point(const Tally& tally, double key, const QString& place, bool standard_error) {
    Chart::Point point{key, tally.mean(), place + ": " + brief(tally.mean(), 4)};
    if (const double half = standard_error ? tally.standard_error() : tally.deviation(); tally.count() > 1) {
        point.spread = {tally.mean() - half, tally.mean() + half};
        point.tip += QString(" ± %1, of %2").arg(brief(half), brief(tally.count(), 9));
    }
    return point;
}

void SummaryBand::add(const IsotropicSummary& summary) {
    pairs = summary.pairs;
    tallies[0].resize(summary.s1.size());
    for (std::size_t j = 0; j < summary.s1.size(); ++j) {
        tallies[0][j].add(summary.s1[j]);
    }
    tallies[1].resize(pairs.size());
    tallies[2].resize(pairs.size());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        tallies[1][pair].add(pairs[pair].s21);
        tallies[2][pair].add(pairs[pair].s22);
    }
}

std::shared_ptr<const LoadedImage> input_at(const QString& path, const InputOptions& options,
                                            const Outcome& outcome) {
    return path == outcome.image->path
               ? outcome.image
               : LoadedImage::of(read_image(native(path), options_for(path, options)), path, options);
}

std::vector<SummaryBand> class_bands(const DataSet& data, Index channel, const SummaryBand& blank,
                                     const Job& job,
                                     const std::function<void(SummaryBand&, Index, Index)>& add) {
    std::vector<SummaryBand> bands(data.classes.size(), blank);
    for (std::size_t label = 0; label < bands.size(); ++label) {
        bands[label].name = qt(data.classes[label]);
        bands[label].colour = label;
    }
    for (Index row = 0; row < data.rows(); ++row) {
        job.check();
        add(bands[data.label_of[row]], row, std::min(channel, data.description.shape[0] - 1));
    }
    return bands;
}

std::vector<SummaryBand> image_class_bands(const DataSet& data, Index channel, bool gaussian,
                                           const Job& job) {
    if (!transform_of(data.steps).scatters_images() || !keeps_units(data.steps)) {
        return {};
    }
    return class_bands(
        data, channel, {.gaussian = gaussian}, job,
        [&](SummaryBand& band, Index row, Index shown) { band.add(data.summary(row, shown)); });
}

SummaryBand image_band(const QString& path, const InputOptions& options, const MapSet& maps, bool own_size,
                       Index patches, bool gaussian, const Job& job) {
    Request request =
        for_means(maps.outcome().result.request.part(0, maps.outcome().transform_position() + 1));
    auto [planes, page] = chosen_plane(path, options, maps);
    if (own_size && starts_with_resize(request.steps)) {
        request.steps.front().settings.set("size", Document::starting_size(planes.rows(), planes.columns()));
    }
    if (gaussian) {
        planes = gaussian_surrogate(planes, transform_of(request.steps).periodic, 1, job);
    }
    if (patches > 1) {
        planes = patches_of(planes, request, patches, job);
        request.steps = {request.steps.back()};
        request.steps.front().settings.set("border", "reflect");  // A patch does not wrap around.
        request.steps.front().settings.set("pre_pad", false);
    }
    const Tensor values = compute_part(request, 0, std::ssize(request.steps), planes, job);
    const PathOrder paths = maps.outcome().paths();
    SummaryBand band{.name = page, .gaussian = gaussian};
    for (Index first = 0; first < values.plane_count(); first += paths.count()) {
        band.add({spatial_means(values, first, paths.count()), paths});
    }
    return band;
}

std::vector<Chart> summary_charts(const std::vector<SummaryBand>& bands, bool standard_error, bool log) {
    const auto blank = [log](const char* title, const char* keys, const char* values,
                             const char* placeholder) {
        return Chart{.title = title,
                     .kind = Chart::Kind::Curves,
                     .keys = {keys},
                     .values = {values, log},
                     .placeholder = placeholder};
    };
    std::vector charts{blank("s1: strength", "Scale", "Mean of order 1", "This needs order 1."),
                       blank("s21: sparsity", "First and second scale", "Order 2 over order 1",
                             "This needs order 2 and J > 1."),
                       blank("s22: straightness", "First and second scale", "Parallel over perpendicular",
                             "This needs order 2 and an even L.")};
    for (const SummaryBand& band : bands) {
        if (band.is_constant()) {
            charts[1].placeholder = charts[2].placeholder = "A constant image has no such ratio.";
        }

        for (std::size_t kind = 0; kind < charts.size(); ++kind) {
            charts[kind].series.push_back(band.blank_series());
            add_points(charts[kind], band, kind, standard_error);
        }
    }
    return charts;
}

}  // namespace scatterscope::ui
