#include "engine/synthesis/objective.h"

#include <numeric>

#include "engine/pipeline/plan_cache.h"

namespace scatterscope {
namespace {

/// Its one item is all the planes of an image, since each has a target of its own.
class LossAndGradient final : public Plan {
public:
    LossAndGradient(const Batch& batch, const Pipeline& pipeline, std::unique_ptr<const Plan> distance)
        : batch_(batch), pipeline_(&pipeline), distance_(std::move(distance)) {}

    [[nodiscard]] Index workspace_bytes(Pass /*pass*/, Index /*batch*/, int /*threads*/) const override {
        Workspace memory;
        std::ignore = take_outputs(memory);
        return memory.used() + largest_workspace(*pipeline_, batch_, batch_.count);
    }

    void forward(const Forward& arrays, const Context& context) const override {
        Context inner = context;
        inner.batch = batch_.count;
        const auto [values, gradient] = take_outputs(inner.workspace);
        void* const parts = static_cast<std::byte*>(arrays.output) + batch_.count * batch_.input_bytes;
        pipeline_->forward({arrays.input, values}, inner);
        distance_->forward({values, parts}, context);
        distance_->backward({values, nullptr, gradient}, context);
        pipeline_->backward({arrays.input, gradient, arrays.output}, inner);
    }

private:
    [[nodiscard]] std::array<void*, 2> take_outputs(Workspace& memory) const {
        const Index bytes = batch_.count * batch_.output_bytes;
        return {memory.take<std::byte>(bytes), memory.take<std::byte>(bytes)};
    }

    Batch batch_;
    const Pipeline* pipeline_;
    std::unique_ptr<const Plan> distance_;
};

}  // namespace

Objective::Objective(const Outline& outline, const Distance& distance, const Job& job)
    : backend_(outline.backend),
      batch_(outline.batch),
      pipeline_(PlanCache().pipeline(outline, job.quiet())),
      size_(element_count(outline.signatures.front().shape())),
      output_({size_ + distance.part_count()}, distance.target.dtype()) {
    aim_at(distance);
}

void Objective::aim_at(const Distance& distance) {
    runner_.reset();
    plan_ = std::make_unique<LossAndGradient>(batch_, *pipeline_,
                                              backend_->plan_distance(distance, batch_.device));
    runner_ = backend_->runner(
        *plan_,
        {.count = 1,
         .input_bytes = batch_.count * batch_.input_bytes,
         .output_bytes = std::ssize(output_.bytes()),
         .workspace_bytes = static_cast<double>(plan_->workspace_bytes(Pass::Forward, 1, batch_.threads)),
         .threads = batch_.threads,
         .device = batch_.device});
}

double Objective::evaluate(const Tensor& image, const Job& job) {
    runner_->forward({image.data(), output_.data()}, job, nullptr);
    return with_type(output_.dtype(), [&]<class T>(T) {
        const std::span<const T> parts = output_.values<T>().subspan(size_);
        return std::accumulate(parts.begin(), parts.end(), 0.0);
    });
}

}  // namespace scatterscope
