#pragma once

// The solid harmonic wavelets of Eickenberg and co-authors (2017), as real functions of frequency. nvcc reads
// this too.

#include <cmath>

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// Of an axis's bin `k`, in radians a voxel. The Nyquist frequency counts as −π.
template <class T>
SCATTERSCOPE_ANYWHERE T angular_frequency(Index k, Index length) {
    return static_cast<T>(6.283185307179586) * static_cast<T>(2 * k < length ? k : k - length) /
           static_cast<T>(length);
}

/// A Gaussian times a harmonic polynomial. A modulus sums over m, and that sum is the same in any orthonormal
/// basis, so these are the real harmonics: cosines of the azimuth for m ≥ 0, and sines for m < 0.
struct HarmonicFilter {
    double width;  ///< sigma · 2^j, in voxels.
    int degree;    ///< ℓ
    int m;
    double factor;  ///< Of the polynomial whose value at m = ℓ is Re (x + iy)^ℓ.

    /// At a frequency in radians a voxel, whose first part is along the polar axis.
    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T gain(T polar, T y, T x) const {
        const T scale = static_cast<T>(width);
        const T square = (polar * polar + y * y + x * x) * scale * scale;
        if (square > 200) {
            return 0;  // The polynomial could overflow where the Gaussian has long vanished.
        }
        const int turns = m < 0 ? -m : m;
        T before = 0;
        T legendre = 1;
        for (int l = turns + 1; l <= degree; ++l) {
            const T next = (static_cast<T>(2 * l - 1) * polar * scale * legendre -
                            static_cast<T>(l + turns - 1) * square * before) /
                           static_cast<T>(l - turns);
            before = legendre;
            legendre = next;
        }
        return static_cast<T>(factor) * std::exp(-square / 2) * legendre * azimuthal(y * scale, x * scale);
    }

    /// The real part of (x + iy)^m or, for m < 0, the imaginary part of (x + iy)^−m.
    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T azimuthal(T y, T x) const {
        T re = 1;
        T im = 0;
        for (int left = m < 0 ? -m : m; left > 0; --left) {
            const T turned = re * x - im * y;
            im = re * y + im * x;
            re = turned;
        }
        return m < 0 ? im : re;
    }
};

}  // namespace scatterscope
