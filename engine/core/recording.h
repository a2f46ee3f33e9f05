#pragma once

#include <algorithm>
#include <cmath>

#include "engine/core/stage.h"

namespace scatterscope {

/// What one instrumented call did. Its passes are added one after another.
struct Recording {
    /// Stages of one key add up.
    void add(const Stage& stage, double ms) {
        const auto found = std::ranges::find(stages, stage.key, &Stage::key);
        if (found == stages.end()) {
            stages.emplace_back(stage).ms = ms;
        } else {
            found->ms += ms;
            found->flops += stage.flops;
        }
    }

    /// Its place in the timeline's keys, where it is added if it is new.
    [[nodiscard]] Index number_of(const StageKey& key) {
        const Index number = std::ranges::find(timeline.keys, key) - timeline.keys.begin();
        if (number == std::ssize(timeline.keys)) {
            timeline.keys.push_back(key);
        }
        return number;
    }

    Timeline::Track& track(const std::string& name) {
        const auto found = std::ranges::find(timeline.tracks, name, &Timeline::Track::name);
        return found != timeline.tracks.end() ? *found : timeline.tracks.emplace_back(Timeline::Track{name});
    }

    /// Its times count from the start of this pass.
    void add_span(Timeline::Track& track, Index key, double start_ms, double end_ms) {
        if (std::ssize(track.spans) >= 2 * most_spans) {
            timeline.complete = false;
            return;
        }
        // Whole nanoseconds, as files hold them. A GPU's events are coarser, and neighbours must not overlap.
        const auto rounded = [this](double ms) { return std::round((timeline.ms + ms) * 1e6) / 1e6; };
        const double start = std::max(rounded(start_ms), track.spans.empty() ? 0 : track.spans.back().end_ms);
        track.spans.push_back({key, start, std::max(rounded(end_ms), start)});
    }

    /// Both a stage's time and its span.
    void add(const std::string& track_name, const Stage& stage, double start_ms, double end_ms) {
        add(stage, end_ms - start_ms);
        add_span(track(track_name), number_of(stage.key), start_ms, end_ms);
    }

    void end_pass(double ms) { timeline.ms += ms; }

    Index most_spans = 32'768;  ///< For each pass.
    std::vector<Stage> stages;
    Timeline timeline;
};

}  // namespace scatterscope
