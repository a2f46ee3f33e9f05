#pragma once

#include <optional>

#include "engine/backends/cpu/scatter/planes.h"
#include "engine/backends/cpu/scatter/strips/averager.h"
#include "engine/backends/cpu/scatter/strips/masked_averager.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// What one thread does at each layer of a `Cascade`, to one signal of one plane at a time.
///
/// In space, a signal's lanes run along y and its rows along x; in frequency it is the other way round. So a
/// 2-D FFT is a pass down the strips, one transpose, and another pass. A real signal in space is never stored
/// whole: each pair goes on to the next stage as soon as it is made.
class StripWorker {
public:
    using Tables = StripTables;

    StripWorker(const StripTables& tables, Pass pass, Workspace& memory, const Job& job);

    /// Of a forward pass.
    static double estimated_bytes(const ScatterGeometry& geometry);

    static Index planes_at_once(const StripTables& /*tables*/) { return 1; }
    static Index width() { return 1; }

    /// The reals in which a layer's children add up their gradients.
    static Index sum_reals(const StripTables& tables, const Layer& layer);

    void take(const Planes& planes);

    void propagate(const SignalGroup& signal);
    void recompute(const SignalGroup& signal);
    void differentiate(const SignalGroup& signal);
    void add_to_parent(const SignalGroup& signal);

private:
    /// Where the signal of a layer that is in hand lies. Layers that are never in hand together share memory.
    struct Held {
        Real* blocks = nullptr;     ///< What its wavelets need of its parent's spectrum.
        Real* convolved = nullptr;  ///< Complex, and still to be transformed along x.
        Real* spectrum = nullptr;   ///< Half of it, if the layer has children.
        Real* sums = nullptr;       ///< The gradient of `spectrum`, and then that of one child's `blocks`.
        Real* gradient = nullptr;   ///< Of the spectrum of `convolved`.
    };

    /// Whose blocks an order holds: the layer, and the parent's signal.
    using Gathered = std::pair<const Layer*, Index>;

    void lay_out(const Layer& layer, Pass pass, Workspace& memory);

    [[nodiscard]] const StripLevel& level_of(const Layer& layer) const { return tables_.levels[layer.level]; }
    [[nodiscard]] Index map_offset(const SignalGroup& signal) const;

    /// Makes a signal's `convolved`, which the root has none of.
    void convolve(const SignalGroup& signal);

    /// Has `fill_half(strip, half_pair)` make the signal pair by pair, for its spectrum and for `map`, if not
    /// null.
    template <class FillHalf>
    void pass_on(const Layer& layer, Real* map, const FillHalf& fill_half);

    template <class FillHalf>
    void fill_pair(const Layer& layer, Index index, const FillHalf& fill_half);

    void pad_pair(Index index);

    /// Leaves the pair transformed along x.
    void begin_spectrum(const StripLevel& level, Index pair, Real* half_spectrum);

    void add_children(const StripLevel& level, Real* sums, Index pair, StripRows target);
    void fold_pair(Index index, StripRows pair) const;

    /// Transforms along y, in place, the strips that hold `columns` frequencies.
    void transform_columns(const StripLevel& level, Real* start, Index columns) const;

    /// Makes strip `index` into rows of `target`.
    void transpose(const Real* strip, Rows rows, Index index, const StripPlane& target) const;

    const StripTables& tables_;
    const Cascade& cascade_;
    const ScatterKernels& kernels_;
    const Job& job_;
    Averager averager_;
    std::optional<MaskedAverager> masked_;
    Real* strips_;
    Real* pair_;
    Real* fft_scratch_;
    std::vector<Held> held_;          ///< By layer.
    std::vector<Gathered> gathered_;  ///< By order.

    Planes planes_;
    Real plane_scale_ = 1;
    Real gradient_scale_ = 1;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
