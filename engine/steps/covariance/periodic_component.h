#pragma once

#include <numbers>
#include <vector>

#include "engine/core/fftw.h"
#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope {

/// The depth, the rows and the columns of one channel of a batch. Those that it lacks are 1.
inline Shape channel_sides(const Shape& batch) {
    Shape sides(batch.begin() + 2, batch.end());
    sides.insert(sides.begin(), 3 - sides.size(), 1);
    return sides;
}

/// A spectrum becomes that of the periodic component when it gains that of the edge jumps times these.
inline std::vector<double> edge_gains(const Shape& sides) {
    std::vector<double> sums{0};
    for (const Index length : sides) {
        std::vector<double> longer(sums.size() * length);
        for (Index k = 0; k < length; ++k) {
            const double own = curvature(2 * std::numbers::pi * fraction_done(k, length));
            for (Index at = 0; at < std::ssize(sums); ++at) {
                longer[at * length + k] = sums[at] + own;
            }
        }
        sums = std::move(longer);
    }
    std::ranges::transform(sums, sums.begin(), [](double sum) { return sum == 0 ? 0 : 1 / sum; });
    return sums;
}

/// Of each channel of a batch, in float64.
inline Tensor periodic_component(const Tensor& batch, const Job& job) {
    const Shape sides = channel_sides(batch.shape());
    const FftwPlan<double> forward(sides, FftDirection::Forward);
    const FftwPlan<double> inverse(sides, FftDirection::Inverse);
    const std::vector<double> gains = edge_gains(sides);
    Buffer<std::complex<double>> jumps(element_count(sides));
    Tensor result = batch.converted(DType::Float64);
    for (Index first = 0; first < result.size(); first += jumps.size()) {
        job.check();
        const std::span<double> values = result.values<double>().subspan(first, jumps.size());
        const auto value = [&](Index z, Index y, Index x) {
            return values[(z * sides[1] + y) * sides[2] + x];
        };
        for (Index at = 0; at < jumps.size(); ++at) {
            const Index row = at / sides[2];
            jumps[at] =
                face_jump(value, row / sides[1], row % sides[1], at % sides[2], sides[0], sides[1], sides[2]);
        }
        forward.execute(jumps.data());
        for (Index k = 0; k < jumps.size(); ++k) {
            jumps[k] *= gains[k] / static_cast<double>(jumps.size());
        }
        inverse.execute(jumps.data());
        for (Index at = 0; at < jumps.size(); ++at) {
            values[at] += jumps[at].real();
        }
    }
    return result;
}

}  // namespace scatterscope
