#include "engine/steps/signal/scatter1d_step.h"

#include <fmt/format.h>

#include <algorithm>

namespace scatterscope {
namespace {

constexpr Index most_octaves = 20;
constexpr Index widest_average = power_of_two(24);
constexpr Index longest_signal = power_of_two(40);

std::vector<Parameter> scatter1d_parameters() {
    using enum Parameter::Kind;
    constexpr double most_per_octave = 256;
    const auto either = [](const char* usual, const char* other) {
        return Parameter{
            .kind = Choice, .default_value = std::string(usual), .choices = {usual, other}, .advanced = true};
    };
    return {
        declare("J", "Octaves J", "The longest wavelets last about 2^J samples",
                {.kind = Integer, .default_value = Index{6}, .minimum = 1, .maximum = most_octaves}),
        declare("Q", "Per octave Q", "The number of wavelets in each octave, at order 1",
                {.kind = Integer, .default_value = Index{8}, .minimum = 1, .maximum = most_per_octave}),
        declare("Q2", "Per octave Q2", "The number of wavelets in each octave, at order 2",
                {.kind = Integer,
                 .default_value = Index{1},
                 .minimum = 1,
                 .maximum = most_per_octave,
                 .advanced = true}),
        declare("T", "T, in samples",
                "The width of the average in samples, which must fit in the signal; 2^J unless given",
                {.kind = Integer, .minimum = 1, .maximum = widest_average}),
        declare("order", "Order", "The most wavelets along a path",
                {.kind = Integer, .default_value = Index{2}, .maximum = 2}),
        declare("oversampling", "Oversampling", "Halves every stride this many times",
                {.kind = Integer, .default_value = Index{0}, .maximum = 24, .advanced = true}),
        declare("border", "Border", "What lies beyond the signal's ends", either("reflect", "zero")),
        declare("average", "Average",
                "Over T samples, which gives frames, or over the whole signal, which gives a number for each "
                "path",
                either("local", "global")),
        declare("gain", "Gain",
                "Unit is the same at every frequency; kymatio weakens low frequencies, as Kymatio 0.3.0 does",
                either("unit", "kymatio"))};
}

Index average_width(const Settings& settings) {
    return settings.is_set("T") ? settings.get<Index>("T") : power_of_two(settings.get<Index>("J"));
}

std::vector<Shape> scales_of(const std::vector<std::vector<SignalFilter>>& banks) {
    std::vector<Shape> scales;
    for (const std::vector<SignalFilter>& bank : banks) {
        std::ranges::transform(bank, std::back_inserter(scales.emplace_back()), &SignalFilter::scale);
    }
    return scales;
}

Index signal_path_count(const Settings& settings) {
    std::vector<Shape> scales = scales_of(signal_banks(settings));
    scales.resize(2);
    Index count = 1;
    for (const Index first : scales[0]) {
        count += 1 + (scales[1].end() - std::ranges::upper_bound(scales[1], first));
    }
    return count;
}

/// `spacing` is that of the samples, in the unit whose cycles the frequencies count.
std::vector<Path> signal_paths(const Settings& settings, double spacing) {
    const auto banks = signal_banks(settings);
    const Cascade cascade(scales_of(banks), 0, 0);
    std::vector<Path> paths(1);
    for (const auto& [shorter, number] : std::span(cascade.paths).subspan(1)) {
        const SignalFilter& filter = banks[paths[shorter].order()][number];
        paths.emplace_back(paths[shorter])
            .wavelets.push_back({.j = filter.scale(), .n = number, .frequency = filter.xi / spacing});
    }
    return paths;
}

ScatterAxis padded_axis(const Settings& settings, Index samples) {
    const Index octaves = settings.get<Index>("J");
    if (samples > longest_signal) {
        throw Refusal(fmt::format("a signal of {} samples is too long; the most is 2^40", samples));
    }
    if (const Index width = average_width(settings); width > samples) {
        throw settings.is_set("T")
            ? Refusal(fmt::format("T={} is longer than the signal; use T from 1 to {}", width, samples), "T")
            : Refusal(
                  fmt::format("J={} averages over T={} samples, and the signal has only {}; lower J to {}, "
                              "or set T",
                              octaves, width, samples, std::max<Index>(floor_log2(samples), 1)),
                  "J");
    }
    const Index padded = padded_length(samples, signal_low_pass(settings));
    if (octaves > floor_log2(padded) + 1) {
        throw Refusal(
            fmt::format("J={} makes wavelets far longer than a signal of {} samples; use J up to {}", octaves,
                        samples, floor_log2(padded) + 1),
            "J");
    }
    return {.inputs = samples,
            .padded = padded,
            .border = settings.get<std::string>("border") == "zero" ? Border::Zero : Border::Reflect};
}

template <const StepDefinition& (*Definition)()>
Signature scatter1d_output(const Settings& settings, Signature input) {
    input.require_signals();
    Axis& time = input.axes.back();
    const double spacing = time.placement.spacing;
    const SignalGeometry geometry = signal_geometry(Definition(), settings, time.length);
    const Index stride = power_of_two(geometry.output_level);
    const Placement frames{
        static_cast<double>(round_up(geometry.kept.first, stride) - geometry.axis.padding_before()),
        static_cast<double>(stride)};
    time = geometry.global ? time.averaged() : time.resampled(geometry.frames(), frames);
    input.add_paths(signal_paths(settings, spacing));
    return input;
}

template <const StepDefinition& (*Definition)()>
CascadeWork scatter1d_work(const Settings& settings, const Shape& input) {
    SignalGeometry geometry = signal_geometry(Definition(), settings, input.back());
    return {std::move(geometry.cascade), {geometry.axis.padded}, geometry.output_level, geometry.global};
}

template <const StepDefinition& (*Definition)()>
StepDefinition definition_with(const std::vector<Parameter>& more) {
    std::vector<Parameter> parameters = scatter1d_parameters();
    parameters.insert(parameters.end(), more.begin(), more.end());
    return {.name = "scatter1d",
            .title = "Scattering",
            .help = "The 1-D wavelet scattering transform of signals, as in Kymatio's Scattering1D",
            .role = StepRole::Transform,
            .space_axes = 1,
            .parameters = std::move(parameters),
            .starting_settings = "J=8,Q=12",
            .output = scatter1d_output<Definition>,
            .flops = flops_of_cascade<scatter1d_work<Definition>>,
            .traits =
                [](const Settings& settings) {
                    return StepTraits{.global = settings.get<std::string>("average") == "global",
                                      .scatters_signals = true,
                                      .path_count = signal_path_count(settings)};
                },
            .paths = [](const Settings& settings, Index /*count*/) { return signal_paths(settings, 1); },
            .work = scatter1d_work<Definition>};
}

}  // namespace

const StepDefinition& scatter1d_step() {
    static const StepDefinition definition = definition_with<scatter1d_step>({});
    return definition;
}

const StepDefinition& scatter1d_block_step() {
    static const StepDefinition definition = definition_with<scatter1d_block_step>(
        {{.key = "kept", .kind = Parameter::Kind::AxisSizes, .maximum = longest_signal}});
    return definition;
}

Step step_for_block(const Step& scatter1d, const SignalBlock& block) {
    const StepDefinition& definition = scatter1d_block_step();
    return Step{&definition, Settings::parse(definition.parameters, scatter1d.settings.text())}.with(
        "kept", Sizes{block.kept.first, block.kept.count});
}

SignalGeometry signal_geometry(const StepDefinition& step, const Settings& settings, Index samples) {
    if (const Index count = signal_path_count(settings); count > most_paths) {
        throw Refusal(fmt::format("J, Q and Q2 make {} paths, and the most is {}", count, most_paths), "Q2");
    }
    const bool is_block = &step == &scatter1d_block_step();
    const ScatterAxis axis = is_block ? ScatterAxis{samples, samples} : padded_axis(settings, samples);
    const Sizes kept = is_block ? settings.get<Sizes>("kept") : Sizes{axis.padding_before(), samples};
    const Index coarsest = floor_log2(average_width(settings));
    const Index oversampling = settings.get<Index>("oversampling");
    const auto banks = signal_banks(settings);
    return {.banks = banks,
            .low_pass = signal_low_pass(settings),
            .cascade = {scales_of(banks), coarsest, oversampling},
            .output_level = std::max<Index>(coarsest - oversampling, 0),
            .axis = axis,
            .kept = {kept[0], kept[1]},
            .global = settings.get<std::string>("average") == "global",
            .averages_aliases = settings.get<std::string>("gain") == "kymatio"};
}

std::vector<std::vector<SignalFilter>> signal_banks(const Settings& settings) {
    std::vector<std::vector<SignalFilter>> banks;
    while (std::ssize(banks) < settings.get<Index>("order")) {
        banks.push_back(
            signal_wavelets(settings.get<Index>("J"), settings.get<Index>(banks.empty() ? "Q" : "Q2")));
    }
    return banks;
}

SignalFilter signal_low_pass(const Settings& settings) {
    return SignalFilter::averaging(average_width(settings));
}

}  // namespace scatterscope
