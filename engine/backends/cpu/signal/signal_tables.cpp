#include "engine/backends/cpu/signal/signal_tables.h"

#include <cmath>

#include "engine/core/parallel.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// For spectra of `length`.
SignalTables::Filter normalised(const Band& band, Index length) {
    SignalTables::Filter filter{band.first, std::vector<Real>(band.gains.size())};
    std::ranges::transform(band.gains, filter.gains.begin(), [length](double gain) {
        return static_cast<Real>(gain / static_cast<double>(2 * length));
    });
    return filter;
}

Band half_of(const Band& low_pass) {
    Band half{0, {low_pass.gains.begin() - low_pass.first, low_pass.gains.end()}};
    std::for_each(half.gains.begin() + 1, half.gains.end(), [](double& gain) { gain *= 2; });
    return half;
}

FrameTaps frame_taps(const SignalGeometry& geometry, Index level, Index length, Index lanes) {
    constexpr Index most_taps_a_sample = 48;
    const auto spacing = static_cast<double>(power_of_two(level));
    const auto reach =
        static_cast<Index>(deviations_for(negligible.tail) * geometry.low_pass.duration() / spacing);
    FrameTaps kernel{.before = std::min(round_up(reach, lanes), length / 2),
                     .stride = power_of_two(geometry.output_level - level)};
    const Index count = std::min(kernel.before + reach + 1, length);
    if (std::min(2 * reach, length) > most_taps_a_sample * kernel.stride) {
        return {};
    }
    std::vector<double> taps(round_up(count, 2 * lanes));
    for (Index time = -reach; time <= reach; ++time) {
        taps[wrap(time + kernel.before, length)] +=
            spacing * geometry.low_pass.tap(static_cast<double>(time) * spacing);
    }
    kernel.taps = Buffer<Real>(std::ssize(taps));
    std::ranges::transform(taps, kernel.taps.data(), [](double tap) { return static_cast<Real>(tap); });
    return kernel;
}

void cover(Interval& bins, const SignalTables::Filter& filter) {
    const Index end = std::max(bins.end(), filter.first + std::ssize(filter.gains));
    bins.first = std::min(bins.first, filter.first);
    bins.count = end - bins.first;
}

}  // namespace

SignalTables::SignalTables(const SignalGeometry& geometry, Index block_length, int threads, const Job& job)
    : length(block_length), levels(geometry.output_level + 1), layers(geometry.cascade.layers.size()) {
    const Cascade& cascade = geometry.cascade;
    const Band low_pass = geometry.global ? Band() : half_of(geometry.low_pass.band(length, negligible.gain));
    parallel_for(std::ssize(levels), threads, job.part(0, 0.5), [&](Index level, int /*worker*/) {
        const auto is_leaf = [&](const Layer& layer) {
            return layer.level == level && layer.children.empty();
        };
        if (level == geometry.output_level || std::ranges::count(cascade.layers, level, &Layer::level) > 0) {
            const Index points = length >> level;
            levels[level] = std::make_unique<OfLevel>(
                OfLevel{{points, strips.lanes},
                        normalised(low_pass, points),
                        !geometry.global && std::ranges::any_of(cascade.layers, is_leaf)
                            ? frame_taps(geometry, level, points, strips.lanes)
                            : FrameTaps()});
        }
    });
    const auto bands = geometry.bands(length, negligible.gain, threads, job.part(0.5, 1));
    for (const Layer& layer : cascade.layers) {
        job.check();
        cover(layers[layer.number].bins, at(layer.level).low_pass);
        const Index points = length >> cascade.parent(layer).level;
        for (Index number = layer.wavelets.first; number < layer.wavelets.end(); ++number) {
            cover(layers[layer.parent].bins, layers[layer.number].wavelets.emplace_back(normalised(
                                                 bands[layer.order - 1][number].periodized(points), points)));
        }
    }
}

Index SignalTables::best_length(const SignalGeometry& geometry) {
    // Of a point: short blocks pay for their many small calls, and long ones for leaving the caches.
    const auto cost = [&](Index candidate) {
        const auto points = static_cast<double>(candidate);
        const double beyond_cache = std::max(std::log2(points * sizeof(Real) / 32768), 0.0);
        return static_cast<double>(geometry.block_count(candidate, dtype_of<Real>())) * points *
               (1 + 512 / points + 0.1 * beyond_cache);
    };
    Index best = geometry.axis.padded;
    for (Index shorter = best / 2; shorter >= 3 * geometry.margin(dtype_of<Real>()); shorter /= 2) {
        best = cost(shorter) < cost(best) ? shorter : best;
    }
    return best;
}

double SignalTables::estimated_bytes(const SignalGeometry& geometry, Index block_length) {
    const auto lanes = static_cast<double>(scatter_kernels().lanes);
    const auto points = static_cast<double>(block_length);
    // Each pass of a strip FFT has two offsets and a twiddle for each row. Together, the levels are two
    // blocks.
    const double passes = std::log2(points) / 3 * (8 + 2 * sizeof(Real)) / lanes;
    double reals = 2 * points * 3;
    for (const Layer& layer : geometry.cascade.layers) {
        for (Index number = layer.wavelets.first; number < layer.wavelets.end(); ++number) {
            reals += geometry.banks[layer.order - 1][number].band_width(block_length, negligible.gain);
        }
    }
    return reals * sizeof(Real) + 2 * points * passes;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
