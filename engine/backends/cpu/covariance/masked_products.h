#pragma once

#include "engine/backends/cpu/covariance/image_state.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// With a mask, the moments are means in space. For each wavelet, every signal is convolved one strip at a
/// time, and that strip's products are taken while it is in the cache.
class MaskedProducts {
public:
    MaskedProducts(const ImageState& image, Pass pass, Workspace& memory);

    static Index estimated_reals(const PlanKey& key, int threads);

    /// Keeps a strip of a modulus, which is in natural order and has the spectrum's scale.
    void keep_modulus(Index modulus, Index strip, const Real* half_pair) const;

    void measure(const ImageState& image, const Real* flags);

    /// Adds to the gradients of the spectra, and finds those of the moduli in space.
    void differentiate(const ImageState& image, const Real* flags);

    void add_modulus_gradient(Index modulus, Index strip, StripRows half_pair) const;

private:
    struct Scratch {
        Real* convolved;  ///< A strip for each signal.
        Real* gradients;
    };

    /// Returns the share of each usable pixel in a mean, which is infinite if there are none.
    double find_weights(const Real* flags, Index scale);

    /// For each wavelet, it filters the signals' spectra and calls `visit(wavelet, share)`.
    template <class Visit>
    void for_each_wavelet(const ImageState& image, const Real* flags, const Visit& visit);

    [[nodiscard]] FilteredStrips filtered_of(Index wavelet, Index signal) const;
    [[nodiscard]] WeightedRows weights_of(Index strip) const;
    [[nodiscard]] Strips strips(Real* first, Index skipped, Index count) const;
    [[nodiscard]] Strips planes(Real* first, Index strip, Index count) const;
    /// Of a wavelet's own moduli, one for each field.
    [[nodiscard]] Strips own_planes(Real* first, Index strip, Index wavelet) const;
    void convolve(const ImageState& image, Index wavelet, Index strip, int thread) const;

    const CovarianceTables& tables_;
    const MomentTables& layout_;
    Index plane_reals_;
    Real* moduli_;  ///< Complex, with rows as an FFT leaves them, so that they pair with convolutions.
    Real* modulus_gradients_;
    Real* weights_;
    Real* ones_;
    Real* filtered_;
    std::vector<Scratch> scratch_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
