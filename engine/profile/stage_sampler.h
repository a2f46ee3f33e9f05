#pragma once

#include <algorithm>
#include <cmath>

#include "engine/core/recording.h"
#include "engine/profile/profile.h"

namespace scatterscope {

/// Gathers the instrumented calls of one run.
class StageSampler {
public:
    /// Only the timeline whose length is nearest to `typical_ms` is kept.
    void add(Recording recording, double typical_ms) {
        for (const Stage& stage : recording.stages) {
            const auto found = std::ranges::find(stages_, stage.key, &Stage::key);
            std::vector<double>& samples =
                (found != stages_.end() ? *found : stages_.emplace_back(stage)).samples_ms;
            samples.resize(calls_);
            samples.push_back(std::round(stage.ms * 1e6) / 1e6);
        }
        if (calls_++ == 0 ||
            std::abs(recording.timeline.ms - typical_ms) < std::abs(timeline_.ms - typical_ms)) {
            timeline_ = std::move(recording.timeline);
        }
    }

    [[nodiscard]] Index calls() const { return calls_; }
    [[nodiscard]] bool found_stages() const { return !stages_.empty(); }

    /// Gives the run its stages, its orders and its timeline.
    void finish(Run& run) {
        for (const bool work : {true, false}) {
            for (Stage& stage : stages_) {
                if (stage.key.is_work() == work) {
                    stage.samples_ms.resize(calls_);
                    stage.ms = Statistics(stage.samples_ms).median;
                    run.stages.push_back(stage);
                }
            }
        }
        for (const Stage& stage : run.stages) {
            if (stage.key.order != StageKey::none) {
                run.order_ms.resize(std::max<Index>(std::ssize(run.order_ms), stage.key.order + 1));
                run.order_ms[stage.key.order] += stage.ms;
            }
        }
        run.timeline = std::move(timeline_);
    }

private:
    Index calls_ = 0;
    std::vector<Stage> stages_;
    Timeline timeline_;
};

}  // namespace scatterscope
