#include <fmt/format.h>

#include "engine/api/arguments.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/installation.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

Outline outline_for(const std::vector<std::string>& steps, const Shape& input, const Options& options) {
    const Request request = request_for(steps, options);
    require_maps(request.steps, true);
    require_shape(input, 4, "the input shape must be [B,C,N], [B,C,H,W] or [B,C,D,H,W]");
    return {request, input};
}

}  // namespace

std::string_view version() {
    return program_version;
}

struct Transform::State {
    explicit State(const Outline& outline)
        : computation(outline, {}), output(outline.signatures.back().shape()) {}

    Computation computation;
    Tensor output;
};

Transform::Transform(const std::vector<std::string>& steps, const Shape& input_shape, const Options& options)
    : state_(with_standard_errors([&] {
          const Outline outline = outline_for(steps, input_shape, options);
          const cuda::CurrentDeviceGuard guard(*outline.backend);
          return std::make_unique<State>(outline);
      })) {}

Transform::Transform(Transform&& other) noexcept = default;
Transform& Transform::operator=(Transform&& other) noexcept = default;
Transform::~Transform() = default;

Shape Transform::output_shape() const {
    return state_->output.shape();
}

std::vector<std::string> Transform::paths() const {
    return path_names(state_->computation.outline);
}

std::span<const float> Transform::run(std::span<const float> input) & {
    return with_standard_errors([&] {
        const Shape shape = state_->computation.outline.signatures.front().shape();
        if (std::ssize(input) != element_count(shape)) {
            throw Refusal(fmt::format("the input has {} values, but {} takes {}", input.size(),
                                      format_shape(shape), element_count(shape)));
        }
        const std::span<const float> result = state_->output.values<float>();
        // The last result may come back as the input.
        std::vector<float> copy;
        if (overlap(std::as_bytes(input), std::as_bytes(result))) {
            copy.assign(input.begin(), input.end());
        }
        const cuda::CurrentDeviceGuard guard(*state_->computation.outline.backend);
        state_->computation.runner->forward(
            {copy.empty() ? input.data() : copy.data(), state_->output.data()}, {}, nullptr);
        return result;
    });
}

}  // namespace scatterscope
