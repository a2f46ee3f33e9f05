#pragma once

#include <vector>

#include "engine/core/tensor.h"

namespace scatterscope {

/// Of the channels of some images, over all their pixels that are not missing.
struct ChannelMoments {
    ChannelMoments() = default;
    explicit ChannelMoments(const std::vector<Tensor>& images);

    [[nodiscard]] Index channels() const { return std::ssize(means); }
    [[nodiscard]] double deviation(Index channel) const;

    /// The root of the channels' mean variance.
    [[nodiscard]] double deviation() const;

    std::vector<double> means;
    std::vector<double> covariances;  ///< A square matrix.
};

/// Takes each pixel's channels to components, and back. By default it changes nothing.
class ChannelBasis {
public:
    struct Affine {
        [[nodiscard]] Tensor apply(const Tensor& images) const;

        std::vector<double> weights;  ///< A row for each output.
        std::vector<double> offsets;  ///< None if it changes nothing.
    };

    ChannelBasis() = default;

    /// The principal components of the standardised channels, each with mean 0 and variance 1. Those that do
    /// not vary are dropped, such as the colour of a grey image that was saved as RGB.
    explicit ChannelBasis(const ChannelMoments& moments);

    [[nodiscard]] Tensor to_components(const Tensor& images) const { return analysis_.apply(images); }
    [[nodiscard]] Tensor to_channels(const Tensor& components) const { return synthesis_.apply(components); }
    [[nodiscard]] const Affine& synthesis() const { return synthesis_; }

private:
    Affine analysis_;
    Affine synthesis_;
};

}  // namespace scatterscope
