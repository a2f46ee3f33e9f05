// A transform is put together from copies of shorter ones, each with its rows renamed. Until it is whole,
// rows and frequencies are plain numbers, and not yet offsets.

#include "engine/backends/cpu/fft/strip_fft.h"

#include <algorithm>
#include <complex>
#include <functional>
#include <numbers>
#include <numeric>

#include "engine/backends/cpu/fft/factorisation.h"
#include "engine/core/fftw.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

using Passes = std::vector<FftPass>;
using Numbers = std::vector<RowOffset>;

std::complex<double> root_of_unity(Index power, Index length) {
    return std::polar(
        1.0, -2 * std::numbers::pi * static_cast<double>(power % length) / static_cast<double>(length));
}

void append(std::vector<Real>& table, std::complex<double> value) {
    table.push_back(static_cast<Real>(value.real()));
    table.push_back(static_cast<Real>(value.imag()));
}

template <class Function>
Numbers tabulate(Index count, const Function& function) {
    Numbers numbers(count);
    for (Index at = 0; at < count; ++at) {
        numbers[at] = static_cast<RowOffset>(function(at));
    }
    return numbers;
}

/// Where a copy of a transform has each of its rows, and what it calls each of its frequencies.
struct Copy {
    Numbers rows;
    Numbers frequencies;
};

FftPass repeated(const FftPass& pass, std::span<const Copy> copies) {
    FftPass all{.kind = pass.kind,
                .radix = pass.radix,
                .twiddles_first = pass.twiddles_first,
                .constants = pass.constants,
                .block = pass.block};
    const auto rename = [](const Numbers& numbers, const Numbers& names, Numbers& renamed) {
        std::ranges::transform(numbers, std::back_inserter(renamed), [&](RowOffset at) { return names[at]; });
    };
    for (const Copy& copy : copies) {
        rename(pass.inputs, copy.rows, all.inputs);
        rename(pass.outputs, copy.rows, all.outputs);
        rename(pass.frequencies, copy.frequencies, all.frequencies);
        all.twiddles.insert(all.twiddles.end(), pass.twiddles.begin(), pass.twiddles.end());
    }
    return all;
}

/// As many copies share a pass as stay in the first-level cache until the next.
void append_copies(Passes& passes, const Passes& original, std::span<const Copy> copies, Index lanes) {
    constexpr Index cached_reals = reals_in(16384);
    const Index reals = row_offset(std::ssize(copies.front().rows), lanes);
    const Index group = original.size() == 1 ? std::ssize(copies) : std::max<Index>(cached_reals / reals, 1);
    for (Index first = 0; first < std::ssize(copies); first += group) {
        for (const FftPass& pass : original) {
            passes.push_back(
                repeated(pass, copies.subspan(first, std::min(group, std::ssize(copies) - first))));
        }
    }
}

/// The row in which each of `length` frequencies ends up.
Numbers result_rows(const Passes& passes, Index length) {
    Numbers rows(length);
    for (const FftPass& pass : passes) {
        for (std::size_t at = 0; at < pass.frequencies.size(); ++at) {
            rows[pass.frequencies[at]] = pass.outputs[at];
        }
    }
    return rows;
}

/// Has each result multiplied by `factor(frequency)`.
template <class Factor>
void twiddle_results(Passes& passes, const Factor& factor) {
    for (FftPass& pass : passes) {
        for (Index at = 0; at < std::ssize(pass.frequencies); ++at) {
            const std::complex<double> twiddle = factor(pass.frequencies[at]);
            append(pass.twiddles, twiddle);
            pass.twiddles_first |= at % pass.radix == 0 && twiddle != 1.0;
        }
    }
}

/// More passes follow, so these no longer finish the transform.
void continue_after(Passes& passes) {
    std::ranges::for_each(passes, [](FftPass& pass) { pass.frequencies = {}; });
}

