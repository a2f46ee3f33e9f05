#pragma once

#include <span>
#include <vector>

#include "engine/core/tensor.h"
#include "engine/steps/scatter/geometry.h"
#include "engine/steps/scatter/paths.h"

namespace scatterscope {

/// Of `count` maps from `first` on. A map is a plane, unless it has a `map_size`, as the frames of a signal
/// do.
std::vector<double> spatial_means(const Tensor& maps, Index first, Index count, Index map_size = 0);

/// The share of a plane's energy that each order of its maps holds. They need not add up to 1.
std::vector<double> energy_by_order(std::span<const float> plane, std::span<const float> maps,
                                    const ScatterGeometry& geometry);

/// Cheng and Ménard's summaries (2021), which do not change when an image is turned. 0/0 is NaN.
struct IsotropicSummary {
    /// `means` has one spatial mean for each path. An image that varies by no more than the rounding of
    /// `dtype`, as a resized constant does, is taken as constant.
    IsotropicSummary(std::span<const double> means, const PathOrder& paths, DType dtype = DType::Float32);

    struct ScalePair {
        Index j1;
        Index j2;
        double s21;  ///< Sparsity: the second order over the first.
        double s22;  ///< Straightness: parallel over perpendicular second wavelets. NaN for odd L.
    };

    std::vector<double> s1;  ///< Strength, by scale.
    std::vector<ScalePair> pairs;
};

/// Where a path lies on the scattering disk (Bruna and Mallat, 2013), and again on its opposite side. The
/// disk is the frequency plane, with radius 1, so a wedge lies across the edges that it answers to.
struct DiskCell {
    Index path;
    double inner;
    double outer;
    double first_degrees;  ///< Anticlockwise on screen, from the right.
    double span_degrees;

    /// `y` points up.
    [[nodiscard]] bool contains(double x, double y) const;
};

/// Of the paths of order 1 or of order 2.
std::vector<DiskCell> disk_cells(const PathOrder& paths, Index order);

}  // namespace scatterscope
