#include "engine/analysis/filter_responses.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "engine/core/fftw.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope {

LittlewoodPaley::LittlewoodPaley(const FilterBank& bank, const Job& job) {
    const Index side = std::clamp<Index>(power_of_two(bank.scales + 3), 64, 512);
    std::vector<double> squares(side * side);
    std::vector<double> spectrum(side * side);
    for (Index wavelet = 0; wavelet < bank.wavelet_count(); ++wavelet) {
        job.check();
        wavelet_spectrum(bank.gabor(wavelet), {side, side, spectrum}, job);
        std::ranges::transform(squares, spectrum, squares.begin(),
                               [](double total, double gain) { return total + gain * gain; });
    }
    const std::vector<double> low_pass = low_pass_spectrum(bank.low_pass(), side);
    sum = Tensor({1, 1, side, side});
    lower = std::numeric_limits<double>::infinity();
    auto next = sum.values<float>().begin();
    for (Index u = -side / 2; u < side / 2; ++u) {
        for (Index v = -side / 2; v < side / 2; ++v) {
            const double gain = low_pass[wrap(u, side)] * low_pass[wrap(v, side)];
            const double value = gain * gain + (squares[wrap(u, side) * side + wrap(v, side)] +
                                                squares[wrap(-u, side) * side + wrap(-v, side)]) /
                                                   2;
            *next++ = static_cast<float>(value);
            upper = std::max(upper, value);
            lower =
                std::hypot(u, v) <= bank.xi / 2 * static_cast<double>(side) ? std::min(lower, value) : lower;
        }
    }
}

Tensor path_modulus(std::span<const float> plane, const ScatterGeometry& geometry, const Path& path,
                    const Job& job) {
    const ScatterAxis& rows = geometry.rows;
    const ScatterAxis& columns = geometry.columns;
    const float background = path.order() > 0 ? geometry.background(plane.data()) : 0;
    Buffer<std::complex<float>> signal(geometry.points(0));
    for (Index at = 0; at < signal.size(); ++at) {
        const Index source = geometry.source(at / columns.padded, at % columns.padded);
        signal[at] = source < 0 ? 0 : plane[source] - background;
    }
    const FftwPlan<float> forward(rows.padded, columns.padded, FftDirection::Forward);
    const FftwPlan<float> inverse(rows.padded, columns.padded, FftDirection::Inverse);
    Buffer<double> gains(signal.size());
    for (const Wavelet& wavelet : path.wavelets) {
        wavelet_spectrum(geometry.bank().gabor(wavelet.j, wavelet.l),
                         {rows.padded, columns.padded, gains.span()}, job);
        forward.execute(signal.data());
        for (Index at = 0; at < signal.size(); ++at) {
            signal[at] *= static_cast<float>(gains[at] / static_cast<double>(signal.size()));
        }
        job.check();
        inverse.execute(signal.data());
        for (std::complex<float>& value : signal.span()) {
            value = std::abs(value);
        }
    }
    Tensor modulus({1, 1, rows.inputs, columns.inputs});
    const std::span<float> values = modulus.values<float>();
    for (Index at = 0; at < modulus.size(); ++at) {
        values[at] = signal[(at / columns.inputs + rows.padding_before()) * columns.padded +
                            at % columns.inputs + columns.padding_before()]
                         .real();
    }
    return modulus;
}

}  // namespace scatterscope
