#include "engine/profile/prepared_case.h"

#include <algorithm>
#include <cmath>

#include "engine/profile/counts.h"

namespace scatterscope {
namespace {

/// The first channels of the first image, in float64.
Tensor first_planes(const Tensor& tensor, Index channels) {
    Shape shape = tensor.shape();
    shape[0] = 1;
    shape[1] = std::min(shape[1], channels);
    return copy_of({tensor.bytes().data(), tensor.dtype(), shape, tensor.strides()})
        .converted(DType::Float64);
}

/// A NaN on one side only is as far off as can be.
double distance(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
        return 0;
    }
    return std::isfinite(a - b) ? std::abs(a - b) : std::numeric_limits<float>::max();
}

}  // namespace

PreparedCase::PreparedCase(const Request& request, const Tensor& input, const Job& job)
    : request_(request),
      input_(input),
      job_(job.quiet()),
      computation_({request, input.shape()}, job_),
      output_(computation_.outline.signatures.back().shape(), request.dtype, request.layout),
      indices_(request.indices ? Tensor(computation_.outline.indices, DType::Int64, request.layout)
                               : Tensor()),
      input_gradient_(request.backward ? Tensor(input.shape(), request.dtype, request.layout) : Tensor()) {}

void PreparedCase::arrange_inputs() {
    if (request_.layout != Layout::ChannelsFirst) {
        rearranged_ = copy_of(input_, request_.layout);
    }
    if (request_.backward) {
        output_gradient_ = random_tensor(output_.shape(), request_.dtype, 1, request_.layout);
    }
}

void PreparedCase::execute(Probe& probe) {
    job_.check();
    const void* const input = (rearranged_.size() > 0 ? rearranged_ : input_).data();
    // A network's backward pass goes forward first, so with it a sample is one training step.
    if (!request_.backward || !ends_in_network(request_.steps)) {
        computation_.runner->forward({input, output_.data(), static_cast<Index*>(indices_.data())}, job_,
                                     &probe);
    }
    if (request_.backward) {
        computation_.runner->backward({input, output_gradient_.data(), input_gradient_.data()}, job_, &probe);
    }
}

std::optional<double> PreparedCase::largest_difference() const {
    if (ends_in_network(request_.steps)) {
        return std::nullopt;
    }
    constexpr double quick_flops = 5e8;
    constexpr double most_flops = 1e10;
    constexpr double most_bytes = 1.5e9;
    const double plane_flops =
        counted_flops(request_, input_.shape()) / static_cast<double>(input_.shape()[0] * input_.shape()[1]);
    const Index fewest = transform_of(request_.steps).couples_channels ? input_.shape()[1] : 1;
    if (plane_flops * static_cast<double>(fewest) > most_flops) {
        return std::nullopt;
    }
    const Index planes = std::clamp(static_cast<Index>(std::clamp(quick_flops / (plane_flops + 1), 1.0, 3.0)),
                                    fewest, input_.shape()[1]);
    const Request reference{.steps = request_.steps,
                            .backend = "reference",
                            .dtype = DType::Float64,
                            .memory_limit = std::min(request_.memory_limit, most_bytes),
                            .backward = request_.backward,
                            .masked = request_.masked};
    try {
        Shape shape = input_.shape();
        shape[0] = 1;
        shape[1] = planes;
        std::ignore = Outline(reference, shape);  // It refuses before the planes are copied.
        const Tensor gradient = request_.backward ? first_planes(output_gradient_, planes) : Tensor();
        const TensorView view = gradient;
        const Tensor expected =
            Executor()
                .compute(reference, first_planes(input_, planes), job_, request_.backward ? &view : nullptr)
                .values;
        const Tensor actual = first_planes(request_.backward ? input_gradient_ : output_, planes);
        double largest = 0;
        for (Index at = 0; at < expected.size(); ++at) {
            largest = std::max(largest, distance(actual.values<double>()[at], expected.values<double>()[at]));
        }
        return largest;
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

}  // namespace scatterscope
