#include "ui/document/outcome.h"

#include "engine/render/colour_map.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::ui {

Outcome::Outcome(std::shared_ptr<const LoadedImage> source, const Request& request, Executor& executor,
                 const Job& job)
    : image(std::move(source)),
      result(executor.compute(request, image->values, job)),
      signatures(trace(request.steps, image->values.shape())),
      ranges(result.values.plane_count()) {
    parallel_for(std::ssize(ranges), request.threads, job.quiet(),
                 [this](Index plane, int /*worker*/) { ranges[plane] = plane_range(result.values, plane); });
}

Index Outcome::scattering_position() const {
    const std::vector<Step>& steps = result.request.steps;
    return std::min(steps_before_scattering(steps),
                    std::ranges::find(steps, &covariance_step(), &Step::definition) - steps.begin());
}

PathOrder Outcome::paths() const {
    return paths_of(result.request.steps);
}

ScatterGeometry Outcome::geometry_for(const Tensor& plane) const {
    return scatter_geometry(
        with_average(result.request.steps[scattering_position()], Average::Local).settings, plane.shape());
}

Tensor Outcome::input_channel(Index batch_index, Index channel) const {
    const Tensor& values = image->values;
    Shape shape = values.shape();
    shape[0] = shape[1] = 1;
    return copy_of(
        {&values.values<float>()[batch_index * values.strides()[0] + channel * values.strides()[1]],
         values.dtype(), shape, values.strides()});
}

Tensor Outcome::scattered_plane(Index batch_index, Index channel, const Job& job) const {
    return copy_of_plane(
        compute_part(result.request, 0, scattering_position(), input_channel(batch_index, channel), job), 0);
}

Tensor compute_part(const Request& request, Index first, Index end, const TensorView& input, const Job& job) {
    Request part{.threads = request.threads, .masked = request.masked};
    part.steps = request.part(first, end).steps;
    return Executor().compute(part, input, job).values;
}

}  // namespace scatterscope::ui
