#include "ui/explorer/signal_strips.h"

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// With some room above and below, even for silence.
ValueRange waveform_range(const Envelope& values, const Interval& samples) {
    const auto [low, high] = values.range(samples).value_or(ValueRange{});
    const double margin = high > low ? 0.04 * (high - low) : std::max(std::abs(high), 1.0);
    return {low - margin, high + margin};
}

Strip blank_strip(const MapSet& maps, const QString& title, const QString& quantity) {
    Strip strip{
        .title = title + (maps.change_of_units().isEmpty() ? "" : ", after " + maps.change_of_units()),
        .recording = maps.outcome().signatures.front().columns(),
        .time = maps.outcome().signatures.back().columns(),
        .values = maps.envelope()};
    strip.label = frequency_label(quantity, strip.in_seconds());
    return strip;
}

}  // namespace

Strip waveform_strip(const std::shared_ptr<const LoadedImage>& recording, Index page, Index channel) {
    const Shape& shape = recording->values.shape();
    page = std::min(page, shape[0] - 1);
    channel = std::min(channel, shape[1] - 1);
    const Index first = (page * shape[1] + channel) * shape[2];
    return {
        .title = recording->name_of_page(page) + (shape[1] > 1 ? QString(", channel %1").arg(channel) : ""),
        .label = "Amplitude",
        .recording = recording->signature.columns(),
        .time = recording->signature.columns(),
        .values = {recording, &recording->envelope},
        .rows = {first},
        .scale = {waveform_range(recording->envelope, {first, shape[2]})}};
}

Strip first_order_strip(const MapSet& maps) {
    const Index frames = maps.outcome().map_size();
    if (maps.outcome().result.request.steps.empty()) {
        return {.placeholder = "Tick Scattering to see the bands of this recording."};
    }
    if (maps.count() == 1) {
        Strip strip = blank_strip(maps, maps.has_paths() ? "Order 0" : "The output", {});
        strip.label = "Amplitude";
        strip.rows = {maps.plane(0) * frames};
        strip.scale = {waveform_range(*strip.values, {strip.rows.front(), frames})};
        return strip;
    }
    Strip strip = blank_strip(maps, "Order 1", "Frequency");
    for (Index map = 1; map < maps.count() && maps.path(map)->order() == 1; ++map) {
        strip.rows.push_back(maps.plane(map) * frames);
        strip.frequencies.push_back(maps.path(map)->wavelets.front().frequency);
    }
    strip.scale = maps.scale(1);
    return strip;
}

Strip second_order_strip(const MapSet& maps, Index band) {
    const bool in_hertz = maps.outcome().signatures.front().sample_rate() > 0;
    Strip strip =
        blank_strip(maps,
                    "Order 2 of the band at " +
                        frequency_in_words(maps.path(band + 1)->wavelets.front().frequency, in_hertz),
                    "Modulation");
    std::map<double, Index, std::greater<>> rows;
    Interval own;
    for (Index map = 1; map < maps.count(); ++map) {
        if (const std::vector<Wavelet>& wavelets = maps.path(map)->wavelets; wavelets.size() == 2) {
            Index& row = rows.try_emplace(wavelets[1].frequency, Strip::blank).first->second;
            if (wavelets[0].n == band) {
                row = maps.plane(map) * strip.time.length;
                own = {own.count > 0 ? own.first : map, own.count + 1};
            }
        }
    }
    if (own.count == 0) {
        strip.placeholder =
            "This band is too narrow to change as quickly as any wavelet of order 2. Raise J, or lower Q.";
        return strip;
    }
    strip.placeholder = "This band is too narrow to change so quickly. A lower Q widens it.";
    for (const auto& [frequency, row] : rows) {
        strip.frequencies.push_back(frequency);
        strip.rows.push_back(row);
    }
    strip.scale = maps.view().by_order ? maps.scale(own.first) : maps.scale(maps.distribution_of(own), 2);
    return strip;
}

}  // namespace scatterscope::ui
