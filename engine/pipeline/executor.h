#pragma once

#include <vector>

#include "engine/pipeline/plan_cache.h"

namespace scatterscope {

/// A request made ready for host arrays of one shape: its pipeline, and a runner with the workspace.
struct Computation {
    Computation(std::unique_ptr<const Pipeline> planned, Outline checked);

    /// With plans of its own.
    Computation(const Outline& checked, const Job& job)
        : Computation(PlanCache().pipeline(checked, job.quiet()), checked) {}

    Outline outline;
    std::unique_ptr<const Pipeline> pipeline;
    std::unique_ptr<Runner> runner;
};

/// A finished computation. Its arrays have channels first, whatever layout it ran in.
struct Result {
    Request request;
    Tensor values;        ///< The output or, after a backward pass, the gradient of the input.
    Signature signature;  ///< Of the values, with their paths and the warnings about them.
    Tensor indices;       ///< If they were asked for.
    double setup_ms = 0;
    double compute_ms = 0;
};

/// Someone else's values, with any strides, and what is known of them.
struct Input {
    Input(const TensorView& view, Signature known) : values(view), signature(std::move(known)) {}
    Input(const TensorView& view) : Input(view, Shape(view.shape.begin(), view.shape.end())) {}
    Input(const Tensor& tensor) : Input(tensor, tensor.shape()) {}

    TensorView values;
    Signature signature;
};

/// The request as it will run on these values. Where they have no holes, a mask would only take time.
Request without_idle_mask(Request request, const Input& input);

/// Computes one request after another, on one thread at a time. It keeps recent plans and one workspace, and
/// all that it keeps stays within the latest request's memory limit.
class Executor {
public:
    /// A request for a backward pass needs `output_gradient`.
    Result compute(const Request& request, const Input& input, const Job& job,
                   const TensorView* output_gradient = nullptr);

    /// Of the latest request, if it succeeded.
    [[nodiscard]] const Pipeline& pipeline() const { return *latest_->pipeline; }

private:
    void prepare(Outline outline, double memory_limit, const Job& job);
    void run(const TensorView& input, const TensorView* output_gradient, const Job& job,
             Result& result) const;

    PlanCache cache_;
    std::unique_ptr<Computation> latest_;
};

}  // namespace scatterscope
