#pragma once

#include <functional>
#include <span>

namespace scatterscope {

/// Returns the value at `point`, and writes its gradient.
using Evaluate = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// What the optimiser holds for each variable.
constexpr double lbfgs_bytes_per_variable = 26 * sizeof(double);

/// Minimises by L-BFGS, with 10 pairs and a Wolfe line search. `go_on` is called after each iteration, whose
/// point is the one that was evaluated last. It returns when that gives false, or when no step lowers the
/// value. Either function may throw.
void minimise(std::span<const double> start, const Evaluate& evaluate, const std::function<bool()>& go_on);

}  // namespace scatterscope
