#pragma once

#include "engine/synthesis/target.h"

namespace scatterscope {

/// The holes of an image that is being filled. Its variables are the components' values there, in order.
class Gaps {
public:
    /// `free` says where those lie.
    Gaps(const SynthesisTarget& target, const Shape& free);

    /// The smooth fill, plus what the same fill cannot foresee of some noise. So nothing jumps at an edge.
    [[nodiscard]] Tensor start(const SynthesisTarget& target, const Tensor& noise, const Job& job) const;

    /// What it costs for a variable to drift from its start by one deviation. Left free, gaps make up for
    /// every chance difference between the statistics of the whole and of its usable part, and fill with
    /// ripples.
    [[nodiscard]] double restraint(std::size_t variable) const;

    /// Takes from a gradient whatever would change a channel that is not missing.
    void keep_known_channels(std::span<double> gradient) const;

private:
    /// The pixels that lack the same channels, but not all.
    struct PartlyKnown {
        Shape channels;  ///< Those that they have.
        Shape holes;     ///< Their numbers among the missing pixels.
    };

    /// Moves the components of each such pixel as little as gives its known channels their values or, with no
    /// data, as leaves them unchanged.
    void project(std::span<double> variables, const Tensor* data) const;

    Shape free_;
    Shape shape_;  ///< Of the components.
    ChannelBasis::Affine to_channels_;
    std::vector<double> nearness_;  ///< For each variable: the valid share of the 3×3 pixels around it.
    std::vector<PartlyKnown> partly_known_;
};

}  // namespace scatterscope
