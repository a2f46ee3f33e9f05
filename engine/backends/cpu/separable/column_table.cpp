#include "engine/backends/cpu/separable/column_table.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

using Method = ColumnTable::Method;

constexpr Index nowhere = std::numeric_limits<Index>::max();

/// The reals that some outputs read: where the first taps of the earliest and the latest lie, and the end.
struct Extent {
    Index first = nowhere;
    Index last_start = 0;
    Index end = 0;
    Index taps = 0;

    [[nodiscard]] bool empty() const { return first == nowhere; }
    [[nodiscard]] Index spread() const { return empty() ? 1 : last_start - first + 1; }

    void include(const Extent& other) {
        *this = {std::min(first, other.first), std::max(last_start, other.last_start),
                 std::max(end, other.end), std::max(taps, other.taps)};
    }
};

Index row_reals(const ColumnTable& table) {
    return table.axis.outputs() * table.channels;
}

/// Of the outputs from `first` up to `end`, counted in reals.
Extent extent_of(const ColumnTable& table, Index first, Index end) {
    Extent extent;
    const Index channels = table.channels;
    end = std::min(end, row_reals(table));
    for (Index pixel = first / channels; pixel * channels < end; ++pixel) {
        const AxisTaps::Span& span = table.axis.spans[pixel];
        const Index shift = (span.first - pixel) * channels;
        const Index last_start = shift + std::min(end, (pixel + 1) * channels) - 1;
        if (span.count > 0) {
            extent.include({shift + std::max(first, pixel * channels), last_start,
                            last_start + (span.count - 1) * table.tap_stride() + 1, span.count});
        }
    }
    return extent;
}

Index shuffled_vectors(Method method) {
    return method < Method::Gather ? power_of_two(static_cast<Index>(method)) : 0;
}

Index taps_in_one_load(const ColumnTable& table, Method method, Index spread) {
    return std::max<Index>(shuffled_vectors(method) * table.lanes - spread, 0) / table.tap_stride() + 1;
}

/// How far apart the first taps of one vector of outputs can be.
Index widest_spread(const ColumnTable& table) {
    Index spread = 1;
    for (Index first = 0; first < row_reals(table); first += table.lanes) {
        spread = std::max(spread, extent_of(table, first, first + table.lanes).spread());
    }
    return spread;
}

/// By a rough count of cycles for a vector of outputs.
Method cheapest_method(const ColumnTable& table, Index spread) {
    const Index taps = std::max<Index>(table.most_taps, 1);
    const Index per_output = table.tap_stride() == 1 ? 10 + 2 * ceil_div(taps, table.lanes) : 4 + 2 * taps;
    std::pair best{std::min(table.lanes, row_reals(table)) * per_output, Method::Single};
    // Lanes count in 32 bits, and those with few taps read, unused, as far as the one with most.
    if (spread + taps * table.tap_stride() > power_of_two(24)) {
        return best.second;
    }
    best = std::min(best, {2 * table.lanes * taps, Method::Gather});
    for (const Method method : {Method::Shuffle1, Method::Shuffle2, Method::Shuffle4}) {
        const Index vectors = shuffled_vectors(method);
        const Index loads = vectors * ceil_div(taps, taps_in_one_load(table, method, spread));
        if (spread <= vectors * table.lanes) {
            best = std::min(best, {3 * loads + taps * std::max<Index>(vectors - 1, 1), method});
        }
    }
    return best.second;
}

struct LaneValues {
    std::vector<Integer> offsets;
    std::vector<Integer> counts;
    std::vector<Integer> pixels;
    std::vector<Real> weights;

    bool operator<(const LaneValues& other) const {
        return std::tie(offsets, counts, pixels, weights) <
               std::tie(other.offsets, other.counts, other.pixels, other.weights);
    }
};

