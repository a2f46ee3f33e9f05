// Runs a `StripFft`. Each pass reads the rows that its table names and writes the same rows.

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
namespace scatterscope::cpu::HWY_NAMESPACE {

inline void strip_fft(const StripFft& fft, const float* source, float* target, float* scratch);

/// What a pass stores: complex values in its own rows, or their moduli in the rows of their frequencies.
enum class Store : std::uint8_t { Values, Moduli };

template <Store What>
HWY_INLINE const RowOffset* stored_rows(const FftPass& pass) {
    return What == Store::Values ? pass.rows.data() : pass.frequencies.data();
}

template <Store What>
HWY_INLINE void store_output(Complex value, const Strip<float>& target, Index row) {
    if constexpr (What == Store::Values) {
        target.store(row, value);
    } else {
        target.store_modulus(row, value);
    }
}

template <int Radix, bool Twiddled, Store What>
HWY_NOINLINE void unrolled_pass(const FftPass& pass, Strip<const float> source, Strip<float> target) {
    const float* const kernel = pass.rader ? pass.rader->kernel.data() : nullptr;
    const RowOffset* const end = pass.rows.data() + pass.rows.size();
    const RowOffset* outputs = stored_rows<What>(pass);
    const float* twiddles = pass.twiddles.data();
    for (const RowOffset* rows = pass.rows.data(); rows != end; rows += Radix, outputs += Radix) {
        const auto in = [&](Index t) SCATTERSCOPE_INLINED {
            const Complex value = source.load(rows[t]);
            return Twiddled && t > 0 ? times(value, twiddles[2 * t], twiddles[2 * t + 1]) : value;
        };
        const auto out = [&](Index k, Complex value)
                             SCATTERSCOPE_INLINED { store_output<What>(value, target, outputs[k]); };
        if constexpr (is_unrolled_by_rader(Radix)) {
            rader_butterfly<Radix>(in, out, kernel);
        } else if constexpr (Radix == 11 && lanes < 16) {  // Only AVX-512 has 32 registers.
            spilled_butterfly<Radix>(in, out);
        } else {
            butterfly<Radix>(in, out);
        }
        if constexpr (Twiddled) {
            twiddles += Index{2} * Radix;
        }
    }
}

HWY_INLINE Complex pass_input(const FftPass& pass, Strip<const float> source, Index entry) {
    const Complex value = source.load(pass.rows[entry]);
    return pass.twiddles.empty() ? value
                                 : times(value, pass.twiddles[2 * entry], pass.twiddles[2 * entry + 1]);
}

/// sums[k] += Σ weights[t][k] · terms[t], where the terms lie two rows apart.
template <int Block>
HWY_INLINE void accumulate(Points<Block>& sums, const float*& weights, const float* terms, Index count) {
    for (const float* const end = terms + 2 * count * row_floats; terms != end;
         terms += 2 * row_floats, weights += Block) {
        const Complex term = load_row(terms);
        SCATTERSCOPE_UNROLL
        for (Index k = 0; k < Block; ++k) {
            sums[k] = add_scaled(sums[k], splat(weights[k]), term);
        }
    }
}

/// `odd_butterfly` for radices that are too large to unroll. Sums and differences wait in `scratch`, and
/// `Block` pairs of outputs are made at once: first their even parts, and then their odd ones.
template <int Block, bool Twiddled, Store What>
HWY_NOINLINE void looped_pass(const FftPass& pass, Strip<const float> source, Strip<float> target,
                              float* scratch) {
    const Index radix = pass.radix;
    const Index half = radix / 2;
    float* const evens = scratch + 2 * half * row_floats;
    const RowOffset* const end = pass.rows.data() + pass.rows.size();
    const RowOffset* outputs = stored_rows<What>(pass);
    const float* twiddles = pass.twiddles.data();
    for (const RowOffset* rows = pass.rows.data(); rows != end;
         rows += radix, outputs += radix, twiddles += Twiddled ? 2 * radix : 0) {
        const auto input = [&](Index t) HWY_ATTR {
            const Complex value = source.load(rows[t]);
            return Twiddled ? times(value, twiddles[2 * t], twiddles[2 * t + 1]) : value;
        };
        const Complex first = source.load(rows[0]);
        Complex total = first;
        for (Index t = 0; t < half; ++t) {
            const Complex near = input(1 + t);
            const Complex far = input(radix - 1 - t);
            store_row(near + far, scratch + 2 * t * row_floats);
            store_row(near - far, scratch + (2 * t + 1) * row_floats);
            total = total + (near + far);
        }
        store_row(first, evens + Block * row_floats);
        store_output<What>(total, target, outputs[0]);
        const float* roots = pass.roots.data();
        const RowOffset* ahead = rows + radix;
        for (Index block = 1; block <= half; block += Block) {
            // The next butterfly's rows arrive during this one's arithmetic.
            for (Index left = std::min<Index>(2 * Block + 1, end - ahead); left > 0; --left) {
                source.prefetch(*ahead++);
            }
            Points<Block> sums;
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                sums[k] = load_row(evens + Block * row_floats);
            }
            accumulate<Block>(sums, roots, scratch, half);
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                store_row(std::exchange(sums[k], zero_row()), evens + k * row_floats);
            }
            accumulate<Block>(sums, roots, scratch + row_floats, half);
            SCATTERSCOPE_UNROLL
            for (Index k = 0; k < Block; ++k) {
                // A last block that runs past the middle makes the right outputs again.
                const Complex even = load_row(evens + k * row_floats);
                store_output<What>(minus_i(even, sums[k]), target, outputs[block + k]);
                store_output<What>(plus_i(even, sums[k]), target, outputs[radix - block - k]);
            }
        }
    }
}

