#include "engine/backends/cpu/volume/volume_fft.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

VolumeFft::VolumeFft(const VolumeGrid& grid, const ScatterKernels& strip_kernels,
                     const VolumeKernels& kernels, int threads, Workspace& memory, const Job& job)
    : grid_(grid),
      strip_kernels_(strip_kernels),
      kernels_(kernels),
      job_(job.quiet()),
      slabs_(memory.take<Real>(grid.slabs * grid.mixed_slab)),
      scratch_(make_workers(threads, memory, [&] {
          const Index rows = std::max(
              {grid.x.forward.scratch_rows, grid.y.forward.scratch_rows, grid.z.forward.scratch_rows});
          return Scratch{memory.take<Real>(grid.spectrum_slab), memory.take<Real>(grid.pair_reals),
                         memory.take<Real>(grid.pair_reals), memory.take<Real>(row_offset(rows, grid.lanes))};
      })) {}

Index VolumeFft::estimated_reals(const VolumeSizes& sizes, int threads) {
    return sizes.slabs * sizes.mixed_slab + threads * (sizes.spectrum_slab + 2 * sizes.pair_reals + 8192);
}

void VolumeFft::invert_slabs(const Real* spectrum, const StripExtent& extent,
                             const RealFilter* filter) const {
    const Index lanes = grid_.lanes;
    share(std::ssize(extent), filter != nullptr ? Phase::FilterAndFft : Phase::Fft,
          [&](Index slab, const Scratch& own) {
              Real* const mixed = slabs_ + slab * grid_.mixed_slab;
              for (Index strip = 0; strip < extent[slab]; ++strip) {
                  const Real* source = spectrum + slab * grid_.spectrum_slab + strip * grid_.spectrum_strip;
                  if (filter != nullptr) {
                      kernels_.filter(filter->gains(slab, strip), std::exchange(source, own.slab), own.slab);
                  }
                  strip_kernels_.fft(grid_.x.inverse, source, own.slab, own.of_fft);
                  strip_kernels_.transpose_strip(own.slab, grid_.x.sample_rows,
                                                 mixed + row_offset(strip * lanes, lanes), grid_.mixed_strip);
              }
              const Index filled = row_offset(extent[slab] * lanes, lanes);
              const Index wanted = std::max<Index>(row_offset(2 * grid_.pairs, lanes), filled);
              for (Index strip = 0; strip < grid_.x_strips; ++strip) {
                  Real* const values = mixed + strip * grid_.mixed_strip;
                  std::fill(values + filled, values + wanted, Real{0});
                  strip_kernels_.fft(grid_.y.inverse, values, values, own.of_fft);
              }
          });
}

void VolumeFft::transform_slabs(const StripExtent& extent, const RealFilter* filter, Real* spectrum) const {
    const Index lanes = grid_.lanes;
    share(std::ssize(extent), filter != nullptr ? Phase::FilterAndFft : Phase::Fft,
          [&](Index slab, const Scratch& own) {
              Real* const target = spectrum + slab * grid_.spectrum_slab;
              Real* const transposed = filter != nullptr ? own.slab : target;
              const Rows kept =
                  Rows(grid_.y.frequency_rows).first(std::min(extent[slab] * lanes, grid_.rows));
              for (Index strip = 0; strip < grid_.x_strips; ++strip) {
                  Real* const values = slabs_ + slab * grid_.mixed_slab + strip * grid_.mixed_strip;
                  strip_kernels_.fft(grid_.y.forward, values, values, own.of_fft);
                  strip_kernels_.transpose_strip(values, kept, transposed + row_offset(strip * lanes, lanes),
                                                 grid_.spectrum_strip);
              }
              for (Index strip = 0; strip < extent[slab]; ++strip) {
                  Real* const values = transposed + strip * grid_.spectrum_strip;
                  strip_kernels_.fft(grid_.x.forward, values, values, own.of_fft);
                  if (filter != nullptr) {
                      kernels_.add_filter_adjoint(filter->gains(slab, strip), values,
                                                  target + strip * grid_.spectrum_strip);
                  }
              }
          });
}

