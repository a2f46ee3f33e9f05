#pragma once

#include <span>

#include "engine/backends/cpu/fft/strip_fft.h"
#include "engine/backends/cpu/scatter/bundles/bundle_wavelet.h"
#include "engine/backends/cpu/scatter/low_pass.h"
#include "engine/backends/cpu/scatter/strips/wavelet_bank.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

using Rows = std::span<const RowOffset>;

/// Rows of a strip, or of one half of a real pair, in some order.
struct StripRows {
    Real* start;
    Rows rows;
};

/// The scattering kernels of one instruction set. Every pointer is to strips (see strip_fft.h). A real pair
/// is a strip that holds 2 × `lanes` columns of a real signal, as its real and its imaginary parts.
struct ScatterKernels {
    Index lanes;

    /// `source` may be `target`.
    void (*fft)(const StripFft& fft, const Real* source, Real* target, Real* scratch);

    /// Fills one half of a real pair with the FFT's modulus, in natural order. `source` may be `work`.
    void (*fft_modulus)(const StripFft& fft, const Real* source, Real* work, Real* half_pair, Real* scratch);

    /// Makes the lanes of `count` rows into `lanes` consecutive rows, for the real or the imaginary parts
    /// alone. Missing rows count as zeros.
    void (*transpose_square)(const Real* source, const RowOffset* rows, Index count, Real* target);

    /// The same for both parts of all the rows. Each square goes to the next strip of the target.
    void (*transpose_strip)(const Real* strip, Rows rows, Real* target, Index strip_reals);

    /// From the FFT of a real pair to twice the first `count` frequencies of each of its halves.
    void (*separate_pair)(const Real* pair, Rows rows, Index count, Real* first, Real* second);

    /// Copies the conjugate of the blocks that a bank needs out of a half spectrum.
    void (*gather)(const WaveletBank& bank, const Real* half_spectrum, Index strip_reals, Real* blocks);

    /// A wavelet times the gathered blocks, with their aliases added up, for one strip and its mirror image.
    /// The latter needs room for one more row.
    void (*filter_and_periodize)(const SparseWavelet& wavelet, Index strip, const Real* blocks, Real* target,
                                 Real* mirror_target);

    void (*clear_half)(Index rows, Real* half_pair);

    /// `halves` is 1 when only the first half of the pair matters.
    void (*banded_low_pass)(const BandedLowPass& low_pass, const Real* pair, Index halves, Real* target);
    void (*periodize_low_pass)(const SpectralLowPass& low_pass, const Real* spectrum, Real* target);

    /// Writes `width` columns of a real pair, times `scale`, to rows `stride` apart.
    void (*store_pair)(const Real* pair, Rows rows, Index width, Real scale, Real* map, Index stride);

    /// A wavelet times the conjugate of a bundle's half spectrum, with the aliases added up.
    void (*filter_bundle)(const BundleWavelet& wavelet, const Real* half_spectrum, Real* target);

    /// Gives each point its source's row of `planes`, less each lane's background. A source of −1 gives zero.
    void (*pad_bundle)(const Real* planes, std::span<const Index> sources, const Real* backgrounds,
                       StripRows pair);

    /// Writes one map for each of `scales`, from its lane of one half of a real pair, to maps `stride` apart.
    void (*store_bundle)(const Real* half_pair, Rows rows, std::span<const Real> scales, Real* map,
                         Index stride);

    // The backward pass. It carries conjugate gradients, so that the forward FFT is its own adjoint.

    /// For an FFT whose values are kept, where `fft_modulus` would not keep them.
    void (*modulus)(StripRows values, StripRows half_pair);

    /// The conjugate of `half_pair` × `values` / |`values`|, and zero where a value is.
    void (*modulus_adjoint)(StripRows values, StripRows half_pair, StripRows target);

    void (*add_rows)(StripRows source, StripRows target);

    // Each of these adds the adjoint of the kernel that it is named for to its last array.
    void (*separate_pair_adjoint)(const Real* first, const Real* second_or_null, Index count, StripRows pair);
    void (*gather_adjoint)(const WaveletBank& bank, const Real* blocks, Index strip_reals,
                           Real* half_spectrum);
    void (*filter_adjoint)(const SparseWavelet& wavelet, Index strip, StripRows source,
                           const Real* mirror_source, Real* blocks);

    /// `source` has a row for each row of the bundle's strip.
    void (*filter_bundle_adjoint)(const BundleWavelet& wavelet, StripRows source, Real* half_spectrum);

    // The reverse of `store_pair` and `store_bundle`. Lanes that have no sample are zero.
    void (*load_pair)(const Real* map, Index stride, Index width, Real scale, StripRows pair);
    void (*load_bundle)(const Real* map, Index stride, std::span<const Real> scales, StripRows half_pair);
};

/// For the instruction set that is active now.
ScatterKernels scatter_kernels();

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
