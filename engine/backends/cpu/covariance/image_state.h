#pragma once

#include "engine/backends/cpu/covariance/transformer.h"
#include "engine/core/parallel.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// What the threads that work on one image share.
struct ImageState {
    ImageState(const CovarianceTables& plan, Pass pass, int threads, Workspace& memory, const Job& own_job)
        : tables(plan),
          job(own_job),
          moments{plan.moments, memory.take<ComplexPair<double>>(plan.moments.moment_count()),
                  memory.take<Spread>(plan.layout.fields)},
          moment_gradients(
              memory.take<ComplexPair<Real>>(pass == Pass::Backward ? plan.moments.moment_count() : 0)),
          spectra(memory.take<Real>(plan.layout.signal_count() * plan.spectrum_reals)),
          gradients(memory.take<Real>(
              pass == Pass::Backward ? plan.layout.signal_count() * plan.spectrum_reals : 0)),
          transformers(make_workers(threads, memory, [&] { return Transformer(plan, memory, own_job); })),
          sums(make_workers(threads, memory, [&] {
              const Index signals = plan.layout.signal_count();
              return memory.take<ComplexPair<double>>((plan.moments.angles * signals + 2) * signals);
          })) {}

    [[nodiscard]] Real* spectrum(Index signal) const { return spectra + signal * tables.spectrum_reals; }
    [[nodiscard]] Real* gradient(Index signal) const { return gradients + signal * tables.spectrum_reals; }

    [[nodiscard]] Index kept_strips(Index signal) const {
        const int modulus = static_cast<int>(signal) - tables.moments.fields;
        return modulus < 0 ? tables.half_strips
                           : tables.kept_strips[tables.moments.wavelet_of(modulus) / tables.moments.angles];
    }

    /// A wavelet's products, or their gradients, from one of them on.
    template <class T>
    [[nodiscard]] ComplexMatrix<T> products(ComplexPair<T>* all, Index wavelet, int first, int second) const {
        return {all + tables.moments.product(static_cast<int>(wavelet), first, second),
                tables.moments.by_wavelet[wavelet].signals};
    }

    /// Calls `task(number, thread)`.
    template <class Task>
    void share_out(Index count, const Task& task) const {
        if (transformers.size() > 1) {
            parallel_for(count, static_cast<int>(transformers.size()), job.quiet(), task);
            return;
        }
        for (Index number = 0; number < count; ++number) {
            job.check();
            task(number, 0);
        }
    }

    const CovarianceTables& tables;
    const Job& job;
    Moments moments;
    ComplexPair<Real>* moment_gradients;
    Real* spectra;  ///< By signal.
    Real* gradients;
    std::vector<Transformer> transformers;
    /// For each thread: room for the moments of one strip and scale.
    std::vector<ComplexPair<double>*> sums;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
