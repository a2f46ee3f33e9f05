#pragma once

// The item kernels between the FFTs of `scatter3d`. Those that need a place have the slices of all the
// volumes, rows and columns as their items. The rest have volumes and voxels.

#include "engine/backends/lane_sums.h"
#include "engine/steps/covariance/edge_jumps.h"
#include "engine/steps/volume/harmonic_filter.h"
#include "engine/steps/volume/volume_level.h"

namespace scatterscope {

template <class T>
SCATTERSCOPE_ANYWHERE T raised(T value, T power) {
    const T size = std::abs(value);
    if (power == 1 || power == 2) {
        return power == 1 ? size : size * size;
    }
    return 2 * power == 1 ? std::sqrt(size) : std::pow(size, power);
}

/// What the kernels see of a group of volumes, for one order. Spectra are divided by the number of voxels.
template <class T, class Wide>
struct VolumeArrays {
    using Complex = ComplexPair<Wide>;

    BlockAxes sides;
    Index stride;  ///< Between the volumes of each array of voxels below.
    const double* powers;
    Index power_count;
    Index smooth_border;

    PlaneLayout voxel_layout;
    const T* input;
    T* input_gradient;
    PlaneLayout entry_layout;
    T* entries;  ///< In a backward pass, their gradients.

    VolumeLevel* levels;
    Wide* slope_factors;  ///< [volume][power]
    Complex* spectra;     ///< Of what is filtered.
    Complex* gradients;   ///< Of those spectra.
    Complex* work;
    Wide* moduli;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index voxels() const {
        return sides.plane * sides.row * sides.column;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index place(Index volume, Index z, Index y, Index x) const {
        return volume * stride + (z * sides.row + y) * sides.column + x;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index place(Index slice, Index y, Index x) const {
        return place(slice / sides.plane, slice % sides.plane, y, x);
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index input_place(Index volume, Index z, Index y, Index x) const {
        return voxel_layout.at(volume, z * sides.row + y, x);
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE T& entry(Index volume, Index modulus, Index power) const {
        return entries[entry_layout.at(volume, 0, modulus * power_count + power)];
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide gain(const HarmonicFilter& filter, Index slice, Index y,
                                                  Index x) const {
        return filter.gain(angular_frequency<Wide>(slice % sides.plane, sides.plane),
                           angular_frequency<Wide>(y, sides.row), angular_frequency<Wide>(x, sides.column));
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide jump_gain(Index slice, Index y, Index x) const {
        const Wide sum = curvature(angular_frequency<Wide>(slice % sides.plane, sides.plane)) +
                         curvature(angular_frequency<Wide>(y, sides.row)) +
                         curvature(angular_frequency<Wide>(x, sides.column));
        return sum == 0 ? 0 : 1 / sum;
    }

    /// The gradient that a value has through the means of its powers, times the number of voxels.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide slope(Index volume, Wide value) const {
        Wide sum = 0;
        const bool is_zero = std::abs(value) < faintest_modulus<T> * faintest_modulus<T>;
        for (Index power = 0; !is_zero && power < power_count; ++power) {
            sum += slope_factors[volume * power_count + power] *
                   (raised(value, static_cast<Wide>(powers[power])) / value);
        }
        return sum;
    }
};

template <class T, class Wide = T>
struct VolumeLevels : VolumeArrays<T, Wide> {
    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int /*number*/, Index volume, const Add& add) const {
        const double origin = this->input[this->voxel_layout.at(volume, 0, 0)];
        add(this->voxels(), [&](Index voxel) {
            const double offset = this->input[this->voxel_layout.at(volume, 0, voxel)] - origin;
            return ComplexPair<double>{offset, offset * offset};
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int /*number*/, Index volume, ComplexPair<double> total) const {
        this->levels[volume] = VolumeLevel::of(this->input[this->voxel_layout.at(volume, 0, 0)], total.re,
                                               total.im, this->voxels());
    }
};

/// Leaves the jumps at its faces in `work`.
template <class T, class Wide = T>
struct LoadVolumes : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const auto [depth, rows, columns] = this->sides;
        const Index volume = slice / depth;
        const VolumeLevel level = this->levels[volume];
        const auto at = [&](Index z, Index row, Index column) {
            return static_cast<double>(this->input[this->input_place(volume, z, row, column)]);
        };
        const double value = at(slice % depth, y, x);
        const double share = 1 / (level.unit * static_cast<double>(this->voxels()));
        const Index place = this->place(slice, y, x);
        this->moduli[place] = static_cast<Wide>(value / level.unit);
        this->spectra[place] = {static_cast<Wide>((value - level.mean) * share), 0};
        this->work[place] = {
            static_cast<Wide>(face_jump(at, slice % depth, y, x, depth, rows, columns) * share), 0};
    }
};

/// Adds the jumps' spectrum, and gives the mean back.
template <class T, class Wide = T>
struct FinishVolumeSpectra : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const Index place = this->place(slice, y, x);
        if (slice % this->sides.plane + y + x == 0) {
            const VolumeLevel level = this->levels[slice / this->sides.plane];
            this->spectra[place] = {static_cast<Wide>(level.mean / level.unit), 0};
        } else if (this->smooth_border != 0) {
            this->spectra[place] += this->work[place] * this->jump_gain(slice, y, x);
        }
    }
};

template <class T, class Wide = T>
struct FilterVolumes : VolumeArrays<T, Wide> {
    HarmonicFilter filter;

    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const Index place = this->place(slice, y, x);
        this->work[place] = this->spectra[place] * this->gain(filter, slice, y, x);
    }
};

/// Sums over m from −ℓ, and takes the root at ℓ.
template <class T, class Wide = T>
struct AddVolumeSquares : VolumeArrays<T, Wide> {
    HarmonicFilter filter;

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index voxel) const {
        const Index place = volume * this->stride + voxel;
        const Wide sum =
            (filter.m == -filter.degree ? 0 : this->moduli[place]) + this->work[place].dot(this->work[place]);
        this->moduli[place] = filter.m == filter.degree ? std::sqrt(sum) : sum;
    }
};

template <class T, class Wide = T>
struct PowerMeans : VolumeArrays<T, Wide> {
    Index modulus;

    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int power, Index volume, const Add& add) const {
        const auto exponent = static_cast<Wide>(this->powers[power]);
        const Wide* const values = this->moduli + volume * this->stride;
        add(this->voxels(),
            [&](Index voxel) { return ComplexPair<Wide>{raised(values[voxel], exponent), 0}; });
    }

