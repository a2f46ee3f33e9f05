#pragma once

#include "engine/core/tensor.h"
#include "engine/steps/signature.h"
#include "engine/steps/volume/harmonic_filter.h"

namespace scatterscope {

/// A solid harmonic wavelet on a small grid around zero, which holds all but its far tails.
struct HarmonicPortrait {
    /// In voxels, and without its constant phase, i^ℓ. It is sampled from its formula, so it lacks the
    /// ripples that a filter has if it reaches the Nyquist frequency.
    static HarmonicPortrait in_space(const HarmonicFilter& filter);
    /// In radians a voxel.
    static HarmonicPortrait in_frequency(const HarmonicFilter& filter);

    Tensor values;  ///< As [1,1,D,H,W].
    Signature signature;
};

/// The root of the squared gains of a degree's filters, which is the same in every direction. `zonal` is the
/// filter with m = 0, which alone reaches the polar axis.
inline double radial_gain(const HarmonicFilter& zonal, double frequency) {
    return std::abs(zonal.gain(frequency, 0.0, 0.0));
}

}  // namespace scatterscope
