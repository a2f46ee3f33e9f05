// Runs a `StripFft`. Each butterfly reads the rows that its table names and writes the same rows.

#if defined(SCATTERSCOPE_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SCATTERSCOPE_PASSES_INL_H
#undef SCATTERSCOPE_PASSES_INL_H
#else
#define SCATTERSCOPE_PASSES_INL_H
#endif

#include <utility>

#include "engine/backends/cpu/fft/prime_butterflies-inl.h"
#include "engine/backends/cpu/fft/strip_fft.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {

/// What a pass stores: its results, those with twiddles on all but each butterfly's first, or their moduli in
/// the rows of their frequencies.
enum class Store : std::uint8_t { Values, Twiddled, Moduli };

/// Stores the results of one butterfly after another.
template <Store What>
class Results {
public:
    HWY_INLINE Results(const FftPass& pass, Strip<Real> target)
        : target_(target),
          rows_(What == Store::Moduli ? pass.frequencies.data() : pass.outputs.data()),
          twiddles_(pass.twiddles.data()) {}

    HWY_INLINE void operator()(Index k, Complex value) const {
        if (What == Store::Moduli) {
            target_.store_modulus(rows_[k], value);
        } else if (What == Store::Twiddled && k > 0) {
            target_.store(rows_[k], times(value, twiddles_[2 * k], twiddles_[2 * k + 1]));
        } else {
            target_.store(rows_[k], value);
        }
    }

    HWY_INLINE void advance(Index radix) {
        rows_ += radix;
        twiddles_ += What == Store::Twiddled ? 2 * radix : 0;
    }

private:
    Strip<Real> target_;
    const RowOffset* rows_;
    const Real* twiddles_;
};

template <int Radix, Store What>
HWY_NOINLINE void unrolled_pass(const FftPass& pass, Strip<const Real> source, Strip<Real> target) {
    const Real* const kernel = pass.constants.data();
    const RowOffset* const end = pass.inputs.data() + pass.inputs.size();
    Results<What> out(pass, target);
    for (const RowOffset* rows = pass.inputs.data(); rows != end; rows += Radix, out.advance(Radix)) {
        const auto in = [&](Index t) SCATTERSCOPE_INLINED { return source.load(rows[t]); };
        if constexpr (is_unrolled_by_rader(Radix)) {
            rader_butterfly<Radix>(in, out, kernel);
        } else if constexpr (Radix == 11 && HWY_TARGET != HWY_AVX3) {  // Only AVX-512 has 32 registers.
            spilled_butterfly<Radix>(in, out);
        } else {
            butterfly<Radix>(in, out);
        }
    }
}

/// sums[k] += Σ weights[t][k] · terms[t], where the terms lie two rows apart.
template <int Block>
HWY_INLINE void accumulate(Points<Block>& sums, const Real*& weights, const Real* terms, Index count) {
    for (const Real* const end = terms + 2 * count * row_reals; terms != end;
         terms += 2 * row_reals, weights += Block) {
        const Complex term = load_row(terms);
        SCATTERSCOPE_UNROLL
        for (Index k = 0; k < Block; ++k) {
            sums[k] = add_scaled(sums[k], splat(weights[k]), term);
        }
    }
}

