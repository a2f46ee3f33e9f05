#pragma once

#include "engine/backends/cpu/signal/line_fft.h"
#include "engine/core/region.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// The low-pass in time, for signals at one level.
struct FrameTaps {
    Buffer<Real> taps;  ///< An even number of vectors, or none.
    Index before = 0;   ///< The first tap lies this far before a frame's centre.
    Index stride = 0;
};

/// What scattering in 1-D needs besides the strip FFT. Samples and strips are aligned, and of whole vectors.
struct SignalKernels {
    /// target = gains · source, or target += that.
    void (*multiply)(Bins source, const Real* gains, Index count, Bins target, bool adds);

    /// The first half of a DFT whose input is zero beyond `count` bins. It writes those zeros where it needs
    /// them.
    void (*spread)(const LineFft&, Bins bins, Index count, Real* strip);

    /// The second half of a DFT, after the strip FFT. Only the bins within `reach` of zero are sure to be
    /// set.
    void (*collect)(const LineFft&, const Real* strip, Index reach, Bins bins);

    /// Twice the conjugate spectra of two real signals, from that of the one plus i times the other. `behind`
    /// is the bin opposite the first.
    void (*separate)(Bins ahead, Bins behind, Index count, Bins first, Bins second);

    /// A strip whose real parts are `first` and imaginary parts `second`, or zero, times `scale`.
    void (*interleave)(const Real* first, const Real* second, Real scale, Index rows, Real* strip);

    // Of what a strip FFT left, in the order of the samples.
    void (*real_parts)(const LineFft&, const Real* strip, Real* samples);
    void (*modulus)(const LineFft&, const Real* strip, Real* samples);
    void (*modulus_adjoint)(const LineFft&, const Real* strip, const Real* gradients, Real* target);

    /// The adjoint of `separate` for one signal: adds twice the conjugates of some bins or, where `way` is
    /// −1, twice the bins themselves from the first one down.
    void (*add_conjugates)(Bins source, Index way, Index count, Bins target);

    void (*average)(const FrameTaps&, const Real* samples, Interval frames, Real scale, Real* target);
    double (*sum)(const Real* samples, Index count);
};

SignalKernels signal_kernels();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
