#pragma once

#include "engine/core/stage.h"

namespace scatterscope {

/// What one instrumented call did. Its passes are added one after another.
struct Recording {
    /// Stages of one key add up.
    void add(const Stage& stage, double ms);

    /// Its place in the timeline's keys, where it is added if it is new.
    [[nodiscard]] Index number_of(const StageKey& key);
    Timeline::Track& track(const std::string& name);

    /// Its times count from the start of this pass.
    void add_span(Timeline::Track& track, Index key, double start_ms, double end_ms);

    /// Both a stage's time and its span.
    void add(const std::string& track_name, const Stage& stage, double start_ms, double end_ms);

    void end_pass(double ms) { timeline.ms += ms; }

    Index most_spans = 32'768;  ///< For each pass.
    std::vector<Stage> stages;
    Timeline timeline;
};

}  // namespace scatterscope
