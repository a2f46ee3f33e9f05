#pragma once

#include "engine/pipeline/pipeline.h"

namespace scatterscope {

/// The distance of a pipeline's output from a target, and its gradient. All three passes are one plan, so on
/// a GPU only the image goes to the card, and only its gradient and the loss come back.
class Objective {
public:
    /// The outline is of a request with a backward pass.
    Objective(const Outline& outline, const Distance& distance, const Job& job);

    /// Turns to another target of the same shape, and keeps the filters.
    void aim_at(const Distance& distance);

    /// Returns the loss. The image has the outline's shape and type.
    double evaluate(const Tensor& image, const Job& job);

    /// At the image that was evaluated last.
    template <class T>
    [[nodiscard]] std::span<const T> gradient() const {
        return output_.values<T>().first(size_);
    }

private:
    const Backend* backend_;
    Batch batch_;
    std::unique_ptr<const Pipeline> pipeline_;
    Index size_;
    Tensor output_;  ///< The gradient, and then the parts of the loss.
    std::unique_ptr<const Plan> plan_;
    std::unique_ptr<Runner> runner_;
};

}  // namespace scatterscope
