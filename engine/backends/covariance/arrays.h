#pragma once

#include "engine/backends/item_kernel.h"
#include "engine/steps/covariance/moments.h"
#include "engine/steps/scatter/mask_flags.h"

namespace scatterscope {

/// What the item kernels of a covariance see of a group of images. Spectra are divided by the number of
/// points, so that sums over frequencies are means over pixels.
template <class T, class Wide>
struct CovarianceArrays {
    using Complex = ComplexPair<Wide>;

    /// A complex grid for each image and each of some signals. Any run of signals is one batch of FFTs.
    struct Grids {
        Complex* values;
        Index images;
        Index stride;

        [[nodiscard]] SCATTERSCOPE_ANYWHERE Complex* of(Index signal, Index image) const {
            return values + (signal * images + image) * stride;
        }
    };

    MomentTables tables;
    Index points;
    const Wide* gains;       ///< [wavelet][point]
    const Wide* edge_gains;  ///< Null for a periodic border.

    PlaneLayout pixels;
    const T* input;
    const T* flags;  ///< Null without a mask.
    T* input_gradient;
    PlaneLayout entry_layout;
    T* entries;  ///< In a backward pass, their gradients.

    Grids spectra;
    Grids jumps;       ///< At each field's edges, and in the end their gradients.
    Grids transforms;  ///< What each modulus is of.
    Grids filtered;    ///< With a mask: the moduli through one wavelet.
    Grids gradients;   ///< Of the spectra.
    Grids filtered_gradients;
    ComplexPair<double>* moment_values;
    Spread* spreads;
    double* counts;  ///< With a mask: for each image, its valid pixels, and then those usable at each scale.
    Complex* moment_gradients;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Moments moments(Index image) const {
        return {tables, moment_values + image * tables.moment_count(), spreads + image * tables.fields};
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Complex* gradients_of_moments(Index image) const {
        return moment_gradients + image * tables.moment_count();
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index place(Index field, Index image, Index pixel) const {
        return pixels.at(image * tables.fields + field, 0, pixel);
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE T& entry(Index image, Index number) const {
        return entries[entry_layout.at(image, 0, number)];
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide gain(Index wavelet, Index k) const {
        return gains[wavelet * points + k];
    }

    /// A scale of −1 asks whether it is valid.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE bool usable(Index image, Index scale, Index pixel) const {
        return flags == nullptr || usable_for(flags[place(0, image, pixel)], scale);
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index count_place(Index image, Index scale) const {
        return image * (tables.wavelets / tables.angles + 1) + scale + 1;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double count(Index image, Index scale) const {
        return flags == nullptr ? static_cast<double>(points) : counts[count_place(image, scale)];
    }

    /// A pixel's share in the means of a scale.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide weight(Index image, Index scale, Index pixel) const {
        return usable(image, scale, pixel) ? 1 / static_cast<Wide>(count(image, scale)) : 0;
    }
};

}  // namespace scatterscope