std::vector<Real> odd_radix_roots(Index radix, Index size) {
    std::vector<Real> roots;
    const Index half = radix / 2;
    for (Index block = 1; block <= half; block += size) {
        for (Index entry = 0; entry < 2 * half * size; ++entry) {
            const std::complex<double> root =
                root_of_unity((block + entry % size) * (1 + entry / size % half), radix);
            roots.push_back(static_cast<Real>(entry < half * size ? root.real() : -root.imag()));
        }
    }
    return roots;
}

Numbers generator_powers(Index prime) {
    const Index generator = smallest_generator(prime);
    Index power = 1;
    return tabulate(prime - 1,
                    [&](Index /*exponent*/) { return std::exchange(power, power * generator % prime); });
}

Buffer<std::complex<double>> rader_kernel(const Numbers& powers) {
    const Index length = std::ssize(powers);
    Buffer<std::complex<double>> spectrum(length);
    for (Index t = 0; t < length; ++t) {
        spectrum[t] = root_of_unity(powers[wrap(-t, length)], length + 1) / static_cast<double>(length);
    }
    FftwPlan<double>(1, length, FftDirection::Forward).execute(spectrum.data());
    return spectrum;
}

FftPass one_butterfly(Index radix) {
    const Numbers rows = tabulate(radix, std::identity());
    FftPass pass{.radix = radix, .inputs = rows, .outputs = rows, .frequencies = rows};
    if (is_unrolled_by_rader(radix)) {
        Buffer<std::complex<double>> kernel = rader_kernel(generator_powers(radix));
        std::ranges::for_each(kernel.span(),
                              [&](std::complex<double> gain) { append(pass.constants, gain); });
    } else if (radix > unrolled_radices.back()) {
        pass.kind = FftPass::Kind::Looped;
        pass.block = looped_block(radix);
        pass.constants = odd_radix_roots(radix, pass.block);
    }
    return pass;
}

Passes passes_for(Index length, Index lanes);

/// Rader's method: X[gᵏ] = x[0] + DFT(DFT(x[gᵗ]) · kernel)[k], for a generator g of the prime. The second
/// forward DFT stands in for an inverse one.
Passes rader_passes(Index prime, Index lanes) {
    const Numbers powers = generator_powers(prime);
    Buffer<std::complex<double>> kernel = rader_kernel(powers);
    const Passes shorter = passes_for(prime - 1, lanes);
    Passes passes;
    append_copies(passes, shorter, std::array{Copy{powers, tabulate(prime - 1, std::identity())}}, lanes);
    const Numbers spectrum = result_rows(passes, prime - 1);
    twiddle_results(passes, [&](Index k) { return k > 0 ? kernel[k] : 1.0; });
    continue_after(passes);
    passes.push_back({.kind = FftPass::Kind::FirstPoint,
                      .radix = 2,
                      .inputs = {0, spectrum[0]},
                      .constants = {static_cast<Real>(kernel[0].real())}});
    passes.push_back(one_butterfly(1));
    append_copies(passes, shorter, std::array{Copy{spectrum, powers}}, lanes);
    return passes;
}

