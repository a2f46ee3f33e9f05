#include "engine/backends/cpu/scatter/low_pass.h"

#include <algorithm>
#include <cmath>

#include "engine/steps/scatter/filters.h"

namespace scatterscope::cpu {
namespace {

Index band_of(const LowPassKernel& kernel, Index stride) {
    return std::min(std::ssize(kernel.taps), 2 * kernel.reach + 1 + (BandedLowPass::block - 1) * stride);
}

SpectralLowPass spectral_low_pass(const std::vector<double>& gains, Index stride, Index lanes) {
    const Index length = std::ssize(gains);
    SpectralLowPass spectral{StripFft(length, lanes), StripFft(length / stride, lanes), stride};
    for (Index k = 0; k < spectral.back.length(); ++k) {
        for (Index alias = k; alias < length; alias += spectral.back.length()) {
            spectral.rows.push_back(spectral.forward.output_rows[alias]);
            spectral.gains.push_back(static_cast<float>(gains[alias]));
        }
    }
    return spectral;
}

}  // namespace

BandedLowPass::BandedLowPass(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride,
                             RowOffset pitch)
    : blocks(ceil_div(axis.outputs, block)), band(band_of(kernel, stride)) {
    const Index length = std::ssize(kernel.taps);
    for (Index first = 0; first < axis.outputs; first += block) {
        const Index centre = (axis.cut + first) * stride;
        for (Index row = centre - kernel.reach; row < centre - kernel.reach + band; ++row) {
            rows.push_back(static_cast<RowOffset>(wrap(row, length) * pitch));
            for (Index output = 0; output < block; ++output) {
                const double weight = kernel.taps[wrap(centre + output * stride - row, length)];
                weights.push_back(std::abs(weight) < vanishing_weight ? 0.0F : static_cast<float>(weight));
            }
        }
    }
}

AxisLowPass::AxisLowPass(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level, Index lanes) {
    const LowPassKernel kernel(geometry, axis, level);
    const Index length = axis.length(level);
    const Index subsampled = axis.length(geometry.output_level());
    const Index stride = geometry.output_stride(level);

    const auto banded_cost =
        static_cast<double>(2 * round_up(axis.outputs, BandedLowPass::block) * band_of(kernel, stride));
    const double spectral_cost = static_cast<double>(length) * (StripFft::cost_per_row(length) + 4) +
                                 static_cast<double>(subsampled) * StripFft::cost_per_row(subsampled);
    if (banded_cost <= spectral_cost) {
        method = BandedLowPass(kernel, axis, stride, row_offset(1, lanes));
        output_rows = consecutive_rows(axis.outputs, lanes);
        return;
    }
    const auto& spectral = method.emplace<SpectralLowPass>(spectral_low_pass(kernel.gains, stride, lanes));
    for (Index output = 0; output < axis.outputs; ++output) {
        // A forward FFT read backwards is the inverse one.
        output_rows.push_back(spectral.back.output_rows[wrap(-(axis.cut + output), subsampled)]);
    }
}

}  // namespace scatterscope::cpu
