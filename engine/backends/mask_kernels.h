#pragma once

// The item kernels of masks. Each runs over a group of planes.

#include <cmath>

#include "engine/backends/item_kernel.h"

namespace scatterscope {

/// A complex grid for each plane of a group, on which it is blurred.
template <class T>
struct BlurGrids {
    T* values;
    Index columns;
    Index stride;

    /// The imaginary part follows it.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T* at(Index plane, Index y, Index x) const {
        return values + 2 * (plane * stride + y * columns + x);
    }
};

/// Writes 1 where a value is not finite or its mask is 0, and 0 elsewhere. Its plane is a run of `channels`
/// planes that share their holes.
template <class T>
struct FindHoles {
    const T* values;
    const unsigned char* mask;  ///< May be null.
    T* missing;
    PlaneLayout layout;
    Index channels;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index y, Index x) const {
        bool valid = true;
        for (Index channel = 0; channel < channels; ++channel) {
            const Index at = layout.at(plane * channels + channel, y, x);
            valid = valid && std::isfinite(values[at]) && (mask == nullptr || mask[at] != 0);
        }
        for (Index channel = 0; channel < channels; ++channel) {
            missing[layout.at(plane * channels + channel, y, x)] = valid ? 0 : 1;
        }
    }
};

template <class T>
struct ApplyGains {
    BlurGrids<T> grids;
    const T* down;
    const T* across;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index y, Index x) const {
        T* const cell = grids.at(plane, y, x);
        cell[0] *= down[y] * across[x];
        cell[1] *= down[y] * across[x];
    }
};

/// Of the valid pixels of a row or a plane.
struct ValidPixels {
    double sum = 0;
    double count = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;

    SCATTERSCOPE_ANYWHERE void add(const ValidPixels& more) {
        *this = {sum + more.sum, count + more.count, more.least < least ? more.least : least,
                 more.most > most ? more.most : most};
    }
};

/// First an item for each row adds up its pixels. Then one for each plane adds up its rows, and leaves their
/// mean as the sum of the first.
template <class T, class Wide = T>
struct SumPlanes {
    PlaneLayout layout;
    const T* values;  ///< Null in the second stage.
    const T* missing;
    const Wide* estimate;  ///< If not null, all of this is summed in place of the valid values.
    ValidPixels* rows;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index y, Index /*column*/) const {
        ValidPixels total;
        ValidPixels* const own = rows + plane * layout.rows;
        if (values == nullptr) {
            for (Index row = 0; row < layout.rows; ++row) {
                total.add(own[row]);
            }
            total.sum /= total.count > 0 ? total.count : 1;
        }
        for (Index x = 0; values != nullptr && x < layout.columns; ++x) {
            const Index at = layout.at(plane, y, x);
            if (missing[at] == 0) {
                total.add({estimate == nullptr ? values[at] : 0.0, 1, values[at], values[at]});
            }
            total.sum += estimate != nullptr ? estimate[(plane * layout.rows + y) * layout.columns + x] : 0;
        }
        own[y] = total;
    }
};

/// One stretch of filling, between two blurs: it takes in the last one's result, and writes what the next is
/// of. The estimate e starts as the valid mean, and gains G∗(v·(x − e)) / (G∗v + 0.01) for each Gaussian G,
/// where v is 1 on valid pixels. The two blurs share an FFT, so e counts from the mean, in units of the valid
/// range.
template <class T, class Wide = T>
struct FillStage {
    // NOLINTNEXTLINE(performance-enum-size): a kernel's argument has no padding.
    enum class Kind : Index { Start, Correct, Finish, StartAdjoint, Weigh, Move, FinishAdjoint };

    struct Pixel {
        Index at;
        Wide* cell;
        Wide blurred;
        Wide weight;
        Wide& estimate;
        const ValidPixels& total;
    };

