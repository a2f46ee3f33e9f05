#pragma once

// A team's 3-D FFTs of real volumes. They go slab by slab and then column by column, so that each piece stays
// in the cache, and skip whatever lies outside an extent. Spectra are divided by the number of voxels.

#include "engine/backends/cpu/volume/harmonic_bank.h"
#include "engine/backends/volume/walks.h"
#include "engine/core/memory.h"
#include "engine/core/parallel.h"
#include "engine/core/timing.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

class VolumeFft {
public:
    VolumeFft(const VolumeGrid& grid, const ScatterKernels& strip_kernels, const VolumeKernels& kernels,
              int threads, Workspace& memory, const Job& job);

    static Index estimated_reals(const VolumeSizes& sizes, int threads);

    /// Fills only the extent.
    void to_frequency(const Real* space, const StripExtent& extent, Real* spectrum) const;
    void to_space(const Real* spectrum, const StripExtent& extent, Real* space) const;

    /// The root of the sum of the squares of the convolutions.
    void take_modulus(const Real* spectrum, const ModulusFilters& filters, Real* moduli) const;

    /// Its adjoint, given each modulus's gradient over that modulus.
    void add_modulus_adjoint(const Real* spectrum, const ModulusFilters& filters, const Real* weights,
                             Real* gradient) const;

    /// Shares out `visit(number)`, which may take the thread's scratch memory too.
    template <class Visit>
    void share(Index count, Phase phase, const Visit& visit) const {
        const auto task = [&](Index number, int thread) {
            begin_layer(in_hand.order, in_hand.j);
            if constexpr (std::invocable<Visit, Index>) {
                visit(number);
            } else {
                visit(number, scratch_[thread]);
            }
        };
        if (scratch_.size() > 1) {
            parallel_for(count, static_cast<int>(scratch_.size()), job_, [&](Index number, int thread) {
                task(number, thread);
                end_phase(phase);
            });
            return;
        }
        for (Index number = 0; number < count; ++number) {
            job_.check();
            task(number, 0);
        }
        end_phase(phase);
    }

    /// Shares out `visit(task, first, count)`, for stretches of an array in space that no thread count
    /// affects.
    template <class Visit>
    void for_each_stretch(Phase phase, const Visit& visit) const {
        share(grid_.task_count(), phase, [&](Index task) {
            const Index first = task * grid_.pairs_of_a_task * grid_.pair_reals;
            visit(task, first,
                  std::min(grid_.pairs_of_a_task * grid_.pair_reals, grid_.space_reals() - first));
        });
    }

    HarmonicModulus in_hand{0, -1};  ///< For the profiler.

private:
    struct Scratch {
        Real* slab;  ///< Of a spectrum.
        Real* joined;
        Real* column;
        Real* of_fft;
    };

    /// Without a filter, they take the spectrum as it is.
    void invert_slabs(const Real* spectrum, const StripExtent& extent, const RealFilter* filter) const;
    /// With one, they add its adjoint to the spectrum.
    void transform_slabs(const StripExtent& extent, const RealFilter* filter, Real* spectrum) const;

    /// Calls `visit(pair, offset in space, scratch)`, with the pair's rows in the slabs of an extent.
    template <class Visit>
    void for_each_pair(const StripExtent& extent, Phase phase, const Visit& visit) const;
    void invert_pair(const ColumnPair& pair, Index offset, const Scratch& own, Real* values) const;
    void transform_pair(const Real* values, const Scratch& own, const ColumnPair& pair) const;

    const VolumeGrid& grid_;
    const ScatterKernels& strip_kernels_;
    const VolumeKernels& kernels_;
    Job job_;
    Real* slabs_;
    std::vector<Scratch> scratch_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
