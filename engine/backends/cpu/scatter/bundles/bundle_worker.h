#pragma once

#include <array>

#include "engine/backends/cpu/scatter/bundles/bundle_tables.h"
#include "engine/backends/cpu/scatter/planes.h"
#include "engine/backends/plan.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// What one thread does at each layer of a `Cascade`, to a bundle of planes. Two neighbouring signals at a
/// time make a real pair, which shares one low-pass and one forward FFT. The even one is its first half.
class BundleWorker {
public:
    using Tables = BundleTables;

    BundleWorker(const BundleTables& tables, Pass pass, Workspace& memory, const Job& job);

    /// Of a forward pass.
    static double estimated_bytes(const ScatterGeometry& geometry);

    static Index planes_at_once(const BundleTables& tables) { return tables.kernels.lanes; }
    static Index width() { return 2; }

    /// The reals in which the children of one of a layer's signals add up their gradients.
    static Index sum_reals(const BundleTables& tables, const Layer& layer);

    void take(const Planes& planes);

    void propagate(const SignalGroup& group);
    void recompute(const SignalGroup& group);
    void differentiate(const SignalGroup& group);
    void add_to_parent(const SignalGroup& group);

private:
    /// Where one signal of an order lies while it is in hand.
    struct Held {
        Real* spectrum = nullptr;   ///< Half of it, for its children.
        Real* convolved = nullptr;  ///< What its modulus was taken of, as the FFT left it.
        Real* sums = nullptr;       ///< The conjugate gradient of `spectrum`.
    };

    [[nodiscard]] const Held& parent_of(const Layer& layer, Index signal) const {
        return held_[layer.order - 1][signal / layer.wavelets.count % 2];
    }

    /// Where `differentiate` leaves each half. The first half's `convolved` is free once it has been used.
    [[nodiscard]] Real* gradient_of(const Layer& layer, Index half) const {
        return half == 0 ? work_ : held_[layer.order][0].convolved;
    }

    /// Fills the pair: with the padded planes, or by `fill_half(wavelet, parent's spectrum, half)`.
    template <class FillHalf>
    void fill_pair(const SignalGroup& group, const FillHalf& fill_half);

    void pad();
    void average(const SignalGroup& group);
    void keep_spectra(const Layer& layer);

    void spread(const SignalGroup& group);
    void add_children(const SignalGroup& group);
    void fold() const;

    const BundleTables& tables_;
    const Cascade& cascade_;
    const ScatterKernels& kernels_;
    const Job& job_;
    std::vector<std::array<Held, 2>> held_;  ///< By order, then by half.
    Real* work_;
    Real* pair_;
    Real* narrowed_;  ///< Between the two passes of the low-pass or of its adjoint.
    Real* averaged_;
    Real* fft_scratch_;

    Planes planes_;
    std::vector<Real> plane_scales_;
    std::vector<Real> gradient_gains_;  ///< One over the scale of each plane's gradient.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
