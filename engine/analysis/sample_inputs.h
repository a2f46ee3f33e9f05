#pragma once

#include "engine/core/tensor.h"

namespace scatterscope {

/// Six seconds of sound that show what each order is for: a 2 kHz tone whose tremolo quickens from 10 Hz to
/// 100 Hz, over a rising chirp and then three plucked notes.
Tensor sample_sound();
constexpr double sample_sound_rate = 8000;

/// A cube of 64 voxels a side whose parts suit different scales and degrees: a hollow ball, and in it a ring,
/// a rod and beads of three sizes, over faint noise.
Tensor sample_volume();

}  // namespace scatterscope
