#pragma once

#include <QRectF>
#include <memory>

#include "engine/pipeline/executor.h"
#include "engine/render/colour_map.h"
#include "engine/steps/scatter/geometry.h"
#include "ui/document/image_library.h"

namespace scatterscope::ui {

/// What is in view of an image.
struct Focus {
    Index batch_index = 0;
    Index channel = 0;
    QRectF visible;  ///< In the input's pixels. Null stands for all of them.
};

/// A result with the image that it came from. It never changes.
struct Outcome {
    /// Computes it, so it belongs on a worker.
    Outcome(const std::shared_ptr<const LoadedImage>& source, const Request& request, Executor& executor,
            const Job& job);

    /// The maps of only the channel in view and, where the request allows, of only the tiles in view. They
    /// are to look at until the rest is ready. Null if they would not be much quicker.
    static std::shared_ptr<const Outcome> excerpt(const std::shared_ptr<const LoadedImage>& source,
                                                  Request request, Focus focus, Executor& executor,
                                                  const Job& job);

    [[nodiscard]] InputKind kind() const { return image->kind(); }
    [[nodiscard]] bool is_signal() const { return image->signature.is_signal(); }
    /// The samples of one map, or the frames of one path.
    [[nodiscard]] Index map_size() const {
        return result.signature.map_size()[0] * result.signature.map_size()[1];
    }
    /// The number of steps if there is no transform.
    [[nodiscard]] Index transform_position() const {
        return position_of(StepRole::Transform, result.request.steps);
    }

    /// Empty without scattering.
    [[nodiscard]] PathOrder paths() const;

    /// Only with scattering, and as if its average were local.
    [[nodiscard]] ScatterGeometry geometry_for(const Tensor& plane) const;

    /// What the scattering step saw of one plane of the input, as [1,1,H,W]. It is computed again, on the
    /// CPU.
    [[nodiscard]] Tensor scattered_plane(Index batch_index, Index channel, const Job& job) const;

    /// One channel of one image of the input, as [1,1,H,W] or [1,1,D,H,W].
    [[nodiscard]] Tensor input_channel(Index batch_index, Index channel) const;

    [[nodiscard]] const Signature& scattered_signature() const { return signatures[transform_position()]; }

    std::shared_ptr<const LoadedImage> image;
    Result result;
    std::vector<Signature> signatures;  ///< The input's, and then each step's.
    std::vector<ValueRange> ranges;     ///< Of each map of the result.
    Envelope envelope;                  ///< Of the result, if it is of a signal.
    std::optional<Focus> focus;         ///< Of an excerpt, whose result is a batch of one channel.

private:
    Outcome(std::shared_ptr<const LoadedImage> source, Result computed, const Job& job);
};

/// A copy of one channel of one page, as a batch of one.
Tensor channel_of(const Tensor& values, Index batch_index, Index channel);

/// Steps `first` up to `end` of a request, on the cpu back end, for the views.
Tensor compute_part(const Request& request, Index first, Index end, const TensorView& input, const Job& job);

}  // namespace scatterscope::ui
