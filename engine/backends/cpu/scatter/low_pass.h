#pragma once

#include <variant>
#include <vector>

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// A banded matrix that takes a strip's rows to other rows, `block` outputs at a time.
struct BandedLowPass {
    static constexpr Index block = 4;

    /// From a signal to the kept samples, which lie `stride` apart in it. The rows that it reads are `pitch`
    /// reals apart.
    static BandedLowPass forward(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride,
                                 RowOffset pitch);

    /// The transpose: from the kept samples to a signal.
    static BandedLowPass adjoint(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride,
                                 RowOffset pitch);

    Index blocks = 0;
    Index steps = 0;  ///< In a block.

    /// φ is even, so a block's last two outputs weigh the rows as its first two do, backwards. A step then
    /// takes two rows, and weighs their sum and their difference for the first two, which halves the
    /// products.
    bool folded = false;

    std::vector<RowOffset> rows;  ///< One or two for each step.
    std::vector<Real> weights;    ///< `block` for each step.
};

/// An FFT, a product with φ that also periodizes, and a shorter FFT. The adjoint has the shorter FFT first.
struct SpectralLowPass {
    StripFft forward;
    StripFft back;
    Index aliases = 0;
    std::vector<RowOffset> rows;  ///< `aliases` for each frequency of `back`.
    std::vector<Real> gains;      ///< One for each entry of `rows`.
};

/// Cropping φ's spectrum to a coarse level gives it long tails, so the cheaper method is chosen for each
/// level.
struct LowPassMethod {
    std::variant<BandedLowPass, SpectralLowPass> tables;
    std::vector<RowOffset> output_rows;  ///< Where each output ends up.

    [[nodiscard]] bool is_spectral() const { return std::holds_alternative<SpectralLowPass>(tables); }
    [[nodiscard]] Index scratch_rows() const;
};

/// φ along one axis of a signal at one level, subsampled to the output.
struct AxisLowPass {
    AxisLowPass(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level, Index lanes);

    LowPassMethod forward;

    /// It reads the kept samples, followed by a zero for each sample that was cut.
    LowPassMethod adjoint;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
