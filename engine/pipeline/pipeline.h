#pragma once

#include <memory>
#include <vector>

#include "engine/pipeline/outline.h"

namespace scatterscope {

/// The plans of a request's steps, chained into one. It is as immutable as they are and takes any batch, on
/// the host or on a device. What lies between the steps is in the workspace.
class Pipeline final : public Plan {
public:
    /// `plans` has what is planned for each of the outline's links.
    Pipeline(const Outline& outline, std::vector<std::shared_ptr<const Plan>> plans);

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override;
    [[nodiscard]] Index device_bytes() const override;
    [[nodiscard]] std::string method() const override;
    void forward(const Forward& arrays, const Context& context) const override;
    void backward(const Backward& arrays, const Context& context) const override;

    [[nodiscard]] const Plan& last_plan() const { return *plans_.back(); }

private:
    /// A pointer for each link's output. The first `count` get room, and the rest are null.
    [[nodiscard]] std::vector<void*> take_outputs(std::size_t count, Index batch, Workspace& memory) const;
    /// Each link's arrays, given the pipeline's own. A link reads the latest values, and the latest mask.
    [[nodiscard]] std::vector<Forward> connected(Forward latest, const std::vector<void*>& outputs) const;
    void go_forward(std::size_t count, const std::vector<Forward>& calls, const Context& context,
                    double& progress, double total) const;

    /// Has `call(plan, context)` do one step, with its share of the progress and its name for the timer.
    template <class Call>
    void run_step(std::size_t position, Pass pass, const Context& context, double& progress, double total,
                  const Call& call) const;

    std::vector<Outline::Link> links_;
    std::vector<std::shared_ptr<const Plan>> plans_;
    std::vector<std::shared_ptr<const Plan>> adapted_;  ///< The same, in the request's layout.
    Index item_bytes_;

    /// A backward pass goes forward through this many links, for the masks and the last input that it reads.
    std::size_t recomputed_ = 0;
};

}  // namespace scatterscope
