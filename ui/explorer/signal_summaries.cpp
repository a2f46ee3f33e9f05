#include "ui/explorer/signal_summaries.h"

#include "engine/analysis/gaussian_surrogate.h"
#include "ui/document/study.h"

namespace scatterscope::ui {
namespace {

/// As a batch.
Tensor parts_of_channel(const Tensor& values, Index page, Index channel, Index parts) {
    const Index length = values.shape()[2] / parts;
    if (length < 2) {
        throw Refusal("it is too short for that many parts");
    }
    return copy_of({&values.values<float>()[page * values.strides()[0] + channel * values.strides()[1]],
                    values.dtype(), Shape{parts, 1, length}, Shape{length, length, 1}});
}

}  // namespace

void SummaryBand::add(const SignalSummary& summary) {
    frequencies = {summary.bands, summary.modulations};
    for (auto* own = tallies.data(); const std::vector<double>* const values : {&summary.s1, &summary.s21}) {
        own->resize(values->size());
        for (std::size_t at = 0; at < values->size(); ++at) {
            (*own)[at].add((*values)[at]);
        }
        ++own;
    }
}

std::vector<SummaryBand> recording_class_bands(const DataSet& data, Index channel, bool gaussian,
                                               const Job& job) {
    if (!keeps_units(data.steps)) {
        return {};
    }
    const auto [paths, in_hertz] = signal_paths_of(data);
    return class_bands(data, channel, {.gaussian = gaussian, .in_hertz = in_hertz}, job,
                       [&data, &all = paths](SummaryBand& band, Index row, Index shown) {
                           band.add(SignalSummary(data.means(row, shown), all));
                       });
}

SummaryBand recording_band(const QString& path, const InputOptions& options, const MapSet& maps, Index parts,
                           bool gaussian, const Job& job) {
    constexpr Index longest_surrogate = power_of_two(24);
    const Outcome& outcome = maps.outcome();
    const auto recording = input_at(path, options, outcome);
    const Shape& shape = recording->values.shape();
    const Index page = std::min(maps.view().batch_index, shape[0] - 1);
    SummaryBand band{.name = shape[0] > 1 ? QString(", page %1").arg(page) : QString(),
                     .gaussian = gaussian,
                     .in_hertz = recording->signature.sample_rate() > 0};
    if (band.in_hertz != (outcome.image->signature.sample_rate() > 0)) {
        throw Refusal("only one of it and the current recording has a sample rate");
    }
    Request request{.threads = outcome.result.request.threads};
    request.steps = outcome.result.request.part(0, outcome.transform_position() + 1).steps;
    if (recording == outcome.image && request.steps == outcome.result.request.steps && parts == 1 &&
        !gaussian) {
        band.add(SignalSummary(maps.means(job), outcome.signatures.back().paths));
        return band;
    }
    Tensor input =
        parts_of_channel(recording->values, page, std::min(maps.view().channel, shape[1] - 1), parts);
    if (gaussian && input.size() > longest_surrogate) {
        throw Refusal("it is too long for a surrogate");
    }
    input = gaussian ? gaussian_surrogate(input, false, 1, job) : std::move(input);
    Signature known = input.shape();
    known.set_sample_rate(recording->signature.sample_rate());
    const Result result = Executor().compute(request, {input, known}, job);
    const std::vector<Path>& paths = result.signature.paths;
    for (Index part = 0; part < parts; ++part) {
        band.add(SignalSummary(spatial_means(result.values, part * std::ssize(paths), std::ssize(paths),
                                             result.values.columns()),
                               paths));
    }
    return band;
}

std::vector<Chart> signal_summary_charts(const std::vector<SummaryBand>& bands, bool standard_error,
                                         bool log) {
    const bool in_hertz = bands.empty() || bands.front().in_hertz;
    const auto blank = [&](const char* title, const char* keys, const char* values, const char* placeholder) {
        return Chart{.title = title,
                     .kind = Chart::Kind::Curves,
                     .keys = {frequency_label(keys, in_hertz), true},
                     .values = {values, log},
                     .placeholder = placeholder};
    };
    std::vector charts{blank("s1: strength", "Frequency", "Mean of order 1", "This needs order 1."),
                       blank("s21: modulation", "Modulation", "Order 2 over order 1",
                             "This needs order 2, and no silence.")};
    for (const SummaryBand& band : bands) {
        for (std::size_t kind = 0; kind < charts.size(); ++kind) {
            Chart::Series& series = charts[kind].series.emplace_back(band.blank_series());
            series.marked = false;
            for (std::size_t at = 0; at < band.frequencies[kind].size(); ++at) {
                if (const double frequency = band.frequencies[kind][at]; band.tallies[kind][at].count() > 0) {
                    series.points.push_back(summary_point(
                        band.tallies[kind][at], frequency,
                        series.name + ", " + frequency_in_words(frequency, in_hertz), standard_error));
                }
            }
        }
    }
    return charts;
}

}  // namespace scatterscope::ui
