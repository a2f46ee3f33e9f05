#include "engine/pipeline/plan_cache.h"

#include <algorithm>

namespace scatterscope {
namespace {

/// Large tables seldom fit the holes that older ones left, and building them leaves more holes.
std::shared_ptr<const Plan> plan_of_link(const Outline::Link& link, int threads, const Job& job) {
    constexpr double large_bytes = 4e6;
    const bool large = link.table_bytes > large_bytes;
    if (large) {
        os::release_freed_memory();
    }
    std::shared_ptr<const Plan> plan = link.implementation->plan(link.planned(), threads, job);
    if (large) {
        os::release_freed_memory();
    }
    return plan;
}

}  // namespace

bool PlanCache::lacks(const Outline::Link& link) const {
    return std::ranges::none_of(newest_first_, [&](const Entry& entry) { return entry.serves(link); });
}

std::shared_ptr<const Plan> PlanCache::adapt(const Outline::Link& link) const {
    const PlanKey wanted = link.planned();
    for (const Entry& entry : newest_first_) {
        PlanKey reshaped = entry.link.planned();
        reshaped.input = wanted.input;
        if (entry.link.implementation == link.implementation && reshaped == wanted) {
            if (std::unique_ptr<Plan> plan = entry.plan->for_shape(wanted)) {
                return plan;
            }
        }
    }
    return nullptr;
}

std::unique_ptr<const Pipeline> PlanCache::pipeline(const Outline& outline, const Job& job,
                                                    double spare_bytes) {
    // Small plans cost a list entry and a search each, so they count for something too.
    constexpr double least_bytes = 1e6;
    newest_first_.remove_if([&](const Entry& entry) {
        const bool wanted =
            std::ranges::any_of(outline.links, [&](const auto& link) { return entry.serves(link); });
        spare_bytes -= wanted ? 0 : std::max(entry.link.table_bytes, least_bytes);
        // A network's plan also holds its activations, perhaps on a device.
        return !wanted && (spare_bytes < 0 || entry.link.key.definition->role == StepRole::Rival);
    });
    std::vector<std::shared_ptr<const Plan>> plans;
    for (const Outline::Link& link : outline.links) {
        const auto found =
            std::ranges::find_if(newest_first_, [&](const Entry& entry) { return entry.serves(link); });
        if (found != newest_first_.end()) {
            newest_first_.splice(newest_first_.begin(), newest_first_, found);
        } else if (std::shared_ptr<const Plan> adapted = adapt(link)) {
            newest_first_.push_front({link, std::move(adapted)});
        } else {
            const Job part = job.part(plans.size(), plans.size() + 1, outline.links.size());
            newest_first_.push_front({link, plan_of_link(link, outline.batch.threads, part)});
        }
        plans.push_back(newest_first_.front().plan);
    }
    return std::make_unique<Pipeline>(outline, std::move(plans));
}

}  // namespace scatterscope