void fill_lanes(const ColumnTable& table, Index first, Index source, LaneValues& values) {
    const bool weighted = !table.axis.weights.empty();
    values.weights.assign(weighted ? table.most_taps * table.lanes : 0, Real{0});
    for (Index lane = 0; lane < table.lanes; ++lane) {
        const Index output = std::min(first + lane, row_reals(table) - 1);
        const AxisTaps::Span& span = table.axis.spans[output / table.channels];
        const Index start = span.count > 0 ? span.first * table.channels + output % table.channels : source;
        values.offsets[lane] = static_cast<Integer>(start - source);
        values.counts[lane] = static_cast<Integer>(span.count);
        values.pixels[lane] = static_cast<Integer>(start / table.channels - source / table.channels);
        for (Index tap = 0; weighted && tap < span.count; ++tap) {
            values.weights[tap * table.lanes + lane] =
                static_cast<Real>(table.axis.weights[span.first_weight + tap]);
        }
    }
}

void make_groups(ColumnTable& table) {
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    std::map<LaneValues, Index> known;
    const std::vector<Integer> blank(table.lanes);
    LaneValues values{blank, blank, blank};
    for (Index first = 0; first < row_reals(table); first += table.lanes) {
        const Extent extent = extent_of(table, first, first + table.lanes);
        const Index source = extent.empty() ? 0 : extent.first;
        fill_lanes(table, first, source, values);
        const auto [entry, is_new] = known.try_emplace(values, std::ssize(table.patterns));
        if (is_new) {
            table.patterns.push_back({std::ranges::min(values.counts), extent.taps, std::ssize(table.offsets),
                                      std::ssize(table.weights)});
            append(table.offsets, values.offsets);
            append(table.counts, values.counts);
            append(table.pixels, values.pixels);
            append(table.weights, values.weights);
        }
        table.groups.push_back({source, entry->second});
    }
}

/// Where the loads for a group or a pixel end.
Index read_end(const ColumnTable& table, const Extent& extent) {
    if (!table.grouped()) {
        return extent.end + (table.method == Method::Single ? table.lanes : 0);
    }
    const Index loaded = std::max(shuffled_vectors(table.method) * table.lanes, extent.spread());
    return extent.first + (table.most_taps - 1) * table.tap_stride() + loaded;
}

void make_chunks(ColumnTable& table, Index chunk_reals) {
    const Index unit = table.grouped() ? table.lanes : table.channels;
    const Index units = ceil_div(row_reals(table), unit);
    const Index longer_row = std::max(table.axis.inputs * table.channels, row_reals(table));
    // A chunk spans several windows, or neighbouring chunks would mostly repeat each other's work.
    const Index least_reals = 8 * table.most_taps * table.tap_stride();
    const Index chunk_count = std::max<Index>(longer_row / std::max(chunk_reals, least_reals), 1);
    const Index chunk_units = ceil_div(units, chunk_count);
    for (Index first = 0; first < units; first += chunk_units) {
        const Index end = std::min(first + chunk_units, units);
        Extent whole;
        Index loads_end = 0;
        for (Index index = first; index < end; ++index) {
            if (const Extent extent = extent_of(table, index * unit, (index + 1) * unit); !extent.empty()) {
                whole.include(extent);
                loads_end = std::max(loads_end, read_end(table, extent));
            }
        }
        if (whole.empty()) {
            whole.first = 0;  // Its loads are all ignored, but they are made.
            loads_end = read_end(table, whole);
        }
        const Index source = whole.first;
        table.chunks.push_back({first, end, source, whole.end - source, loads_end - source, first * unit,
                                std::min(end * unit, row_reals(table)) - first * unit});
    }
}

}  // namespace

ColumnTable::ColumnTable(AxisTaps taps, Index channel_count, Index lane_count, Index chunk_reals)
    : axis(std::move(taps)), channels(channel_count), lanes(lane_count), most_taps(axis.most_taps()) {
    if (channels < lanes) {
        const Index spread = widest_spread(*this);
        method = cheapest_method(*this, spread);
        taps_per_load = taps_in_one_load(*this, method, spread);
    }
    if (grouped()) {
        make_groups(*this);
    } else {
        weights.assign(axis.weights.size() + lanes, 0);  // Longer, for the last load.
        std::ranges::copy(axis.weights, weights.begin());
    }
    make_chunks(*this, chunk_reals);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
