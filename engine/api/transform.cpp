#include <fmt/format.h>
#include <scatterscope/scatterscope.h>

#include <algorithm>
#include <functional>

#include "engine/core/version.h"
#include "engine/pipeline/pipeline.h"

namespace scatterscope {
namespace {

/// Only the standard library's exceptions are part of the interface.
template <class Action>
auto with_standard_errors(Action action) {
    try {
        return action();
    } catch (const Refusal& refusal) {
        throw std::invalid_argument(refusal.what());
    }
}

Request request_for(const std::vector<std::string>& steps, const Options& options) {
    if (options.threads < 0 || options.threads > most_threads) {
        throw Refusal(fmt::format("threads must be from 0 to {}, not {}", most_threads, options.threads));
    }
    if (options.device < 0 || options.memory_limit < 0) {
        throw Refusal(fmt::format("{} must not be negative", options.device < 0 ? "device" : "memory_limit"));
    }
    Request request{.steps = parse_steps(steps), .backend = options.backend, .device = options.device};
    require_results(request.steps);
    if (options.threads > 0) {
        request.threads = options.threads;
    }
    if (options.memory_limit > 0) {
        request.memory_limit = static_cast<double>(options.memory_limit);
    }
    return request;
}

Pipeline plan(const Request& request, const Shape& input) {
    if ((input.size() != 4 && input.size() != 5) || std::ranges::min(input) < 1) {
        throw Refusal(
            fmt::format("the input shape must be [B,C,H,W] or [B,C,D,H,W], each at least 1, not [{}]",
                        format_shape(input, ",")));
    }
    element_count(input);  // It refuses a shape that would overflow.
    PlanCache cache;       // The pipeline shares the plans that it uses.
    return {request, input, cache, {}};
}

bool overlap(std::span<const float> a, std::span<const float> b) {
    return std::less()(a.data(), b.data() + b.size()) && std::less()(b.data(), a.data() + a.size());
}

}  // namespace

std::string_view version() {
    return program_version;
}

struct Transform::State {
    State(const Request& request, const Shape& input)
        : pipeline(plan(request, input)),
          shape(input),
          strides(dense_strides(input, Layout::ChannelsFirst)),
          count(element_count(input)),
          output(pipeline.make_output()) {}

    Pipeline pipeline;
    Shape shape;
    Shape strides;
    Index count;
    Tensor output;
};

Transform::Transform(const std::vector<std::string>& steps, const Shape& input_shape, const Options& options)
    : state_(with_standard_errors(
          [&] { return std::make_unique<State>(request_for(steps, options), input_shape); })) {}

Transform::Transform(Transform&& other) noexcept = default;
Transform& Transform::operator=(Transform&& other) noexcept = default;
Transform::~Transform() = default;

Shape Transform::output_shape() const {
    return state_->output.shape();
}

std::vector<std::string> Transform::paths() const {
    std::vector<std::string> names;
    std::ranges::transform(state_->pipeline.output().paths, std::back_inserter(names), &Path::name);
    return names;
}

std::span<const float> Transform::run(std::span<const float> input) & {
    return with_standard_errors([&] {
        if (std::ssize(input) != state_->count) {
            throw Refusal(fmt::format("the input has {} values, but {} takes {}", input.size(),
                                      format_shape(state_->shape), state_->count));
        }
        const TensorView view{input.data(), DType::Float32, state_->shape, state_->strides};
        const std::span<const float> result = state_->output.values<float>();
        // The last result may come back as the input.
        const Tensor copy = overlap(input, result) ? copy_of(view) : Tensor();
        state_->pipeline.execute(copy.size() > 0 ? copy : view, state_->output, {});
        return result;
    });
}

}  // namespace scatterscope
