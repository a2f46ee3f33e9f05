#pragma once

#include "engine/core/picture.h"
#include "engine/steps/scatter/filter_bank.h"

namespace scatterscope {

/// One filter of a bank, drawn from its formula. A bank's filters share one frame, so that their sizes can be
/// compared, except where a filter would be a speck in it.
class FilterPortrait {
public:
    static FilterPortrait of_wavelet(const FilterBank& bank, Index j, Index l);
    static FilterPortrait of_low_pass(const FilterBank& bank);

    /// The picture in space spans offsets from minus this to plus this, in pixels.
    [[nodiscard]] Index radius() const { return radius_; }

    /// The picture in frequency spans ±π divided by this, in radians per pixel.
    [[nodiscard]] Index frequency_zoom() const { return frequency_zoom_; }

    /// How many times larger it is drawn in space than the bank's largest filters.
    [[nodiscard]] Index space_zoom() const { return space_zoom_; }

    /// Coloured by `complex_colour`, relative to the largest magnitude.
    [[nodiscard]] Picture in_space() const;

    /// The gain, in viridis, with zero frequency at the centre.
    [[nodiscard]] Picture in_frequency() const;

private:
    FilterPortrait(const Gabor& gabor, double beta, Index j, const FilterBank& bank);

    Gabor gabor_;
    double beta_;
    Index space_zoom_;
    Index radius_;
    Index frequency_zoom_;
};

}  // namespace scatterscope
