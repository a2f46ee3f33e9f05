#include "engine/steps/signal/signal_geometry.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/core/parallel.h"

namespace scatterscope {

double SignalGeometry::gain(const Layer& layer) const {
    const Index halvings = cascade.parent(layer).level + (global ? 0 : layer.level);
    return averages_aliases ? 1 / static_cast<double>(power_of_two(halvings)) : 1;
}

/// Along a path, the variances of the filters' envelopes add up.
Index SignalGeometry::margin(DType dtype) const {
    double variance = global ? 0 : std::pow(low_pass.duration(), 2);
    for (const std::vector<SignalFilter>& bank : banks) {
        variance += std::pow(bank.back().duration(), 2);
    }
    const double tail = (dtype == DType::Float32 ? negligible_in<float> : negligible_in<double>).tail;
    return round_up(static_cast<Index>(deviations_for(tail) * std::sqrt(variance)) + 1,
                    power_of_two(output_level));
}

Index SignalGeometry::block_count(Index length, DType dtype) const {
    return length == axis.padded
               ? 1
               : ceil_div(kept.count + kept.first % power_of_two(output_level), length - 2 * margin(dtype));
}

SignalBlock SignalGeometry::block(Index number, Index length, DType dtype) const {
    if (length == axis.padded) {
        return {{0, length}, kept, 0};
    }
    const Index before = margin(dtype);
    const Index step = length - 2 * before;
    const Index inner = kept.first - kept.first % power_of_two(output_level) + number * step;
    const Index first = std::max(inner, kept.first);
    return {{inner - before, length},
            {first - inner + before, std::min(inner + step, kept.end()) - first},
            subsampled({kept.first, first - kept.first}, output_level).count};
}

std::vector<SignalGeometry::Run> SignalGeometry::runs(const Interval& positions) const {
    const Index before = axis.padding_before();
    const Index after = before + axis.inputs;
    std::vector<Run> all;
    for (Index offset = 0, count = 0; offset < positions.count; offset += count) {
        const Index position = wrap(positions.first + offset, axis.padded);
        const bool mirrored = position < before || position >= after;
        const Index end = position < before ? before : std::max(after, mirrored ? axis.padded : 0);
        count = std::min(end - position, positions.count - offset);
        if (const Index first = axis.source(mirrored ? position + count - 1 : position); first >= 0) {
            all.push_back({offset, {first, count}, mirrored});
        }
    }
    return all;
}

std::vector<std::vector<Band>> SignalGeometry::bands(Index length, double least_gain, int threads,
                                                     const Job& job) const {
    std::vector<std::vector<Band>> all;
    for (const std::vector<SignalFilter>& bank : banks) {
        std::vector<Band>& own = all.emplace_back(bank.size());
        parallel_for(
            std::ssize(bank), threads, job.part(all.size() - 1, all.size(), banks.size()),
            [&](Index number, int /*worker*/) { own[number] = bank[number].band(length, least_gain); });
    }
    return all;
}

double SignalGeometry::band_widths(Index length, double least_gain) const {
    double total = low_pass.band_width(length, least_gain);
    for (const std::vector<SignalFilter>& bank : banks) {
        for (const SignalFilter& wavelet : bank) {
            total += wavelet.band_width(length, least_gain);
        }
    }
    return total;
}

/// Kymatio pads by three times the distance beyond which the low-pass, wrapped around the signal, adds up to
/// little, but by no more than one mirror image.
Index padded_length(Index samples, const SignalFilter& low_pass) {
    constexpr double little = 1e-3;
    const auto period = static_cast<double>(samples);
    const auto reach = static_cast<Index>(9 * low_pass.duration());
    Index first = std::min(samples / 2, reach);
    for (double tail = 0; first > 0; --first) {
        for (Index turn = -reach / samples - 1; turn <= reach / samples; ++turn) {
            tail += low_pass.tap(static_cast<double>(first - 1) + static_cast<double>(turn) * period);
        }
        if (tail > little) {
            break;
        }
    }
    const Index half_width = std::min(first + 1, samples / 2);
    return static_cast<Index>(std::min(std::bit_ceil(static_cast<std::uint64_t>(samples + 6 * half_width)),
                                       std::bit_floor(static_cast<std::uint64_t>(3 * samples - 2))));
}

}  // namespace scatterscope
