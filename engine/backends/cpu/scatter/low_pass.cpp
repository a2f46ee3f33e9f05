#include "engine/backends/cpu/scatter/low_pass.h"

#include <algorithm>
#include <cmath>

#include "engine/backends/cpu/fft/factorisation.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// An even kernel, as φ is and the box of a global mean is not, takes two rows at a step.
Index forward_steps(const LowPassKernel& kernel, Index stride) {
    const Index length = std::ssize(kernel.taps);
    const Index span = (BandedLowPass::block - 1) * stride;
    return kernel.gains.empty() ? length : std::min(kernel.reach + span / 2, (length - span % 2) / 2) + 1;
}

Index adjoint_band_of(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride) {
    return std::min(axis.outputs, (2 * kernel.reach + BandedLowPass::block - 1) / stride + 1);
}

Real tap_at(const LowPassKernel& kernel, Index offset) {
    const double weight = kernel.taps[wrap(offset, std::ssize(kernel.taps))];
    return std::abs(weight) < negligible.weight ? Real{0} : static_cast<Real>(weight);
}

LowPassMethod spectral_forward(const std::vector<double>& gains, const ScatterAxis& axis, Index stride,
                               Index lanes) {
    const Index length = std::ssize(gains);
    const Index subsampled = length / stride;
    SpectralLowPass spectral{StripFft(length, lanes), StripFft(subsampled, lanes), stride};
    for (Index k = 0; k < subsampled; ++k) {
        for (Index alias = k; alias < length; alias += subsampled) {
            spectral.rows.push_back(spectral.forward.output_rows[alias]);
            spectral.gains.push_back(static_cast<Real>(gains[alias]));
        }
    }
    std::vector<RowOffset> output_rows(axis.outputs);
    for (Index output = 0; output < axis.outputs; ++output) {
        // A forward FFT read backwards is the inverse one.
        output_rows[output] = spectral.back.output_rows[wrap(-(axis.cut + output), subsampled)];
    }
    return {std::move(spectral), std::move(output_rows)};
}

LowPassMethod spectral_adjoint(const std::vector<double>& gains, const ScatterAxis& axis, Index stride,
                               Index lanes) {
    const Index length = std::ssize(gains);
    SpectralLowPass spectral{StripFft(length / stride, lanes), StripFft(length, lanes), 1};
    std::vector<RowOffset> output_rows(length);
    for (Index k = 0; k < length; ++k) {
        spectral.rows.push_back(spectral.forward.output_rows[wrap(-k, length / stride)]);
        spectral.gains.push_back(static_cast<Real>(gains[k]));
        output_rows[wrap(k + axis.cut * stride, length)] = spectral.back.output_rows[k];
    }
    return {std::move(spectral), std::move(output_rows)};
}

}  // namespace

BandedLowPass BandedLowPass::forward(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride,
                                     RowOffset pitch) {
    const Index length = std::ssize(kernel.taps);
    BandedLowPass matrix{ceil_div(axis.outputs, block), forward_steps(kernel, stride), !kernel.gains.empty()};
    for (Index first = 0; first < axis.outputs; first += block) {
        const Index start = (axis.cut + first) * stride;
        const Index end = start + (block - 1) * stride;
        for (Index step = 0; step < matrix.steps; ++step) {
            const Index row = wrap((start + end) / 2 - step, length);
            const Index opposite = wrap(start + end - row, length);
            std::array<Real, block> taps{};
            for (Index output = 0; output < block; ++output) {
                taps[output] = tap_at(kernel, start + output * stride - row);
            }
            matrix.rows.push_back(static_cast<RowOffset>(row * pitch));
            if (matrix.folded) {
                matrix.rows.push_back(static_cast<RowOffset>(opposite * pitch));
                const Real share = row == opposite ? 0.25 : 0.5;
                taps = {share * (taps[0] + taps[3]), share * (taps[1] + taps[2]), share * (taps[1] - taps[2]),
                        share * (taps[0] - taps[3])};
            }
            matrix.weights.insert(matrix.weights.end(), taps.begin(), taps.end());
        }
    }
    return matrix;
}

BandedLowPass BandedLowPass::adjoint(const LowPassKernel& kernel, const ScatterAxis& axis, Index stride,
                                     RowOffset pitch) {
    const Index length = std::ssize(kernel.taps);
    BandedLowPass matrix{ceil_div(length, block), adjoint_band_of(kernel, axis, stride)};
    for (Index first = 0; first < length; first += block) {
        // The band starts at the first sample within reach, or at the next kept one if that was cut.
        const Index nearest = wrap(-floor_div(kernel.reach - first, stride) - axis.cut, length / stride);
        for (Index step = 0; step < matrix.steps; ++step) {
            const Index sample = ((nearest < axis.outputs ? nearest : 0) + step) % axis.outputs;
            matrix.rows.push_back(static_cast<RowOffset>(sample * pitch));
            for (Index row = first; row < first + block; ++row) {
                matrix.weights.push_back(tap_at(kernel, (axis.cut + sample) * stride - row));
            }
        }
    }
    return matrix;
}

Index LowPassMethod::scratch_rows() const {
    const auto* const spectral = std::get_if<SpectralLowPass>(&tables);
    return spectral != nullptr ? std::max(spectral->forward.scratch_rows, spectral->back.scratch_rows) : 0;
}

AxisLowPass::AxisLowPass(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level, Index lanes) {
    const LowPassKernel kernel(geometry, axis, level, negligible);
    const Index length = axis.length(level);
    const Index subsampled = axis.length(geometry.output_level);
    const Index stride = geometry.output_stride(level);
    const RowOffset pitch = row_offset(1, lanes);

    const double spectral_cost = static_cast<double>(length) * (Factorisation::cheapest(length).cost + 4) +
                                 static_cast<double>(subsampled) * Factorisation::cheapest(subsampled).cost;
    const auto banded_is_cheaper = [&](Index outputs, Index steps) {
        return geometry.average != Average::Local ||
               static_cast<double>(2 * round_up(outputs, BandedLowPass::block) * steps) <= spectral_cost;
    };
    forward = banded_is_cheaper(axis.outputs, forward_steps(kernel, stride))
                  ? LowPassMethod{BandedLowPass::forward(kernel, axis, stride, pitch),
                                  consecutive_rows(axis.outputs, lanes)}
                  : spectral_forward(kernel.gains, axis, stride, lanes);
    adjoint = banded_is_cheaper(length, adjoint_band_of(kernel, axis, stride))
                  ? LowPassMethod{BandedLowPass::adjoint(kernel, axis, stride, pitch),
                                  consecutive_rows(length, lanes)}
                  : spectral_adjoint(kernel.gains, axis, stride, lanes);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
