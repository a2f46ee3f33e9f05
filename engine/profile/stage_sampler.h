#pragma once

#include "engine/core/recording.h"
#include "engine/profile/profile.h"

namespace scatterscope {

/// Gathers the instrumented calls of one run.
class StageSampler {
public:
    /// Only the timeline whose length is nearest to `typical_ms` is kept.
    void add(Recording recording, double typical_ms);

    [[nodiscard]] Index calls() const { return calls_; }
    [[nodiscard]] bool found_stages() const { return !stages_.empty(); }

    /// Gives the run its stages, its orders and its timeline.
    void finish(Run& run);

private:
    Index calls_ = 0;
    std::vector<Stage> stages_;
    Timeline timeline_;
};

}  // namespace scatterscope
