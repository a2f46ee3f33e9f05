#include "engine/steps/scatter/geometry.h"

#include <algorithm>

#include "engine/core/memory.h"
#include "engine/core/parallel.h"

namespace scatterscope {

Index ScatterAxis::source(Index position) const {
    const Index offset = position - padding_before();
    if (offset >= 0 && offset < inputs) {
        return offset;
    }
    if (border == Border::Zero) {
        return -1;
    }
    const Index period = 2 * (inputs - 1);
    const Index folded = wrap(offset, period);
    return folded < inputs ? folded : period - folded;
}

std::vector<Index> ScatterAxis::sources() const {
    std::vector<Index> all(padded);
    for (Index position = 0; position < padded; ++position) {
        all[position] = source(position);
    }
    return all;
}

Index ScatterGeometry::source(Index y, Index x) const {
    const Index row = rows.source(y);
    const Index column = columns.source(x);
    return row < 0 || column < 0 ? -1 : row * columns.inputs + column;
}

double ScatterGeometry::background_gain() const {
    const auto along = [this](const ScatterAxis& axis) {
        return low_pass_spectrum(bank().low_pass(), axis.padded).front();
    };
    return average == Average::Local ? along(rows) * along(columns) : 1;
}

Index ScatterGeometry::level_count() const {
    return std::ranges::max_element(cascade.layers, {}, &Layer::level)->level + 1;
}

Filterings::Filterings(const Cascade& cascade) : of_layer(1) {
    for (const Layer& layer : std::span(cascade.layers).subspan(1)) {
        const Filtering wanted{layer.scale, cascade.parent(layer).level, layer.level};
        of_layer.push_back(std::ranges::find(all, wanted) - all.begin());
        if (of_layer.back() == std::ssize(all)) {
            all.push_back(wanted);
        }
    }
}

void Filterings::for_each_wavelet(const ScatterGeometry& geometry, double reach, int threads, const Job& job,
                                  const Visit& visit) const {
    const FilterBank& bank = geometry.bank();
    std::vector<Buffer<double>> scratch(threads);
    std::vector<SpectrumGrid> spectra(threads, {geometry.rows.padded, geometry.columns.padded, {}});
    parallel_for(all.empty() ? 0 : bank.wavelet_count(), threads, job, [&](Index number, int worker) {
        SpectrumGrid& spectrum = spectra[worker];
        if (spectrum.values.empty()) {
            scratch[worker] = Buffer<double>(geometry.points(0));
            spectrum.values = scratch[worker].span();
        }
        const Wavelet wavelet = bank.wavelet(number);
        spectrum = wavelet_spectrum(bank.gabor(number), spectrum, job, reach);
        for (Index filtering = 0; filtering < std::ssize(all); ++filtering) {
            if (all[filtering].scale == wavelet.j) {
                job.check();
                visit(spectrum, filtering, wavelet.l);
            }
        }
    });
}

double Filterings::building_bytes(const ScatterGeometry& geometry, int threads) const {
    const Index builders = all.empty() ? 0 : std::min<Index>(threads, geometry.bank().wavelet_count());
    return static_cast<double>(builders) * static_cast<double>(geometry.points(0)) * sizeof(double);
}

}  // namespace scatterscope
