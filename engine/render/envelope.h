#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/render/colour_map.h"

namespace scatterscope {

/// Finds the extremes of any stretch of many values quickly, so that hours can be drawn with no peak lost.
class Envelope {
public:
    Envelope() = default;
    /// The values must outlive it.
    explicit Envelope(std::span<const float> values);

    [[nodiscard]] std::span<const float> values() const { return values_; }
    /// Of the finite values in a stretch, if it has any.
    [[nodiscard]] std::optional<ValueRange> range(const Interval& stretch) const;

private:
    std::span<const float> values_;
    std::vector<float> lows_;  ///< Of each whole block.
    std::vector<float> highs_;
};

/// The waveform of the first channel of one item of a [B,C,N] batch, in a square with no axes.
Picture waveform_picture(const Tensor& batch, Index page, Index side);

}  // namespace scatterscope