    Kind kind;
    PlaneLayout layout;
    BlurGrids<Wide> grids;
    const T* values;  ///< Or the gradient of the filled ones.
    const T* missing;
    T* result;
    Wide* estimates;  ///< Or their gradients.
    const ValidPixels* totals;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index y, Index x) const {
        Wide* const cell = grids.at(plane, y, x);
        const bool follows_blur = kind != Kind::Start && kind != Kind::StartAdjoint;
        const Wide blurred = follows_blur ? cell[0] : 0;
        // The constant keeps a correction small where hardly any valid pixel is near.
        const Wide weight = (follows_blur ? cell[1] : 0) + Wide(0.01);
        cell[0] = cell[1] = 0;
        if (y >= layout.rows || x >= layout.columns) {
            return;
        }
        const Pixel pixel{layout.at(plane, y, x),
                          cell,
                          blurred,
                          weight,
                          estimates[(plane * layout.rows + y) * layout.columns + x],
                          totals[plane * layout.rows]};
        kind <= Kind::Finish ? forward(pixel) : adjoint(pixel);
    }

    SCATTERSCOPE_ANYWHERE void forward(const Pixel& pixel) const {
        const auto& [at, cell, blurred, weight, estimate, total] = pixel;
        const double range = total.most > total.least ? total.most - total.least : 1;
        estimate = kind == Kind::Start ? 0 : estimate + blurred / weight;
        if (kind == Kind::Finish) {
            const double filled = total.sum + (total.most > total.least ? estimate * range : 0);
            result[at] = missing[at] == 0 ? values[at] : static_cast<T>(filled);
        } else if (missing[at] == 0) {
            cell[0] = static_cast<Wide>((values[at] - total.sum) / range) - estimate;
            cell[1] = 1;
        }
    }

    SCATTERSCOPE_ANYWHERE void adjoint(const Pixel& pixel) const {
        const auto& [at, cell, blurred, weight, estimate, total] = pixel;
        const bool valid = missing[at] == 0;
        if (kind == Kind::Weigh) {
            cell[0] = estimate / weight;
        } else if (kind == Kind::FinishAdjoint) {
            result[at] += valid ? static_cast<T>(total.sum) : 0;
        } else {
            const bool starts = kind == Kind::StartAdjoint;
            const Wide moved = starts ? values[at] : blurred;
            const Wide so_far = starts ? 0 : result[at];
            result[at] = valid ? static_cast<T>(so_far + moved) : 0;
            estimate = (starts ? moved : estimate) - (valid ? moved : 0);
            cell[1] = valid ? 1 : 0;
        }
    }
};

/// Finds the flags of `usable_for`. Order 0 may use a pixel that is less than half missing. A scale may if
/// under 5% of its wavelet's envelope there lies on holes, or on their reflections.
template <class T, class Wide = T>
struct FlagStage {
    PlaneLayout layout;
    BlurGrids<Wide> grids;
    const T* missing;
    T* flags;
    const int* source_rows;  ///< For each padded row; −1 stands for zero.
    const int* source_columns;
    Index top;  ///< Of the image on the padded grid.
    Index left;
    Index scale;  ///< Of the last blur, or −1 before the first.

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index y, Index x) const {
        Wide* const cell = grids.at(plane, y, x);
        if (y >= top && y < top + layout.rows && x >= left && x < left + layout.columns) {
            const Index at = layout.at(plane, y - top, x - left);
            const bool usable = scale < 0 ? missing[at] < T(0.5) : cell[0] < Wide(0.05);
            flags[at] = (scale < 0 ? 0 : flags[at]) + static_cast<T>(usable ? 1U << (scale + 1) : 0);
        }
        const bool zero = source_rows[y] < 0 || source_columns[x] < 0;
        const T share = zero ? 0 : missing[layout.at(plane, source_rows[y], source_columns[x])];
        cell[0] = std::fmin(std::fmax(share, T(0)), T(1));
        cell[1] = 0;
    }
};

}  // namespace scatterscope
