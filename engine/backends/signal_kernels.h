#pragma once

// The item kernels of scattering in 1-D. An item is a point of one of the signals of an input's plane. All
// but the modulus is linear, so the backward pass is each stage's adjoint in reverse. nvcc reads this too.

#include <cmath>

#include "engine/backends/item_kernel.h"
#include "engine/steps/scatter/background.h"

namespace scatterscope {

/// Complex signals of one layer, `count` for each plane. A gradient is ∂/∂re + i·∂/∂im.
template <class Wide>
struct SignalLines {
    Wide* values;
    Index count;
    Index length;
    Index stride;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide* at(Index plane, Index signal, Index point) const {
        return values + 2 * ((plane * count + signal) * stride + point);
    }

    SCATTERSCOPE_ANYWHERE void set(Index plane, Index signal, Index point, Wide re, Wide im = 0) const {
        at(plane, signal, point)[0] = re;
        at(plane, signal, point)[1] = im;
    }
};

/// The planes of the caller's array from `first_plane` on. `channels` is 1 unless they come last.
template <class T>
struct SignalArray {
    T* values;
    Index size;
    Index channels;
    Index first_plane;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE T& at(Index plane, Index index) const {
        plane += first_plane;
        return values[(plane / channels * size + index) * channels + plane % channels];
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE T background(Index plane) const {
        return background_of(&at(plane, 0), size, channels);
    }
};

/// Pads the input, less its background. Given a `gradient`, it takes that of the padded signal back instead.
template <class T, class Wide>
struct PadSignals {
    SignalArray<const T> input;
    SignalLines<Wide> padded;
    Index mirrors;  ///< 0 where the border is zero.
    T* gradient;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index /*signal*/, Index point) const {
        const Index before = (padded.length - input.size) / 2;
        const Index last = input.size - 1;
        if (gradient != nullptr) {
            const auto image = [&](Index position, bool is_own) {
                const bool inside = position >= 0 && position < padded.length;
                return mirrors != 0 && inside && !is_own ? *padded.at(plane, 0, position) : 0;
            };
            SignalArray<T>{gradient, input.size, input.channels, input.first_plane}.at(plane, point) =
                static_cast<T>(*padded.at(plane, 0, before + point) + image(before - point, point == 0) +
                               image(before + 2 * last - point, point == last));
            return;
        }
        const Index offset = point < before ? before - point : point - before;
        const bool is_zero = mirrors == 0 && (point < before || offset > last);
        const Wide value = is_zero ? 0 : input.at(plane, offset > last ? 2 * last - offset : offset);
        padded.set(plane, 0, point, value - input.background(plane));
    }
};

/// Where a `Band` lies in a table of gains.
struct StoredBand {
    Index first;
    Index count;
    Index offset;
};

/// Filters spectra and subsamples them, which is to add up aliases. Signal s of a layer is made from signal
/// s / `each` of its parent, by band s % `each`. The adjoint adds to the parents.
template <class Wide>
struct FilterSignals {
    SignalLines<Wide> parents;
    Index first_parent;
    SignalLines<Wide> children;
    Index first_child;
    const StoredBand* bands;
    Index each;
    const Wide* gains;
    Index adjoint;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index signal, Index bin) const {
        const SignalLines<Wide>& target = adjoint != 0 ? parents : children;
        const SignalLines<Wide>& source = adjoint != 0 ? children : parents;
        const Index first = adjoint != 0 ? (first_parent + signal) * each : first_child + signal;
        Wide re = 0;
        Wide im = 0;
        for (Index child = first; child < first + (adjoint != 0 ? each : 1); ++child) {
            if (child < first_child || child >= first_child + children.count) {
                continue;
            }
            const StoredBand band = bands[child % each];
            const Index line = adjoint != 0 ? child - first_child : child / each - first_parent;
            // Lengths are powers of two.
            for (Index at = (bin - band.first) & (target.length - 1); at < band.count; at += target.length) {
                const Wide* const value = source.at(plane, line, (band.first + at) & (source.length - 1));
                re += gains[band.offset + at] * value[0];
                im += gains[band.offset + at] * value[1];
            }
        }
        const Wide scale = 1 / static_cast<Wide>(parents.length);
        const Wide* const own = target.at(plane, signal, bin);
        target.set(plane, signal, bin, scale * re + (adjoint != 0 ? own[0] : 0),
                   scale * im + (adjoint != 0 ? own[1] : 0));
    }
};

/// Writes the moduli of `values` to `result`, or takes the real gradients there back through the modulus.
template <class Wide>
struct SignalModulus {
    SignalLines<Wide> values;
    SignalLines<Wide> result;
    Index adjoint;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index signal, Index point) const {
        const Wide re = values.at(plane, signal, point)[0];
        const Wide im = values.at(plane, signal, point)[1];
        const Wide modulus = std::hypot(re, im);
        if (adjoint == 0 || modulus == 0) {
            result.set(plane, signal, point, modulus);
            return;
        }
        const Wide gradient = *result.at(plane, signal, point);
        result.set(plane, signal, point, re / modulus * gradient, im / modulus * gradient);
    }
};

/// Point p of `sums` takes every point of a stretch of `terms` that is p along it, modulo the sums' length.
template <class Wide>
struct SumSignals {
    SignalLines<Wide> terms;
    Index first;
    Index count;
    SignalLines<Wide> sums;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index signal, Index point) const {
        Wide sum = 0;
        for (Index at = point; at < count; at += sums.length) {
            sum += *terms.at(plane, signal, first + at);
        }
        sums.set(plane, signal, point, sum);
    }
};

/// Where the outputs of some signals come from: `frames` frames, each the sum of `summed` points from `first`
/// on, times `gain`.
struct SignalFrames {
    const Index* maps;
    Index first;
    Index frames;
    Index summed;
    double gain;
};

/// The points are already summed. Order 0 gets the background of its `input`, which is otherwise null.
template <class T, class Wide>
struct StoreFrames {
    SignalLines<Wide> lines;
    SignalFrames kept;
    SignalArray<const T> input;
    SignalArray<T> output;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index signal, Index frame) const {
        output.at(plane, kept.maps[signal] * kept.frames + frame) =
            static_cast<T>(static_cast<Wide>(kept.gain) * *lines.at(plane, signal, kept.first + frame) +
                           (input.values != nullptr ? input.background(plane) : 0));
    }
};

/// Sets each point to the gradient of its frame, or adds that. Without gradients, it clears the lines.
template <class T, class Wide>
struct LoadFrames {
    SignalLines<Wide> lines;
    SignalFrames kept;
    SignalArray<const T> gradients;
    Index adds;

    SCATTERSCOPE_ANYWHERE void operator()(Index plane, Index signal, Index point) const {
        Wide value = adds != 0 ? *lines.at(plane, signal, point) : 0;
        if (const Index at = point - kept.first; at >= 0 && at < kept.frames * kept.summed) {
            value += static_cast<Wide>(kept.gain) *
                     gradients.at(plane, kept.maps[signal] * kept.frames + at / kept.summed);
        }
        lines.set(plane, signal, point, value);
    }
};

}  // namespace scatterscope
