#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/errors.h"
#include "engine/core/memory.h"
#include "engine/core/parallel.h"
#include "engine/pipeline/catalogue.h"
#include "engine/steps/scatter/tiling.h"

namespace scatterscope {

/// What to compute, and on what. The window and the command line both build one.
struct Request {
    std::vector<Step> steps;
    std::string backend = "cpu";
    int threads = available_threads();
    DType dtype = DType::Float32;
    double memory_limit = default_memory_limit();
    Layout layout = Layout::ChannelsFirst;  ///< In memory, while computing.
    bool indices = false;                   ///< Keep the last max pool's.
    bool backward = false;
    int device = 0;
    bool masked = false;  ///< Whether a value that is not finite, or is 0 in a call's mask, is missing.

    /// For an image that is too large to hold: the input is only that of these tiles, and so is the result.
    std::optional<Tiling> tiles;

    /// Whether it can be computed so, part by part: it is the forward pass of one step that asks for tiles.
    [[nodiscard]] bool comes_in_parts() const {
        return steps.size() == 1 && steps.front().traits().tiled && !backward && !masked && !indices;
    }

    /// Whether it begins by scattering signals, forward, which can be done a block at a time.
    [[nodiscard]] bool streams_signals() const {
        return !steps.empty() && steps.front().traits().scatters_signals && !backward && !masked && !indices;
    }

    /// The same with only steps `first` up to `end`.
    [[nodiscard]] Request part(Index first, Index end) const {
        Request request = *this;
        request.steps = {steps.begin() + first, steps.begin() + std::min<Index>(end, std::ssize(steps))};
        return request;
    }

    /// Refuses if the back end is unavailable, or lacks the type or the device.
    void require_backend() const;

    bool operator==(const Request&) const = default;
};

/// The request with its scattering made global if it is masked, since only those means honour a mask. Refuses
/// steps after scattering, which would then have no maps, unless they take the same means.
Request for_means(Request request);

/// Refuses a masked request that has a step which cannot honour a mask.
void require_maskable(const Request& request);

/// The steps that compute a masked request, given its signatures. Refuses means that would take in filled
/// holes.
std::vector<Step> honouring_mask(const Request& request, const std::vector<Signature>& signatures);

/// A value for a key of the steps' transform, which there must be.
Remedy remedy_in_transform(const std::vector<Step>& steps, const std::string& key, const std::string& value);

/// Refuses a rival, which gives no maps. One that gives results, as a network does, passes if those will do.
void require_maps(const std::vector<Step>& steps, bool results_will_do = false);

/// A refusal that knows which step of a pipeline it is about.
class StepRefusal : public Refusal {
public:
    StepRefusal(const Refusal& cause, const Step& step, Index position)
        : Refusal(cause.after(step.definition->name + ": ")), position_(position), reason_(cause) {}

    [[nodiscard]] Index position() const { return position_; }

    /// Without the step's name.
    [[nodiscard]] const Refusal& reason() const { return reason_; }

private:
    Index position_;
    Refusal reason_;
};

/// The input's signature and then each step's, found without computing anything. Throws `StepRefusal`.
std::vector<Signature> trace(const std::vector<Step>& steps, Signature input);

}  // namespace scatterscope
