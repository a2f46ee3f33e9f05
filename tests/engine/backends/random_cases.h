#pragma once

#include <string>

#include "engine/pipeline/executor.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {

/// A step that fits its input.
struct RandomCase {
    Shape shape;
    std::string step;
    Layout layout = Layout::ChannelsFirst;

    [[nodiscard]] Shape output_shape() const;
    [[nodiscard]] bool has_indices() const { return step.starts_with("pool:mode=max"); }
    [[nodiscard]] std::string description() const;

    /// With a gradient, the result's values are the input's gradient.
    [[nodiscard]] Result solve(const std::string& backend, const TensorView& input, bool indices = false,
                               const Tensor* gradient = nullptr, int threads = 2) const;
};

/// Of any length up to `longest` that its settings fit.
RandomCase random_scatter1d(Dice& dice, Index longest);
RandomCase random_scatter3d(Dice& dice, Index longest);
RandomCase random_pool(Dice& dice);
RandomCase random_resize(Dice& dice);

// Every border, order and oversampling. The second has planes enough to fill the lanes of every instruction
// set, or nearly, so they go in bundles.
std::vector<RandomCase> scattering_of_few_planes(int count);
std::vector<RandomCase> scattering_of_bundles(int count);

/// Values between −1 and 1. If `hostile`, they are full of ties, with some infinities and NaNs.
Tensor random_values(Dice& dice, const Shape& shape, bool hostile = false);

}  // namespace scatterscope::test
