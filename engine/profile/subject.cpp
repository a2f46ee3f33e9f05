#include "engine/profile/subject.h"

#include <algorithm>
#include <cmath>

#include "engine/pipeline/result.h"
#include "engine/steps/net/net_step.h"

namespace scatterscope {
namespace {

bool ends_in_network(const Request& request) {
    return !request.steps.empty() && request.steps.back().definition->trains;
}

/// The first channels of the first image, in float64.
Tensor first_planes(const Tensor& tensor, Index channels) {
    Shape shape = tensor.shape();
    shape[0] = 1;
    shape[1] = channels;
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

Subject::Subject(const Request& request, const Tensor& input, const Job& job)
    : request_(request),
      input_(input),
      job_(job.quiet()),
      pipeline_(request, input.shape(), empty_cache_, job_),
      output_(pipeline_.make_output()),
      input_gradient_(request.backward ? pipeline_.make_input_gradient() : Tensor()) {}

void Subject::arrange_inputs() {
    if (request_.layout != Layout::ChannelsFirst) {
        rearranged_ = copy_of(input_, request_.layout);
    }
    if (request_.backward) {
        output_gradient_ = random_tensor(output_.shape(), request_.dtype, 1, request_.layout);
    }
}

void Subject::execute(Probe& probe) {
    job_.check();
    pipeline_.execute(rearranged_.size() > 0 ? rearranged_ : input_, output_, job_, &probe);
    if (request_.backward) {
        pipeline_.backward(output_gradient_, input_gradient_, job_, &probe);
    }
}

double Subject::bytes() const {
    const std::vector<Signature> signatures = trace(request_.steps, input_.shape());
    Index total = 0;
    Index last_indices = 0;
    Index all_indices = 0;
    for (std::size_t position = 0; position < request_.steps.size(); ++position) {
        const Index outputs = element_count(signatures[position + 1].shape);
        total += (element_count(signatures[position].shape) + outputs) * dtype_bytes(request_.dtype);
        if (request_.steps[position].selects()) {
            last_indices = outputs * dtype_bytes(DType::Int64);
            all_indices += last_indices;
        }
    }
    if (request_.backward) {
        total += all_indices;
    } else if (request_.indices) {
        total += last_indices;
    }
    if (ends_in_network(request_)) {
        total += network_of(request_.steps.back().settings).parameter_count() * dtype_bytes(request_.dtype);
    }
    return static_cast<double>(total) * (request_.backward ? 2 : 1);
}

std::optional<double> Subject::largest_difference() const {
    if (ends_in_network(request_)) {
        return std::nullopt;
    }
    constexpr double quick_flops = 2e9;
    constexpr double most_bytes = 1.5e9;
    const double plane_flops = flops() / static_cast<double>(input_.shape()[0] * input_.shape()[1]);
    const Index planes = std::min(input_.shape()[1],
                                  static_cast<Index>(std::clamp(quick_flops / (plane_flops + 1), 1.0, 3.0)));
    const Request reference{.steps = request_.steps,
                            .backend = "reference",
                            .dtype = DType::Float64,
                            .memory_limit = std::min(request_.memory_limit, most_bytes),
                            .backward = request_.backward};
    try {
        Shape shape = input_.shape();
        shape[0] = 1;
        shape[1] = planes;
        require_runnable(reference, shape);
        PlanCache cache;
        const Tensor gradient = request_.backward ? first_planes(output_gradient_, planes) : Tensor();
        const TensorView view = gradient;
        const Tensor expected =
            compute(reference, first_planes(input_, planes), cache, job_, request_.backward ? &view : nullptr)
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
