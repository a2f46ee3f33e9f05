#pragma once

#include "engine/backends/cpu/signal/signal_tables.h"
#include "engine/core/parallel.h"
#include "engine/core/timing.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// A block that a worker has in hand, with the arrays of its whole signal. Those of the other pass are null.
struct BlockInHand {
    SignalBlock block{};
    const Real* input = nullptr;
    Real* output = nullptr;
    double* shares = nullptr;  ///< Of each global mean, in place of the output.
    const Real* output_gradient = nullptr;
    Real* input_gradient = nullptr;  ///< It is added to.
    Real* root_sums = nullptr;

    // Blocks that overlap add to the input's gradient in turn.
    Turns* turns = nullptr;
    Index turn = 0;
};

/// One thread's way through the cascade of a block. It takes two signals at once, as the real and the
/// imaginary parts of one FFT. Gradients are held as their conjugates.
class SignalWorker {
public:
    SignalWorker(const SignalGeometry& geometry, const SignalTables& tables, Pass pass, Workspace& memory,
                 const Job& job);

    static Index width() { return 2; }
    static Index sum_reals(const SignalTables& tables) {
        return Bins::reals(tables.layers.front().bins.count);
    }
    static double estimated_bytes(const SignalGeometry& geometry, Index block_length, bool backward);

    void take(const BlockInHand& block);

    void propagate(const SignalGroup& group);
    void recompute(const SignalGroup& group);
    void differentiate(const SignalGroup& group);
    void add_to_parent(const SignalGroup& group);

private:
    /// Of the signals of an order that are in hand.
    struct Held {
        Index first = 0;
        std::array<Bins, 2> spectra;
        std::array<Bins, 2> gradients;  ///< Of the spectra.
        /// Before the modulus and, once differentiated, the bins' gradient.
        std::array<Real*, 2> convolved{};
    };

    /// A signal's wavelet, and which of the held signals is its parent.
    [[nodiscard]] std::pair<const SignalTables::Filter&, Index> source_of(const Layer& layer,
                                                                          Index signal) const;
    [[nodiscard]] const LineFft& fft_of(const Layer& layer) const { return tables_.at(layer.level).fft; }
    /// The samples or frames that the block keeps of a layer.
    [[nodiscard]] Interval kept(const Layer& layer) const;
    /// From a sum or a frame to the output, without the input's magnitude.
    [[nodiscard]] double gain(const Layer& layer) const;

    void begin(const SignalGroup& group);
    void pad();
    /// Leaves the first half of an FFT of the filtered spectrum in `strip`.
    void filter(Bins spectrum, const Layer& of, const SignalTables::Filter& by, const LineFft& fft,
                Real* strip);
    void add_filtered(Bins bins, const LineFft& fft, const SignalTables::Filter& by, const Layer& of,
                      Bins sums) const;
    void filter_parent(const Layer& layer, Index signal, Real* strip);
    /// Of the samples in hand.
    void take_spectra(const SignalGroup& group);
    void average_samples(const Layer& layer, Index signal, Real* samples) const;
    void average_spectrum(const Layer& layer, Index signal, Bins spectrum);
    void clear(Bins gradient, const Layer& layer) const;
    /// Leaves the gradient of a signal's samples in the first of `samples_`.
    void sum_gradients(const Layer& layer, Index signal, Bins gradient);
    void add_to_input() const;

    const SignalGeometry& geometry_;
    const SignalTables& tables_;
    const SignalKernels& kernels_;
    const Job& job_;
    BlockInHand hand_;
    Real background_ = 0;
    Real magnitude_ = 1;
    Real* strip_;
    Bins bins_;
    std::array<Real*, 2> samples_{};  ///< With room at both ends for the low-pass to wrap around.
    std::vector<Held> held_;          ///< By order.
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