template <class Visit>
void VolumeFft::for_each_pair(const StripExtent& extent, Phase phase, const Visit& visit) const {
    share(grid_.task_count(), phase, [&](Index task, const Scratch& own) {
        std::fill_n(own.joined, grid_.pair_reals, Real{0});  // The rows beyond the extent stay so.
        const Index end = std::min((task + 1) * grid_.pairs_of_a_task, grid_.x_strips * grid_.pairs);
        for (Index pair = task * grid_.pairs_of_a_task; pair < end; ++pair) {
            Real* const start = slabs_ + pair / grid_.pairs * grid_.mixed_strip +
                                row_offset(pair % grid_.pairs * 2, grid_.lanes);
            visit(ColumnPair{start, grid_.mixed_slab, std::ssize(extent)}, pair * grid_.pair_reals, own);
        }
    });
}

void VolumeFft::invert_pair(const ColumnPair& pair, Index offset, const Scratch& own, Real* values) const {
    kernels_.join_columns(pair, grid_.depth, own.joined);
    strip_kernels_.fft(grid_.z.inverse, own.joined, values, own.of_fft);
    // The last of an odd number of rows has no partner, whose place would hold its rounding errors.
    if (grid_.rows % 2 == 1 && (offset / grid_.pair_reals + 1) % grid_.pairs == 0) {
        strip_kernels_.clear_half(grid_.depth, values + grid_.lanes);
    }
}

void VolumeFft::transform_pair(const Real* values, const Scratch& own, const ColumnPair& pair) const {
    strip_kernels_.fft(grid_.z.forward, values, own.column, own.of_fft);
    kernels_.split_columns(own.column, grid_.z.frequency_rows, 1 / static_cast<Real>(2 * grid_.voxels()),
                           pair);
}

void VolumeFft::to_frequency(const Real* space, const StripExtent& extent, Real* spectrum) const {
    for_each_pair(extent, Phase::Fft, [&](const ColumnPair& pair, Index offset, const Scratch& own) {
        transform_pair(space + offset, own, pair);
    });
    transform_slabs(extent, nullptr, spectrum);
}

void VolumeFft::to_space(const Real* spectrum, const StripExtent& extent, Real* space) const {
    invert_slabs(spectrum, extent, nullptr);
    for_each_pair(extent, Phase::Fft, [&](const ColumnPair& pair, Index offset, const Scratch& own) {
        invert_pair(pair, offset, own, space + offset);
    });
}

void VolumeFft::take_modulus(const Real* spectrum, const ModulusFilters& filters, Real* moduli) const {
    for (const RealFilter& filter : filters.filters) {
        invert_slabs(spectrum, filters.extent, &filter);
        for_each_pair(filters.extent, Phase::FftAndModulus,
                      [&](const ColumnPair& pair, Index offset, const Scratch& own) {
                          invert_pair(pair, offset, own, own.column);
                          kernels_.add_squares(own.column, grid_.pair_reals,
                                               &filter == filters.filters.data(),
                                               &filter == &filters.filters.back(), moduli + offset);
                      });
    }
}

void VolumeFft::add_modulus_adjoint(const Real* spectrum, const ModulusFilters& filters, const Real* weights,
                                    Real* gradient) const {
    for (const RealFilter& filter : filters.filters) {
        invert_slabs(spectrum, filters.extent, &filter);
        for_each_pair(filters.extent, Phase::FftAndModulus,
                      [&](const ColumnPair& pair, Index offset, const Scratch& own) {
                          invert_pair(pair, offset, own, own.column);
                          kernels_.multiply(weights + offset, grid_.pair_reals, own.column);
                          transform_pair(own.column, own, pair);
                      });
        transform_slabs(filters.extent, &filter, gradient);
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