    SCATTERSCOPE_ANYWHERE void store(int power, Index volume, ComplexPair<double> total) const {
        this->entry(volume, modulus, power) = static_cast<T>(this->levels[volume].coefficient(
            total.re / static_cast<double>(this->voxels()), this->powers[power]));
    }
};

template <class T, class Wide = T>
struct LoadVolumeModuli : VolumeArrays<T, Wide> {
    const Wide* parents;

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index voxel) const {
        const Index place = volume * this->stride + voxel;
        this->spectra[place] = {parents[place] / static_cast<Wide>(this->voxels()), 0};
    }
};

template <class T, class Wide = T>
struct ClearVolumeGradients : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index voxel) const {
        this->gradients[volume * this->stride + voxel] = {};
    }
};

/// Its items are the volumes and the powers.
template <class T, class Wide = T>
struct SlopeFactors : VolumeArrays<T, Wide> {
    Index modulus;

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index power) const {
        this->slope_factors[volume * this->power_count + power] = static_cast<Wide>(
            this->levels[volume].slope_factor(this->entry(volume, modulus, power), this->powers[power]));
    }
};

/// Replaces each modulus by its gradient over itself, which takes a convolution to its own gradient.
template <class T, class Wide = T>
struct WeighVolumeModuli : VolumeArrays<T, Wide> {
    const ComplexPair<Wide>* from_children;  ///< In space, or null.

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index voxel) const {
        const Index place = volume * this->stride + voxel;
        const Wide modulus = this->moduli[place];
        const Wide gradient =
            this->slope(volume, modulus) + (from_children != nullptr ? from_children[place].re : 0);
        this->moduli[place] = modulus < faintest_modulus<Wide> ? 0 : gradient / modulus;
    }
};

template <class T, class Wide = T>
struct WeighConvolutions : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index volume, Index voxel) const {
        const Index place = volume * this->stride + voxel;
        this->work[place] = this->work[place] * this->moduli[place] * (1 / static_cast<Wide>(this->voxels()));
    }
};

template <class T, class Wide = T>
struct UnfilterVolumes : VolumeArrays<T, Wide> {
    HarmonicFilter filter;

    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const Index place = this->place(slice, y, x);
        this->gradients[place] += this->work[place] * this->gain(filter, slice, y, x);
    }
};

template <class T, class Wide = T>
struct JumpGradients : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const Index place = this->place(slice, y, x);
        this->work[place] = this->gradients[place] * this->jump_gain(slice, y, x);
    }
};

template <class T, class Wide = T>
struct WriteVoxelGradients : VolumeArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index slice, Index y, Index x) const {
        const auto [depth, rows, columns] = this->sides;
        const Index volume = slice / depth;
        const Index at = this->input_place(volume, slice % depth, y, x);
        double gradient = this->gradients[this->place(slice, y, x)].re +
                          this->slope(volume, static_cast<Wide>(this->input[at] / this->levels[volume].unit));
        if (this->smooth_border != 0) {
            gradient +=
                face_jump([&](Index z, Index row,
                              Index column) { return this->work[this->place(volume, z, row, column)].re; },
                          slice % depth, y, x, depth, rows, columns);
        }
        this->input_gradient[at] = static_cast<T>(gradient / static_cast<double>(this->voxels()));
    }
};

}  // namespace scatterscope
