#pragma once

#include <list>

#include "engine/pipeline/pipeline.h"

namespace scatterscope {

/// The plans of the latest request, and a few from before it. The cache serves one thread at a time.
class PlanCache {
public:
    [[nodiscard]] bool lacks(const Outline::Link& link) const;

    /// Makes the plans that it lacks. Before that it drops other plans, oldest first, until they take no more
    /// than `spare_bytes`.
    [[nodiscard]] std::unique_ptr<const Pipeline> pipeline(const Outline& outline, const Job& job,
                                                           double spare_bytes = 0);

private:
    struct Entry {
        Outline::Link link;
        std::shared_ptr<const Plan> plan;

        [[nodiscard]] bool serves(const Outline::Link& wanted) const {
            return link.implementation == wanted.implementation && link.planned() == wanted.planned();
        }
    };

    /// A plan on the tables of one that was made for another shape, or null.
    [[nodiscard]] std::shared_ptr<const Plan> adapt(const Outline::Link& link) const;

    std::list<Entry> newest_first_;
};

}  // namespace scatterscope
