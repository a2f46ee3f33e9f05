#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "engine/core/fftw.h"
#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope {

/// A plane's spectrum becomes that of its periodic component when it gains that of its edge jumps times
/// these.
inline std::vector<double> edge_gains(Index rows, Index columns) {
    const auto curvatures = [](Index length) {
        std::vector<double> all(length);
        for (Index k = 0; k < length; ++k) {
            all[k] = curvature(2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length));
        }
        return all;
    };
    const std::vector<double> across = curvatures(columns);
    std::vector<double> gains;
    gains.reserve(rows * columns);
    for (const double of_row : curvatures(rows)) {
        for (const double of_column : across) {
            gains.push_back(gains.empty() ? 0 : 1 / (of_row + of_column));
        }
    }
    return gains;
}

/// Of each plane, in float64.
inline Tensor periodic_component(const Tensor& images, const Job& job) {
    const Index rows = images.rows();
    const Index columns = images.columns();
    const FftwPlan<double> forward(rows, columns, FftDirection::Forward);
    const FftwPlan<double> inverse(rows, columns, FftDirection::Inverse);
    const std::vector<double> gains = edge_gains(rows, columns);
    Buffer<std::complex<double>> jumps(rows * columns);
    Tensor result = images.converted(DType::Float64);
    for (Index number = 0; number < result.plane_count(); ++number) {
        job.check();
        const std::span<double> plane = result.values<double>().subspan(number * jumps.size(), jumps.size());
        for (Index at = 0; at < jumps.size(); ++at) {
            jumps[at] = edge_jump([&](Index pixel) { return plane[pixel]; }, at, rows, columns);
        }
        forward.execute(jumps.data());
        for (Index k = 0; k < jumps.size(); ++k) {
            jumps[k] *= gains[k] / static_cast<double>(jumps.size());
        }
        inverse.execute(jumps.data());
        for (Index at = 0; at < jumps.size(); ++at) {
            plane[at] += jumps[at].real();
        }
    }
    return result;
}

}  // namespace scatterscope
