// A `scatter` step's filters and geometry, for users to look at and for the twin to follow.

#include "app/python/binding/binding.h"
#include "engine/pipeline/request.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope::python {
namespace {

using Span = std::array<Index, 2>;

/// J, and the spectra of φ and then of each ψ, on a grid of any size.
std::tuple<Index, NumpyArray> spectra_of(const std::string& scatter, Index rows, Index columns) {
    const FilterBank bank = parse_steps({scatter}).front().traits().cascade.bank;
    Tensor spectra({1 + bank.wavelet_count(), rows, columns}, DType::Float64);
    interruptibly([&](const std::atomic<bool>* stop) {
        const std::vector<double> across = low_pass_spectrum(bank.low_pass(), columns);
        auto next = spectra.values<double>().begin();
        for (const double gain : low_pass_spectrum(bank.low_pass(), rows)) {
            next = std::ranges::transform(across, next, [gain](double other) { return gain * other; }).out;
        }
        for (Index number = 0; number < bank.wavelet_count(); ++number, next += rows * columns) {
            wavelet_spectrum(bank.gabor(number), {rows, columns, {next, next + rows * columns}},
                             Job(stop, {}));
        }
    });
    return {bank.scales, array_of(std::move(spectra))};
}

/// The samples of a layer's signals that a global average takes or, of their maps, those that are kept.
Span kept_of(const ScatterGeometry& geometry, const ScatterAxis& axis, const Layer& layer) {
    return geometry.average == Average::Local
               ? Span{axis.cut, axis.cut + axis.outputs}
               : Span{axis.first_inside(layer.level), axis.end_inside(layer.level)};
}

/// The fields of `_twin.Cascade`.
nb::tuple cascade_of(const std::string& scatter, const Shape& plane) {
    const ScatterGeometry geometry = scatter_geometry(parse_steps({scatter}).front().settings, plane);
    nb::list layers;
    for (const Layer& layer : geometry.cascade.layers) {
        layers.append(nb::make_tuple(layer.parent, layer.scale, layer.level, layer.maps,
                                     kept_of(geometry, geometry.rows, layer),
                                     kept_of(geometry, geometry.columns, layer)));
    }
    return nb::make_tuple(
        geometry.rows.sources(), geometry.columns.sources(), layers,
        geometry.average == Average::Local ? std::optional(geometry.output_level) : std::nullopt);
}

}  // namespace

void bind_cascade(nb::module_& module) {
    module.def("spectra", spectra_of);
    module.def("cascade", cascade_of);
    module.def("is_whole_scatter", [](const std::string& step) {
        const StepTraits traits = parse_steps({step}).front().traits();
        return traits.scatters_images() && !traits.tiled;
    });
}

}  // namespace scatterscope::python
