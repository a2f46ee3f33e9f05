#include "ui/document/outcome.h"

#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::ui {

namespace {

Interval tiles_between(const TileAxis& axis, double from, double to) {
    const auto tile_at = [&](double pixel) {
        return std::clamp<Index>(std::lround(pixel) / axis.side(), 0, axis.count() - 1);
    };
    return {tile_at(from), tile_at(to) + 1 - tile_at(from)};
}

}  // namespace

Tensor channel_of(const Tensor& values, Index batch_index, Index channel) {
    Shape shape = values.shape();
    shape[0] = shape[1] = 1;
    return copy_of(
        {&values.values<float>()[batch_index * values.strides()[0] + channel * values.strides()[1]],
         values.dtype(), shape, values.strides()});
}

Outcome::Outcome(const std::shared_ptr<const LoadedImage>& source, const Request& request, Executor& executor,
                 const Job& job)
    : Outcome(source, executor.compute(request, {source->values, source->signature}, job), job) {}

Outcome::Outcome(std::shared_ptr<const LoadedImage> source, Result computed, const Job& job)
    : image(std::move(source)),
      result(std::move(computed)),
      signatures(trace(result.request.steps, image->signature)),
      ranges(result.values.size() / map_size()),
      envelope(is_signal() ? Envelope(result.values.values<float>()) : Envelope()) {
    parallel_for(
        std::ssize(ranges), result.request.threads, job.quiet(), [this](Index plane, int /*worker*/) {
            ranges[plane] = is_signal()
                                ? envelope.range({plane * map_size(), map_size()}).value_or(ValueRange{})
                                : plane_range(result.values, plane);
        });
}

std::shared_ptr<const Outcome> Outcome::excerpt(const std::shared_ptr<const LoadedImage>& source,
                                                Request request, Focus focus, Executor& executor,
                                                const Job& job) {
    const Shape& shape = source->values.shape();
    if (!transform_of(request.steps).scatters()) {
        return nullptr;
    }
    Index tiles = 1;
    if (request.comes_in_parts() && !request.steps.front().traits().global && !focus.visible.isNull()) {
        const Tiling tiling = Tiling::of(request.steps.front(), shape);
        tiles = tiling.count();
        request.tiles =
            tiling.part(tiles_between(tiling.rows, focus.visible.top(), focus.visible.bottom()),
                        tiles_between(tiling.columns, focus.visible.left(), focus.visible.right()));
    }
    // The excerpt is computed again with the rest, so it must be a small share.
    if (3 * (request.tiles ? request.tiles->count() : 1) > shape[0] * shape[1] * tiles) {
        return nullptr;
    }
    focus.batch_index = std::min(focus.batch_index, shape[0] - 1);
    focus.channel = std::min(focus.channel, shape[1] - 1);
    Tensor input = channel_of(source->values, focus.batch_index, focus.channel);
    if (request.tiles) {
        input =
            request.tiles->input({0, 1}, [&](const Region& region) { return copy_of_region(input, region); });
    }
    Signature known = input.shape();
    known.set_sample_rate(source->signature.sample_rate());
    Outcome outcome(source, executor.compute(request, {input, known}, job), job);
    outcome.focus = focus;
    if (request.tiles) {
        outcome.signatures.back() = request.tiles->signatures(request.steps.front(), shape).back();
    }
    return std::make_shared<const Outcome>(std::move(outcome));
}

PathOrder Outcome::paths() const {
    return transform_of(result.request.steps).cascade;
}

ScatterGeometry Outcome::geometry_for(const Tensor& plane) const {
    return scatter_geometry(result.request.steps[transform_position()].with("average", "local").settings,
                            plane.shape());
}

Tensor Outcome::input_channel(Index batch_index, Index channel) const {
    return channel_of(image->values, batch_index, channel);
}

Tensor Outcome::scattered_plane(Index batch_index, Index channel, const Job& job) const {
    return copy_of_plane(
        compute_part(result.request, 0, transform_position(), input_channel(batch_index, channel), job), 0);
}

Tensor compute_part(const Request& request, Index first, Index end, const TensorView& input, const Job& job) {
    Request part{.threads = request.threads, .masked = request.masked};
    part.steps = request.part(first, end).steps;
    return Executor().compute(part, input, job).values;
}

}  // namespace scatterscope::ui
