#pragma once

// The kernels of global averages, which both ways of scattering share. Arrays are [signal][row][column].

#include "engine/backends/cuda/scatter/cufft_calls.h"

namespace scatterscope::cuda {

/// Which samples of a layer's signals a global average takes.
struct Region {
    Index rows;  ///< Of a whole signal.
    Index columns;
    Image image;         ///< Its tables are for these rows and columns, and give −1 outside the image.
    Index signals;       ///< Of one plane.
    const float* flags;  ///< Arranged as the image's values, or null without a mask.
    unsigned bit;        ///< That of the flags which must be set.
    Index pieces;        ///< Of a signal's sum.
};

struct Tally {
    float sum;
    float count;
};

/// Adds up the region of each piece of signals. Without signals, it only counts.
struct TallyCall {
    const float* real;  ///< Unless the signals are the modulus of `complex`.
    const Complex* complex;
    float* modulus;  ///< If not null, it takes that modulus.
    Index count;
    Region region;
    Tally* tallies;  ///< [count][piece]
};

/// Writes each signal's mean. Backward, it leaves a sample's share of the mean's gradient as the first sum.
struct MeanCall {
    Tally* tallies;
    Index count;
    Index pieces;
    Maps means;
    int backward;
};

/// A `PhaseCall` for global averages, which reads neither `narrow` nor `taps`.
struct MeanPhaseCall {
    PhaseCall phase;
    Region region;
    const Tally* tallies;
};

}  // namespace scatterscope::cuda
