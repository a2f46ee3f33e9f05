#pragma once

#include <optional>

#include "engine/pipeline/executor.h"

namespace scatterscope {

/// A request with a new plan and all its arrays, so that executing it copies and allocates none.
class PreparedCase {
public:
    /// Plans, and makes room for the results. `input` has channels first, and must outlive it.
    PreparedCase(const Request& request, const Tensor& input, const Job& job);

    /// Puts the input in the request's layout, and makes a gradient if one is needed. Neither is set-up.
    void arrange_inputs();

    /// Forward, and backward too if the request says so.
    void execute(Probe& probe);

    [[nodiscard]] std::string method() const { return computation_.pipeline->method(); }

    /// Between the last execution's first planes and `reference` in float64. Nothing for a network, or if
    /// the planes are too large for `reference`.
    [[nodiscard]] std::optional<double> largest_difference() const;

private:
    Request request_;
    const Tensor& input_;
    Job job_;
    Computation computation_;
    Tensor output_;
    Tensor indices_;
    Tensor input_gradient_;
    Tensor rearranged_;
    Tensor output_gradient_;
};

}  // namespace scatterscope