/// Decimation in frequency. The first radix splits the transform by Good and Thomas's index map if it is
/// coprime with the rest, else by Cooley and Tukey's. Either way its butterflies run down the strip, and
/// leave each shorter transform in consecutive rows.
Passes passes_for(std::span<const Index> radices, Index length, Index lanes) {
    const Index radix = radices.empty() ? 1 : radices.front();
    const Index rest = length / radix;
    Passes butterfly = radix <= unrolled_radices.back() || is_looped(radix) ? Passes{one_butterfly(radix)}
                                                                            : rader_passes(radix, lanes);
    if (rest == 1) {
        return butterfly;
    }
    const bool coprime = std::gcd(radix, rest) == 1;
    const Numbers results = result_rows(butterfly, radix);
    std::vector<Copy> butterflies(rest);
    std::vector<Copy> parts(radix, {Numbers(rest), Numbers(rest)});
    for (Index t = 0; t < rest; ++t) {
        const Index start = coprime ? radix * t : t;
        Copy& copy = butterflies[start % rest];
        copy.rows = tabulate(radix, [&](Index part) { return (start + part * rest) % length; });
        copy.frequencies = tabulate(radix, [&](Index k) { return k * t; });
        for (Index k = 0; k < radix; ++k) {
            parts[k].rows[t] = butterfly.size() == 1 ? start % rest + k * rest : copy.rows[results[k]];
        }
    }
    Passes passes;
    append_copies(passes, butterfly, butterflies, lanes);
    if (butterfly.size() == 1) {
        passes.front().outputs = tabulate(length, [&](Index at) { return at / radix + at % radix * rest; });
    }
    if (!coprime) {
        twiddle_results(passes, [&](Index power) { return root_of_unity(power, length); });
    }
    continue_after(passes);
    for (Index k = 0; k < length; ++k) {
        parts[k % radix].frequencies[coprime ? k % rest : k / radix] = static_cast<RowOffset>(k);
    }
    append_copies(passes, passes_for(radices.subspan(1), rest, lanes), parts, lanes);
    return passes;
}

Passes passes_for(Index length, Index lanes) {
    return passes_for(Factorisation::cheapest(length).radices, length, lanes);
}

/// Makes numbers into offsets, and returns the scratch rows that the passes need.
Index finish(Passes& passes, Numbers& output_rows, Index lanes) {
    const auto scale = [lanes](Numbers& rows) {
        std::ranges::for_each(rows, [lanes](RowOffset& row) { row = row_offset(row, lanes); });
    };
    scale(output_rows);
    Index scratch_rows = 0;
    for (FftPass& pass : passes) {
        scale(pass.inputs);
        scale(pass.outputs);
        scale(pass.frequencies);
        scratch_rows =
            std::max(scratch_rows, pass.kind == FftPass::Kind::Looped ? pass.radix + pass.block : 0);
    }
    return scratch_rows;
}

}  // namespace

std::vector<RowOffset> consecutive_rows(Index count, Index lanes) {
    return tabulate(count, [lanes](Index row) { return row_offset(row, lanes); });
}

std::vector<RowOffset> row_numbers(std::vector<RowOffset> offsets, Index lanes) {
    std::ranges::for_each(offsets, [lanes](RowOffset& row) { row /= row_offset(1, lanes); });
    return offsets;
}

StripFft::StripFft(Index length, Index lanes) : StripFft(tabulate(length, std::identity()), lanes) {}

StripFft::StripFft(const std::vector<RowOffset>& rows, Index lanes) {
    const Index length = std::ssize(rows);
    const std::array copy{Copy{rows, tabulate(length, std::identity())}};
    append_copies(passes, passes_for(length, lanes), copy, lanes);
    output_rows = result_rows(passes, length);
    if (std::ssize(passes.front().inputs) < length) {
        passes.insert(passes.begin(), {.radix = 1, .inputs = rows, .outputs = rows});
    }
    scratch_rows = finish(passes, output_rows, lanes);
}

StripFft::StripFft(Index lines, Index columns, Index pitch, Index lanes) {
    std::vector<Copy> down(columns);
    for (Index x = 0; x < columns; ++x) {
        down[x].rows = down[x].frequencies = tabulate(lines, [&](Index y) { return y * pitch + x; });
    }
    append_copies(passes, passes_for(lines, lanes), down, lanes);
    const Numbers half_done = result_rows(passes, lines * pitch);
    continue_after(passes);
    std::vector<Copy> across(lines);
    for (Index y = 0; y < lines; ++y) {
        across[y] = {tabulate(columns, [&](Index x) { return half_done[y * pitch + x]; }),
                     tabulate(columns, [&](Index x) { return y * pitch + x; })};
    }
    append_copies(passes, passes_for(columns, lanes), across, lanes);
    const Numbers done = result_rows(passes, lines * pitch);
    output_rows =
        tabulate(lines * columns, [&](Index at) { return done[at / columns * pitch + at % columns]; });
    scratch_rows = finish(passes, output_rows, lanes);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