/// `odd_butterfly` for radices that are too large to unroll. Sums and differences wait in `scratch`, and
/// `Block` pairs of outputs are made at once: first their even parts, and then their odd ones.
template <int Block, Store What>
HWY_NOINLINE void looped_pass(const FftPass& pass, Strip<const Real> source, Strip<Real> target,
                              Real* scratch) {
    const Index radix = pass.radix;
    const Index half = radix / 2;
    Real* const evens = scratch + 2 * half * row_reals;
    const RowOffset* const end = pass.inputs.data() + pass.inputs.size();
    Results<What> out(pass, target);
    for (const RowOffset* rows = pass.inputs.data(); rows != end; rows += radix, out.advance(radix)) {
        const Complex first = source.load(rows[0]);
        Complex total = first;
        for (Index t = 0; t < half; ++t) {
            const Complex near = source.load(rows[1 + t]);
            const Complex far = source.load(rows[radix - 1 - t]);
            store_row(near + far, scratch + 2 * t * row_reals);
            store_row(near - far, scratch + (2 * t + 1) * row_reals);
            total = total + (near + far);
        }
        store_row(first, evens + Block * row_reals);
        out(0, total);
        const Real* roots = pass.constants.data();
        const RowOffset* ahead = rows + radix;
        for (Index block = 1; block <= half; block += Block) {
            // The next butterfly's rows arrive during this one's arithmetic.
            for (Index left = std::min<Index>(2 * Block + 1, end - ahead); left > 0; --left) {
                source.prefetch(*ahead++);
            }
            Points<Block> sums;
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                sums[k] = load_row(evens + Block * row_reals);
            }
            accumulate<Block>(sums, roots, scratch, half);
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                store_row(std::exchange(sums[k], zero_row()), evens + k * row_reals);
            }
            accumulate<Block>(sums, roots, scratch + row_reals, half);
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                // A last block that runs past the middle makes the right outputs again.
                const Complex even = load_row(evens + k * row_reals);
                out(block + k, minus_i(even, sums[k]));
                out(radix - block - k, plus_i(even, sums[k]));
            }
        }
    }
}

inline void first_point_pass(const FftPass& pass, Strip<const Real> source, Strip<Real> target) {
    for (std::size_t at = 0; at < pass.inputs.size(); at += 2) {
        const Complex first = source.load(pass.inputs[at]);
        const Complex sum = source.load(pass.inputs[at + 1]);
        target.store(pass.inputs[at], first + sum);
        target.store(pass.inputs[at + 1], add_scaled(first, splat(pass.constants[0]), sum));
    }
}

template <Store What, std::size_t... Position>
constexpr auto unrolled_pass_table(std::index_sequence<Position...> /*positions*/) {
    return std::array{unrolled_pass<unrolled_radices[Position], What>...};
}

template <Store What>
void run_pass(const FftPass& pass, Strip<const Real> source, Strip<Real> target, Real* scratch) {
    static constexpr auto unrolled =
        unrolled_pass_table<What>(std::make_index_sequence<unrolled_radices.size()>());
    static constexpr std::array looped{looped_pass<4, What>, looped_pass<5, What>, looped_pass<6, What>};
    if (pass.kind == FftPass::Kind::Unrolled) {
        unrolled[pass.radix - unrolled_radices.front()](pass, source, target);
    } else if (pass.kind == FftPass::Kind::Looped) {
        looped[pass.block - 4](pass, source, target, scratch);
    } else {
        first_point_pass(pass, source, target);
    }
}

inline void store_values(const FftPass& pass, const Real* source, Real* target, Real* scratch) {
    if (pass.twiddles.empty()) {
        run_pass<Store::Values>(pass, Strip(source), Strip(target), scratch);
        return;
    }
    run_pass<Store::Twiddled>(pass, Strip(source), Strip(target), scratch);
    // Only Rader's method needs this, which is too rare to compile every radix once more for.
    for (Index at = 0; pass.twiddles_first && at < std::ssize(pass.outputs); at += pass.radix) {
        Real* const row = target + pass.outputs[at];
        store_row(times(load_row(row), pass.twiddles[2 * at], pass.twiddles[2 * at + 1]), row);
    }
}

inline void strip_fft(const StripFft& fft, const Real* source, Real* target, Real* scratch) {
    for (const FftPass& pass : fft.passes) {
        store_values(pass, std::exchange(source, target), target, scratch);
    }
}

inline void fft_modulus(const StripFft& fft, const Real* source, Real* work, Real* half_pair, Real* scratch) {
    for (const FftPass& pass : fft.passes) {
        if (pass.frequencies.empty()) {
            store_values(pass, std::exchange(source, work), work, scratch);
        } else {
            run_pass<Store::Moduli>(pass, Strip(source), Strip(half_pair), scratch);
        }
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