/// X[gᵏ] = x[0] + DFT(DFT(x[gᵗ]) · kernel)[k]. The second forward DFT stands in for an inverse one.
template <Store What>
void long_rader_butterfly(const FftPass& pass, Index entry, Strip<const float> source, Strip<float> target,
                          float* scratch) {
    const RaderTables& rader = *pass.rader;
    const Index length = rader.fft.length();
    const RowOffset* const outputs = stored_rows<What>(pass) + entry;
    float* const permuted = scratch;
    float* const product = permuted + length * row_floats;
    float* const inner_scratch = product + length * row_floats;
    const Complex first = source.load(pass.rows[entry]);
    for (Index t = 0; t < length; ++t) {
        store_row(pass_input(pass, source, entry + rader.powers[t]), permuted + t * row_floats);
    }
    strip_fft(rader.fft, permuted, permuted, inner_scratch);
    store_output<What>(first + load_row(permuted + rader.fft.output_rows[0]), target, outputs[0]);
    for (Index k = 0; k < length; ++k) {
        const Complex value = load_row(permuted + rader.fft.output_rows[k]);
        store_row(times(value, rader.kernel[2 * k], rader.kernel[2 * k + 1]), product + k * row_floats);
    }
    strip_fft(rader.fft, product, product, inner_scratch);
    for (Index k = 0; k < length; ++k) {
        store_output<What>(first + load_row(product + rader.fft.output_rows[k]), target,
                           outputs[rader.powers[k]]);
    }
}

template <Store What, std::size_t... Position>
constexpr auto unrolled_pass_table(std::index_sequence<Position...> /*positions*/) {
    return std::array{std::array{unrolled_pass<unrolled_radices[Position], false, What>,
                                 unrolled_pass<unrolled_radices[Position], true, What>}...};
}

template <Store What>
void run_pass(const FftPass& pass, Strip<const float> source, Strip<float> target, float* scratch) {
    static constexpr auto unrolled =
        unrolled_pass_table<What>(std::make_index_sequence<unrolled_radices.size()>());
    static constexpr std::array looped{std::array{looped_pass<4, false, What>, looped_pass<4, true, What>},
                                       std::array{looped_pass<5, false, What>, looped_pass<5, true, What>},
                                       std::array{looped_pass<6, false, What>, looped_pass<6, true, What>}};
    const int twiddled = pass.twiddles.empty() ? 0 : 1;
    if (pass.radix <= unrolled_radices.back()) {
        unrolled[pass.radix - unrolled_radices.front()][twiddled](pass, source, target);
    } else if (pass.rader) {
        for (Index entry = 0; entry < std::ssize(pass.rows); entry += pass.radix) {
            long_rader_butterfly<What>(pass, entry, source, target, scratch);
        }
    } else {
        looped[pass.block - 4][twiddled](pass, source, target, scratch);
    }
}

inline void strip_fft(const StripFft& fft, const float* source, float* target, float* scratch) {
    if (fft.passes.empty()) {
        store_row(load_row(source), target);
    }
    for (const FftPass& pass : fft.passes) {
        run_pass<Store::Values>(pass, Strip(std::exchange(source, target)), Strip(target), scratch);
    }
}

inline void fft_modulus(const StripFft& fft, const float* source, float* work, float* half_pair,
                        float* scratch) {
    for (const FftPass& pass : fft.passes) {
        if (pass.frequencies.empty()) {
            run_pass<Store::Values>(pass, Strip(std::exchange(source, work)), Strip(work), scratch);
        } else {
            run_pass<Store::Moduli>(pass, Strip(source), Strip(half_pair), scratch);
        }
    }
}

}  // namespace scatterscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
