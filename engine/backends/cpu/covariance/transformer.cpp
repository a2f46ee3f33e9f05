#include "engine/backends/cpu/covariance/transformer.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

Transformer::Transformer(const CovarianceTables& tables, Workspace& memory, const Job& job)
    : tables_(tables),
      job_(job),
      filtered_(memory.take<Real>(2 * tables.spectrum_reals)),
      gathered_(memory.take<Real>(tables.down.strip_reals)),
      pair_(memory.take<Real>(tables.down.strip_reals)),
      halves_{memory.take<Real>(tables.down.strip_reals), memory.take<Real>(tables.down.strip_reals)},
      scratch_(memory.take<Real>(row_offset(
          std::max(tables.down.there.scratch_rows, tables.across.there.scratch_rows), tables.lanes))) {}

Index Transformer::estimated_reals(Index rows, Index columns) {
    return 2 * (rows + 32) * (columns + 24) + Index{4} * 32 * (std::max(rows, columns) + 24);
}

void Transformer::filter_strips(Real* spectrum, const SparseFilter& filter, Real scale,
                                const FilteredStrips& filtered) const {
    const StripAxis& across = tables_.across;
    for (Real* values = filtered.start; const FilteredStrip& each : filtered.list) {
        job_.check();
        const StripSupport& support = filter.supports[each.source];
        const bool whole = std::ssize(support.frequencies) == across.length;
        std::fill(values + (whole ? across.spare_row : 0),
                  values + across.spare_row + row_offset(1, tables_.lanes), Real{0});
        tables_.kernels.store_conjugates(support.frequencies,
                                         &support.gains[each.mirrored ? tables_.lanes : 0], scale,
                                         {spectrum + support.strip * across.strip_reals, across.there_rows},
                                         {values, across.natural_rows});
        tables_.strip_kernels.fft(across.there, values, values, scratch_);
        values += filtered.stride;
    }
    end_phase(Phase::FilterAndFft);
}

void Transformer::clear_strip() const {
    std::fill_n(gathered_, tables_.down.spare_row, Real{0});
}

void Transformer::convolve(const FilteredStrips& filtered, Index strip, Real* values) const {
    tables_.kernels.gather_strips(filtered, &tables_.across.there_rows[strip * tables_.lanes], gathered_);
    tables_.strip_kernels.fft(tables_.down.there, gathered_, values, scratch_);
}

void Transformer::take_modulus(const FilteredStrips& filtered, Index strip, Real* half_pair) const {
    tables_.kernels.gather_strips(filtered, &tables_.across.there_rows[strip * tables_.lanes], gathered_);
    tables_.strip_kernels.fft_modulus(tables_.down.there, gathered_, halves_[0], half_pair, scratch_);
}

void Transformer::convolve_adjoint(const FilteredStrips& filtered, Index strip, Real* gradient) const {
    tables_.strip_kernels.fft(tables_.down.back, gradient, gradient, scratch_);
    tables_.kernels.scatter_strips(filtered, &tables_.across.there_rows[strip * tables_.lanes], gradient);
}

void Transformer::transform_back(const FilteredStrips& filtered) const {
    transform_strips(tables_.across.back, filtered.start, std::ssize(filtered.list));
}

void Transformer::unfilter_strips(const FilteredStrips& filtered, const SparseFilter& filter, Real scale,
                                  Real* spectrum_gradient) const {
    const StripAxis& across = tables_.across;
    for (Real* values = filtered.start; const FilteredStrip& each : filtered.list) {
        const StripSupport& support = filter.supports[each.source];
        tables_.kernels.add_conjugates(
            support.frequencies, &support.gains[each.mirrored ? tables_.lanes : 0], scale,
            {values, across.back_rows},
            {spectrum_gradient + support.strip * across.strip_reals, across.there_rows});
        values += filtered.stride;
    }
    end_phase(Phase::Filter);
}

void Transformer::transform_pair(Index strip, Index kept_strips, Real* spectrum) const {
    const ScatterKernels& kernels = tables_.strip_kernels;
    const Index count = kept_frequencies(kept_strips);
    job_.check();
    kernels.fft(tables_.down.there, pair_, pair_, scratch_);
    kernels.separate_pair(pair_, tables_.down.there.output_rows, count, halves_[0], halves_[1]);
    for (Index half = 0; half < std::min<Index>(2, tables_.space_strips - strip); ++half) {
        kernels.transpose_strip(halves_.at(half), Rows(tables_.down.natural_rows).first(count),
                                spectrum + row_offset((strip + half) * tables_.lanes, tables_.lanes),
                                tables_.across.strip_reals);
    }
}

void Transformer::restore_pair(Index strip, Index kept_strips, Real* gradient) const {
    const FilteredStrips kept{std::span(tables_.whole_half).first(kept_strips), gradient,
                              tables_.across.strip_reals};
    const bool both = strip + 1 < tables_.space_strips;
    job_.check();
    for (Index half = 0; half < (both ? 2 : 1); ++half) {
        tables_.kernels.gather_strips(kept, &tables_.across.back_rows[(strip + half) * tables_.lanes],
                                      halves_.at(half));
    }
    std::fill_n(pair_, tables_.down.spare_row, Real{0});
    tables_.strip_kernels.separate_pair_adjoint(
        halves_[0], both ? halves_[1] : nullptr, kept_frequencies(kept_strips),
        {pair_, Rows(tables_.down.natural_rows).first(tables_.down.length)});
    tables_.strip_kernels.fft(tables_.down.there, pair_, pair_, scratch_);
}

void Transformer::transform_strips(const StripFft& fft, Real* first, Index count) const {
    for (Index strip = 0; strip < count; ++strip, first += tables_.across.strip_reals) {
        job_.check();
        tables_.strip_kernels.fft(fft, first, first, scratch_);
    }
    end_phase(Phase::Fft);
}

Index Transformer::kept_frequencies(Index kept_strips) const {
    return std::min(kept_strips * tables_.lanes, tables_.down.length / 2 + 1);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
