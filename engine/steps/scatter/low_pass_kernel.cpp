#include <algorithm>
#include <numeric>

#include "engine/core/fftw.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope {
namespace {

std::vector<double> cropped_gains(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level) {
    const std::vector<double> whole = low_pass_spectrum(geometry.bank().low_pass(), axis.padded);
    const Index length = axis.length(level);
    std::vector<double> gains(length);
    for (Index k = 0; k < length; ++k) {
        gains[k] = whole[uncropped_index(k, length, axis.padded)] / static_cast<double>(length);
    }
    return gains;
}

std::vector<double> kernel_of(const std::vector<double>& gains) {
    Buffer<std::complex<double>> values(std::ssize(gains));
    std::ranges::copy(gains, values.data());
    FftwPlan<double>(1, values.size(), FftDirection::Inverse).execute(values.data());
    std::vector<double> kernel(gains.size());
    std::ranges::transform(values.span(), kernel.begin(),
                           [](std::complex<double> value) { return value.real(); });
    return kernel;
}

Index reach_of(const std::vector<double>& kernel, double negligible_tail) {
    const double energy = std::inner_product(kernel.begin(), kernel.end(), kernel.begin(), 0.0);
    double dropped = 0;
    Index reach = std::ssize(kernel) / 2;
    for (; reach > 0; --reach) {
        dropped += 2 * kernel[reach] * kernel[reach];
        if (dropped > negligible_tail * negligible_tail * energy) {
            break;
        }
    }
    return reach;
}

}  // namespace

LowPassKernel::LowPassKernel(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level,
                             const Negligible& negligible) {
    if (geometry.average == Average::Local) {
        gains = cropped_gains(geometry, axis, level);
        taps = kernel_of(gains);
        reach = reach_of(taps, negligible.tail);
        return;
    }
    taps.resize(axis.length(level));
    reach = std::ssize(taps) / 2;
    const Index first = axis.first_inside(level);
    const Index end = axis.end_inside(level);
    for (Index sample = first; sample < end; ++sample) {
        taps[wrap(-sample, std::ssize(taps))] = 1 / static_cast<double>(end - first);
    }
}

}  // namespace scatterscope
