#pragma once

#include <set>

#include "engine/pipeline/request.h"
#include "engine/synthesis/channel_basis.h"
#include "engine/synthesis/noise_check.h"
#include "engine/synthesis/noise_model.h"

namespace scatterscope {

/// Paths that a synthesis ignores: those of these orders, and those with a wavelet of these scales.
struct Omission {
    [[nodiscard]] bool covers(const Path& path) const;

    std::set<Index> orders;
    std::set<Index> scales;

    bool operator==(const Omission&) const = default;
};

/// By default, an image is made from nothing but noise.
struct SynthesisOptions {
    [[nodiscard]] bool repairs() const { return fill_gaps || noise; }

    Omission omission;
    bool fill_gaps = false;
    std::optional<NoiseModel> noise;  ///< To be removed.
};

enum class SynthesisKind : std::uint8_t { Reconstruction, Texture, Filled, Denoised };

/// In the order of the enumerators.
inline constexpr std::array synthesis_kind_names{"reconstruction", "texture", "filled", "denoised"};

/// Refuses steps that cannot be matched, before any input is read. `size` is empty unless one was asked for.
void require_synthesizable(const Request& request, const Shape& size, const SynthesisOptions& options = {});

/// Refuses images that have no missing pixel.
void require_gaps(const Tensor& images);

/// Of an input after any first `resize`, which only sets the size at which a synthesis works.
Signature sized_signature(const Request& whole, const Signature& input);

/// What a synthesis aims at: the mean output of a pipeline over some images. One that repairs an image has
/// only that one.
struct SynthesisTarget {
    /// Refuses inputs that are constant, or whose outputs differ in shape.
    SynthesisTarget(const Request& whole, const std::vector<Tensor>& inputs, SynthesisOptions chosen,
                    const Job& job);

    /// Some of the images that stand for the noise, at the size of the data.
    [[nodiscard]] Tensor draw_noise(std::uint32_t seed, Interval numbers, const Job& job) const;

    /// Takes the distance back to the data's units.
    [[nodiscard]] double loss_unit() const {
        return kind != SynthesisKind::Reconstruction || !keeps_units(request.steps)
                   ? 1
                   : moments.deviation() * moments.deviation();
    }

    SynthesisOptions options;
    SynthesisKind kind;
    bool periodic;                  ///< Whether the steps take the originals as periodic.
    bool takes_any_value;           ///< False if a step such as `log` comes before the transform.
    Request sizing;                 ///< Any first `resize`.
    std::vector<Tensor> originals;  ///< After that, with any holes filled.
    Tensor given;                   ///< The image to repair, with NaN in its holes,
    Tensor data;                    ///< and the same at the size of the originals.
    NoiseCheck noise_check;

    /// The pipeline sees these components. Only a texture of several channels has others than its channels.
    ChannelBasis basis;
    std::vector<Tensor> components;  ///< Of the originals, with any holes filled.
    ChannelMoments moments;          ///< Of the components, and for a repair only outside the holes.
    Request request;                 ///< For the image that is being made.

    /// Differences of local maps are divided by the deviation, so that no square leaves float32's range.
    Distance distance;
};

}  // namespace scatterscope
