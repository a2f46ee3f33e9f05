#include "engine/backends/cpu/volume/kernels.h"

#include "engine/steps/volume/volume_level.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/volume/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "engine/backends/cpu/fft/complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

/// Calls `visit(offset, gain)` for each row.
template <class Visit>
HWY_INLINE void for_each_gain(const StripGains& gains, const Visit& visit) {
    with_short_count(gains.terms, [&](auto terms) SCATTERSCOPE_INLINED {
        const Real* const of_lanes = gains.of_lanes;
        const Real* of_row = gains.of_rows;
        const Index nyquist_row = gains.nyquist_row;
        for (Index row = 0, rows = gains.rows; row < rows; ++row, of_row += terms) {
            Vector gain = splat(of_row[0]) * hn::LoadU(tag, of_lanes);
            for (Index term = 1; term < terms; ++term) {
                gain = hn::MulAdd(splat(of_row[term]), hn::LoadU(tag, of_lanes + term * lanes), gain);
            }
            visit(row * row_reals, row == nyquist_row ? hn::LoadU(tag, of_lanes + terms * lanes) : gain);
        }
    });
}

// Swapping the parts of a row, with one sign changed, turns it by a quarter.
void filter(const StripGains& gains, const Real* source, Real* target) {
    const Index re = gains.imaginary ? lanes : 0;
    const Vector sign = splat(gains.imaginary ? Real{-0.0} : 0);
    for_each_gain(gains, [&](Index row, Vector gain) SCATTERSCOPE_INLINED {
        store_row({hn::Load(tag, source + row + re) * hn::Xor(gain, sign),
                   hn::Load(tag, source + row + lanes - re) * gain},
                  target + row);
    });
}

void add_filter_adjoint(const StripGains& gains, const Real* source, Real* target) {
    const Index re = gains.imaginary ? lanes : 0;
    const Vector sign = splat(gains.imaginary ? Real{-0.0} : 0);
    for_each_gain(gains, [&](Index row, Vector gain) SCATTERSCOPE_INLINED {
        const Complex sum = load_row(target + row);
        store_row({hn::MulAdd(hn::Load(tag, source + row + re), gain, sum.re),
                   hn::MulAdd(hn::Load(tag, source + row + lanes - re), hn::Xor(gain, sign), sum.im)},
                  target + row);
    });
}

void join_columns(const ColumnPair& columns, Index length, Real* strip) {
    const auto [start, slab_reals, count] = columns;
    for (Index k = 0; k < count; ++k) {
        const Real* const rows = start + k * slab_reals;
        prefetch_rows(rows + 4 * row_reals, 2);
        const Complex first = load_row(rows);
        const Complex second = load_row(rows + row_reals);
        if (k == 0 || 2 * k == length) {
            store_row({first.re, second.re}, strip + k * row_reals);
        } else {
            store_row(plus_i(first, second), strip + k * row_reals);
            store_row({first.re + second.im, second.re - first.im}, strip + (length - k) * row_reals);
        }
    }
}

void split_columns(const Real* strip, Rows rows, Real scale, const ColumnPair& columns) {
    const auto [start, slab_reals, count] = columns;
    const Vector factor = splat(scale);
    for (Index k = 0; k < count; ++k) {
        const Complex own = load_row(strip + rows[k]);
        const Complex mirror = load_row(strip + rows[k == 0 ? 0 : std::ssize(rows) - k]);
        Real* const target = start + k * slab_reals;
        prefetch_rows(target + 4 * row_reals, 2);
        store_row({(own.re + mirror.re) * factor, (own.im - mirror.im) * factor}, target);
        store_row({(own.im + mirror.im) * factor, (mirror.re - own.re) * factor}, target + row_reals);
    }
}

void add_squares(const Real* values, Index count, bool first, bool take_root, Real* sums) {
    for (Index at = 0; at < count; at += lanes) {
        const Vector value = hn::Load(tag, values + at);
        if (first && take_root) {
            hn::Store(hn::Abs(value), tag, sums + at);
        } else {
            const Vector sum = first ? value * value : hn::MulAdd(value, value, hn::Load(tag, sums + at));
            hn::Store(take_root ? hn::Sqrt(sum) : sum, tag, sums + at);
        }
    }
}

void multiply(const Real* factors, Index count, Real* values) {
    for (Index at = 0; at < count; at += lanes) {
        hn::Store(hn::Load(tag, values + at) * hn::Load(tag, factors + at), tag, values + at);
    }
}

/// Passes `use` a function that gives |value|^power.
template <class Use>
HWY_INLINE auto with_power(Real power, const Use& use) {
    if (power == 1) {
        return use([](Vector value) SCATTERSCOPE_INLINED { return hn::Abs(value); });
    }
    if (power == 2) {
        return use([](Vector value) SCATTERSCOPE_INLINED { return value * value; });
    }
    if (2 * power == 1) {
        return use([](Vector value) SCATTERSCOPE_INLINED { return hn::Sqrt(hn::Abs(value)); });
    }
    return use([power](Vector value) SCATTERSCOPE_INLINED {
        return hn::IfThenZeroElse(hn::Eq(value, hn::Zero(tag)),
                                  hn::Exp(tag, splat(power) * hn::Log(tag, hn::Abs(value))));
    });
}

double sum_of_powers(const Real* values, Index count, Real power) {
    return with_power(power, [&](const auto& raised) SCATTERSCOPE_INLINED {
        constexpr Index run = 64 * lanes;  // So few terms lose nothing that matters.
        double total = 0;
        for (Index first = 0; first < count; first += run) {
            Complex sums = zero_row();
            for (Index at = first, end = std::min(first + run, count); at < end; at += row_reals) {
                const Complex row = load_row(values + at);
                sums = sums + Complex{raised(row.re), raised(row.im)};
            }
            total += hn::GetLane(hn::SumOfLanes(tag, sums.re + sums.im));
        }
        return total;
    });
}

void add_slopes(const Real* values, Index count, Real power, Real factor, Real* slopes) {
    with_power(power, [&](const auto& raised) SCATTERSCOPE_INLINED {
        for (Index at = 0; at < count; at += lanes) {
            const Vector value = hn::Load(tag, values + at);
            const Vector least = splat(faintest_modulus<Real> * faintest_modulus<Real>);
            const Vector slope = hn::IfThenZeroElse(hn::Lt(hn::Abs(value), least), raised(value) / value);
            hn::Store(hn::MulAdd(splat(factor), slope, hn::Load(tag, slopes + at)), tag, slopes + at);
        }
    });
}

void weigh_moduli(const Real* slopes, Index count, Real* moduli) {
    for (Index at = 0; at < count; at += lanes) {
        const Vector modulus = hn::Load(tag, moduli + at);
        hn::Store(hn::IfThenZeroElse(hn::Lt(modulus, splat(faintest_modulus<Real>)),
                                     hn::Load(tag, slopes + at) / modulus),
                  tag, moduli + at);
    }
}

VolumeKernels target_kernels() {
    return {filter,   add_filter_adjoint, join_columns, split_columns, add_squares,
            multiply, sum_of_powers,      add_slopes,   weigh_moduli};
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(target_kernels);

VolumeKernels volume_kernels() {
    return HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
