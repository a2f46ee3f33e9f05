// A scattering step's filters and geometry, for users to look at and for the twin to follow.

#include "app/python/binding/binding.h"
#include "engine/pipeline/request.h"
#include "engine/steps/scatter/scatter_step.h"
#include "engine/steps/signal/scatter1d_step.h"
#include "engine/steps/volume/scatter3d_step.h"

namespace scatterscope::python {
namespace {

/// Its start and its end, along each axis.
using Spans = std::vector<std::array<Index, 2>>;

Step step_of(const std::string& text) {
    return parse_steps({text}).front();
}

/// φ alone, and then the wavelets of both orders, which Kymatio holds whatever its `max_order`.
std::vector<std::vector<SignalFilter>> all_signal_filters(const Step& step) {
    std::vector banks = signal_banks(step.with("order", Index{2}).settings);
    banks.insert(banks.begin(), {signal_low_pass(step.settings)});
    return banks;
}

nb::list describe_signal_filters(const Step& step) {
    nb::list banks;
    for (const std::vector<SignalFilter>& bank : all_signal_filters(step)) {
        nb::list filters;
        for (const SignalFilter& filter : bank) {
            nb::dict described;
            described["xi"] = filter.xi;
            described["sigma"] = filter.sigma;
            described["j"] = filter.xi > 0
                                 ? filter.scale()
                                 : std::ilogb(std::round(SignalFilter::averaging(1).sigma / filter.sigma));
            filters.append(described);
        }
        banks.append(filters);
    }
    return banks;
}

/// Kymatio's keys of φ alone, and then of each bank's wavelets. Images have one bank for all orders.
nb::list describe_filters(const std::string& text) {
    const Step step = step_of(text);
    if (step.traits().scatters_signals) {
        return describe_signal_filters(step);
    }
    const FilterBank bank = step.traits().cascade.bank;
    using Keys = std::map<std::string, Index>;
    std::vector<std::vector<Keys>> banks{{Keys{{"j", bank.scales}}}, {}};
    for (Index number = 0; number < bank.wavelet_count(); ++number) {
        banks.back().push_back({{"j", bank.wavelet(number).j}, {"theta", bank.wavelet(number).l}});
    }
    return nb::list(nb::cast(banks));
}

Tensor image_spectra(const FilterBank& bank, Index rows, Index columns, const Job& job) {
    Tensor spectra({1 + bank.wavelet_count(), rows, columns}, DType::Float64);
    const std::vector<double> across = low_pass_spectrum(bank.low_pass(), columns);
    auto next = spectra.values<double>().begin();
    for (const double gain : low_pass_spectrum(bank.low_pass(), rows)) {
        next = std::ranges::transform(across, next, [gain](double other) { return gain * other; }).out;
    }
    for (Index number = 0; number < bank.wavelet_count(); ++number, next += rows * columns) {
        wavelet_spectrum(bank.gabor(number), {rows, columns, {next, next + rows * columns}}, job);
    }
    return spectra;
}

Tensor signal_spectra(const Step& step, Index length, const Job& job) {
    constexpr double lost_in_rounding = 1e-17;
    std::vector<SignalFilter> filters;
    std::ranges::copy(all_signal_filters(step) | std::views::join, std::back_inserter(filters));
    Tensor spectra({std::ssize(filters), length}, DType::Float64);
    std::ranges::fill(spectra.values<double>(), 0.0);
    for (Index number = 0; number < std::ssize(filters); ++number) {
        job.check();
        const Band band = filters[number].band(length, lost_in_rounding);
        for (Index bin = band.first; const double gain : band.gains) {
            spectra.values<double>()[number * length + wrap(bin++, length)] += gain;
        }
    }
    return spectra;
}

/// Those of the filters that `describe_filters` lists, on a grid of any size.
NumpyArray spectra_of(const std::string& text, const Shape& grid) {
    const Step step = step_of(text);
    Tensor spectra;
    interruptibly([&](const std::atomic<bool>* stop) {
        const Job job(stop, {});
        spectra = step.traits().scatters_signals
                      ? signal_spectra(step, grid.at(0), job)
                      : image_spectra(step.traits().cascade.bank, grid.at(0), grid.at(1), job);
    });
    return array_of(std::move(spectra));
}

/// Those of one scale and degree, for each m.
NumpyArray harmonic_spectra(const std::string& text, const Shape& sides, Index j, Index degree) {
    const HarmonicLayout layout(step_of(text).settings);
    Tensor spectra({2 * degree + 1, sides.at(0), sides.at(1), sides.at(2)}, DType::Float64);
    interruptibly([&](const std::atomic<bool>* stop) {
        for (Index row = 0; row < leading_count(spectra.shape(), 1); ++row) {
            Job(stop, {}).check();
            const HarmonicFilter filter = layout.filter(j, degree, row / sides[1] / sides[0] - degree);
            for (Index x = 0; x < sides[2]; ++x) {
                spectra.values<double>()[row * sides[2] + x] =
                    filter.gain(angular_frequency<double>(row / sides[1] % sides[0], sides[0]),
                                angular_frequency<double>(row % sides[1], sides[1]),
                                angular_frequency<double>(x, sides[2]));
            }
        }
    });
    return array_of(std::move(spectra));
}

/// The fields of `_twin.Cascade`. `kept` gives the samples that are kept of a layer's output.
template <class Kept>
nb::tuple describe(const std::vector<Shape>& sources, const Cascade& cascade,
                   std::optional<Index> output_level, const Kept& kept) {
    nb::list layers;
    for (const Layer& layer : cascade.layers) {
        layers.append(nb::make_tuple(layer.parent, layer.order, layer.level,
                                     std::array{layer.wavelets.first, layer.wavelets.end()}, layer.maps,
                                     kept(layer), !layer.children.empty()));
    }
    return nb::make_tuple(sources, layers, output_level);
}

nb::tuple image_cascade(const Step& step, const Shape& plane) {
    const ScatterGeometry geometry = scatter_geometry(step.settings, plane);
    const bool local = geometry.average == Average::Local;
    return describe({geometry.rows.sources(), geometry.columns.sources()}, geometry.cascade,
                    local ? std::optional(geometry.output_level) : std::nullopt, [&](const Layer& layer) {
                        Spans spans;
                        for (const ScatterAxis& axis : {geometry.rows, geometry.columns}) {
                            spans.push_back(local ? std::array{axis.cut, axis.cut + axis.outputs}
                                                  : std::array{axis.first_inside(layer.level),
                                                               axis.end_inside(layer.level)});
                        }
                        return spans;
                    });
}

/// Without an average, only its wavelet limits how far a signal is subsampled.
Cascade unaveraged_cascade(const SignalGeometry& geometry, Index oversampling) {
    std::vector<Shape> scales;
    for (const std::vector<SignalFilter>& bank : geometry.banks) {
        std::ranges::transform(bank, std::back_inserter(scales.emplace_back()), &SignalFilter::scale);
    }
    return {scales, std::numeric_limits<Index>::max(), oversampling};
}

nb::tuple signal_cascade(const Step& step, Index samples, bool averaged) {
    const SignalGeometry geometry = signal_geometry(scatter1d_step(), step.settings, samples);
    const std::optional output_level =
        averaged && !geometry.global ? std::optional(geometry.output_level) : std::nullopt;
    return describe(
        {geometry.axis.sources()},
        averaged ? geometry.cascade : unaveraged_cascade(geometry, step.settings.get<Index>("oversampling")),
        output_level, [&](const Layer& layer) {
            const Interval kept = subsampled(geometry.kept, output_level.value_or(layer.level));
            return Spans{{kept.first, kept.end()}};
        });
}

}  // namespace

void bind_cascade(nb::module_& module) {
    module.def("filters", describe_filters);
    module.def("spectra", spectra_of);
    module.def("cascade", [](const std::string& text, const Shape& plane, bool averaged) {
        const Step step = step_of(text);
        Shape input{1, 1};
        input.insert(input.end(), plane.begin(), plane.end());
        trace({step}, input);  // It refuses a plane that has other axes than the step's.
        return step.traits().scatters_signals ? signal_cascade(step, plane.back(), averaged)
                                              : image_cascade(step, plane);
    });
    module.def("padded_length", [](const std::string& text, Index samples) {
        return signal_geometry(scatter1d_step(), step_of(text).settings, samples).axis.padded;
    });
    module.def("averages_aliases", [](const std::string& text) {
        return step_of(text).settings.get<std::string>("gain") == "kymatio";
    });
    module.def("is_whole_scatter", [](const std::string& text) {
        const StepTraits traits = step_of(text).traits();
        return traits.scatters() && !traits.tiled;
    });
    module.def("space_axes", [](const Texts& steps) { return transformed_axes(parse_steps(steps)); });
    module.def("harmonic_layout", [](const std::string& text) {
        const HarmonicLayout layout(step_of(text).settings);
        return nb::make_tuple(layout.scales, layout.degrees, layout.powers, layout.order,
                              layout.smooth_border);
    });
    module.def("harmonic_spectra", harmonic_spectra);
}

}  // namespace scatterscope::python
