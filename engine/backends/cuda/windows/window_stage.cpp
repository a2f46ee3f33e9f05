#include "engine/backends/cuda/windows/window_stage.h"

#include <algorithm>
#include <limits>

namespace scatterscope::cuda {
namespace {

constexpr Index most_offset = std::numeric_limits<int>::max();

// These three were the quickest on an H200.
constexpr Index most_strip_slots = 24;
constexpr Index tallest_band = 32;
constexpr Index ample_threads = 100'000;

constexpr Index most_stacked_rows = 16;

/// Beyond 4, the kernels take column taps in fours.
Index column_taps(const AxisTaps& axis) {
    return axis.most_taps() <= 4 ? std::max<Index>(axis.most_taps(), 1) : round_up(axis.most_taps(), 4);
}

/// Past its end a window repeats its last input, which changes no maximum and has no weight.
Index input_of(const AxisTaps& axis, const AxisTaps::Span& span, Index tap) {
    return std::clamp<Index>(span.first + std::min(tap, span.count - 1) * axis.dilation, 0, axis.inputs - 1);
}

float weight_of(const AxisTaps& axis, const AxisTaps::Span& span, Index tap) {
    return tap < span.count ? static_cast<float>(axis.weight(span, tap)) : 0;
}

/// `entry(span, tap, channel)` as [tap][output][channel].
template <class Value, class Entry>
const Value* store_columns(Session& session, const WindowStage::Axes& axes, const Entry& entry) {
    const Index taps = column_taps(axes.across);
    std::vector<Value> table;
    table.reserve(taps * axes.across.outputs() * axes.channels);
    for (Index tap = 0; tap < taps; ++tap) {
        for (const AxisTaps::Span& span : axes.across.spans) {
            for (Index channel = 0; channel < axes.channels; ++channel) {
                table.push_back(static_cast<Value>(entry(span, tap, channel)));
            }
        }
    }
    return session.store(table);
}

/// Sets `rows` to the distinct inputs of some outputs, in order.
void find_source_rows(const AxisTaps& axis, std::span<const AxisTaps::Span> band, std::vector<int>& rows) {
    rows.clear();
    for (const AxisTaps::Span& span : band) {
        for (Index tap = 0; tap < std::max<Index>(span.count, 1); ++tap) {
            rows.push_back(static_cast<int>(input_of(axis, span, tap)));
        }
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

std::span<const AxisTaps::Span> band_at(const AxisTaps& axis, Index first, Index height) {
    return std::span(axis.spans).subspan(first, std::min(height, axis.outputs() - first));
}

/// The most source rows of any band. It stops counting once that is over `enough`.
Index slots_needed(const AxisTaps& axis, Index height, Index enough = most_offset) {
    Index most = 0;
    std::vector<int> rows;
    for (Index first = 0; first < axis.outputs() && most <= enough; first += height) {
        find_source_rows(axis, band_at(axis, first, height), rows);
        most = std::max<Index>(most, std::ssize(rows));
    }
    return most;
}

Bands store_bands(Session& session, const AxisTaps& axis, Index height, Index taps) {
    const Index slot_count = round_up(slots_needed(axis, height), 4);
    std::vector<int> source_rows;
    std::vector<int> slots;
    std::vector<int> rows;
    for (Index first = 0; first < axis.outputs(); first += height) {
        find_source_rows(axis, band_at(axis, first, height), rows);
        for (const AxisTaps::Span& span : band_at(axis, first, height)) {
            for (Index tap = 0; tap < taps; ++tap) {
                slots.push_back(static_cast<int>(std::ranges::lower_bound(rows, input_of(axis, span, tap)) -
                                                 rows.begin()));
            }
        }
        rows.resize(slot_count, rows.back());
        source_rows.insert(source_rows.end(), rows.begin(), rows.end());
    }
    return {session.store(source_rows), session.store(slots),
            static_cast<int>(ceil_div(axis.outputs(), height)), static_cast<int>(height),
            static_cast<int>(slot_count)};
}

/// The best height depends on the batch, so there is a choice: powers of two, and the tallest that fits.
std::vector<Bands> store_band_choices(Session& session, const AxisTaps& axis, Index taps) {
    Index tallest = std::min(tallest_band, axis.outputs());
    while (tallest > 1 && slots_needed(axis, tallest, most_strip_slots) > most_strip_slots) {
        --tallest;
    }
    std::vector<Bands> choices;
    for (Index height = 1; height < tallest; height *= 2) {
        if (slots_needed(axis, height, most_strip_slots) <= most_strip_slots) {
            choices.push_back(store_bands(session, axis, height, taps));
        }
    }
    choices.push_back(store_bands(session, axis, tallest, taps));
    return choices;
}

}  // namespace

bool WindowStage::suits(const Axes& axes, bool maximum) {
    // A block's strips then take at most 48 KB. A maximum's slots also hold where it lies.
    const Index most_taps = maximum ? most_strip_slots : 2 * most_strip_slots;
    constexpr Index most_entries = power_of_two(24);
    const auto& [down, across, channels] = axes;
    const auto is_short = [&](const AxisTaps& axis, Index copies) {
        const bool misses = maximum && std::ranges::count(axis.spans, 0, &AxisTaps::Span::count) > 0;
        return !misses && axis.most_taps() <= most_taps &&
               column_taps(axis) * axis.outputs() * copies <= most_entries;
    };
    return is_short(down, 1) && is_short(across, channels) &&
           std::max(down.inputs * across.inputs, down.outputs() * across.outputs()) * channels <= most_offset;
}

WindowStage::WindowStage(Session& session, const Axes& axes, bool maximum, Index row_pixels)
    : row_pixels_(row_pixels),
      stacks_(axes.down.inputs == 1 && axes.down.is_identity() &&
              std::max(axes.across.inputs, axes.across.outputs()) * axes.channels * most_stacked_rows <=
                  most_offset) {
    const AxisTaps& across = axes.across;
    call_ = {.rows = static_cast<int>(axes.down.inputs),
             .width = static_cast<int>(across.inputs * axes.channels),
             .output_rows = static_cast<int>(axes.down.outputs()),
             .output_width = static_cast<int>(across.outputs() * axes.channels),
             .column_taps = static_cast<int>(column_taps(across)),
             .row_taps = static_cast<int>(std::max<Index>(axes.down.most_taps(), 1))};
    call_.columns = store_columns<int>(session, axes, [&](const auto& span, Index tap, Index channel) {
        return input_of(across, span, tap) * axes.channels + channel;
    });
    if (maximum) {
        const auto pixel = [&](const auto& span, Index tap, Index) { return input_of(across, span, tap); };
        column_pixels_ = axes.channels == 1 ? call_.columns : store_columns<int>(session, axes, pixel);
    } else {
        call_.column_weights = store_columns<float>(
            session, axes, [&](const auto& span, Index tap, Index) { return weight_of(across, span, tap); });
        std::vector<float> weights(stacks_ ? most_stacked_rows - 1 : 0, 1);
        for (const AxisTaps::Span& span : axes.down.spans) {
            for (Index tap = 0; tap < call_.row_taps; ++tap) {
                weights.push_back(weight_of(axes.down, span, tap));
            }
        }
        call_.row_weights = session.store(weights);
    }
    if (stacks_) {
        row_pixels_ = 0;
        for (Index rows = 1; rows <= most_stacked_rows; rows *= 2) {
            bands_.push_back(store_bands(session, AxisTaps::identity(rows), rows, 1));
        }
    } else {
        bands_ = store_band_choices(session, axes.down, call_.row_taps);
    }
}

WindowCall WindowStage::fitted_to(Index planes) const {
    WindowCall call = call_;
    call.bands = bands_.front();
    for (const Bands& bands : bands_) {
        if (bands.height * ample_threads <= planes * output_size() && (!stacks_ || bands.height <= planes)) {
            call.bands = bands;
        }
    }
    if (stacks_) {
        call.rows = call.output_rows = call.bands.height;
    }
    return call;
}

void WindowStage::launch(Session& session, Index planes, const Arrays& arrays, Stream stream) const {
    const auto advanced = [](auto* array, Index offset) {
        return array != nullptr ? array + offset : nullptr;
    };
    // Further launches take what would overflow 32 bits, or did not fill a stack.
    for (Index first = 0; first < planes;) {
        WindowCall call = fitted_to(planes - first);
        const Index stacked = call.rows / call_.rows;
        const Index most_planes = most_offset / (Index{call.bands.count} * call.output_width);
        const Index inputs = first * call_.rows * call_.width;
        const Index outputs = first * output_size();
        call.planes = static_cast<int>(std::min(most_planes, (planes - first) / stacked));
        first += call.planes * stacked;
        call.input = arrays.input + inputs;
        call.output = advanced(arrays.output, outputs);
        if (arrays.indices == nullptr) {
            session.launch(call, stream);
        } else {
            session.launch(LocateCall{call, column_pixels_, advanced(arrays.earlier, inputs), row_pixels_,
                                      arrays.indices + outputs},
                           stream);
        }
    }
}

}  // namespace scatterscope::cuda
