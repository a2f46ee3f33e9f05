// Which requests can honour a mask, and by which steps.

#include <fmt/format.h>

#include "engine/pipeline/request.h"

namespace scatterscope {
namespace {

/// The position of the transform, if it makes maps of an image whose holes were filled.
std::optional<Index> filled_maps(const Request& request) {
    const Index position = position_of(StepRole::Transform, request.steps);
    const bool local = position < std::ssize(request.steps) && !request.steps[position].traits().global;
    return request.masked && local ? std::optional(position) : std::nullopt;
}

[[noreturn]] void refuse_means_of_holes(const Request& request, Index position, std::string_view advice) {
    Remedy remedy = remedy_in_transform(request.steps, "average", "global");
    remedy.purpose = fmt::format(" for the masked means, or {}", advice);
    throw StepRefusal(Refusal("it cannot honour a mask, since means would take in the filled holes", remedy),
                      request.steps[position], position);
}

bool is_followed_by_means(const Request& request, Index position) {
    return position + 1 < std::ssize(request.steps) && request.steps[position + 1].traits().global;
}

}  // namespace

/// Maps that are shrunk a little still show where the holes are. Beyond that they are statistics of regions.
std::vector<Step> honouring_mask(const Request& request, const std::vector<Signature>& signatures) {
    constexpr Index most_shrinking = 4;
    const std::optional<Index> position = filled_maps(request);
    if (!position || is_followed_by_means(request, *position)) {
        return for_means(request).steps;
    }
    const Shape maps = signatures[*position + 1].lengths(Axis::Role::Space);
    const Shape left = signatures.back().lengths(Axis::Role::Space);
    if (element_count(left) == 1 || left[0] * most_shrinking < maps[0] ||
        left[1] * most_shrinking < maps[1]) {
        refuse_means_of_holes(request, std::ssize(request.steps) - 1, "keep larger maps");
    }
    return request.steps;
}

Request for_means(Request request) {
    if (const std::optional<Index> position = filled_maps(request)) {
        if (*position + 1 < std::ssize(request.steps) && !is_followed_by_means(request, *position)) {
            refuse_means_of_holes(request, *position + 1, "leave this step out, or keep whole maps");
        }
        request.steps[*position].settings.set("average", "global");
    }
    return request;
}

void require_maskable(const Request& request) {
    for (Index position = 0; request.masked && position < std::ssize(request.steps); ++position) {
        if (const Step& step = request.steps[position]; step.definition->masks == MaskPolicy::Refuses) {
            throw StepRefusal(
                Refusal(step.traits().scatters() ? "it cannot honour a mask, which is for images"
                                                 : "it cannot honour a mask; leave the mask out"),
                step, position);
        }
    }
}

}  // namespace scatterscope
