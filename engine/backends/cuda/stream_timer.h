#pragma once

#include <string>
#include <vector>

#include "engine/backends/cuda/driver.h"
#include "engine/core/recording.h"
#include "engine/core/text.h"

namespace scatterscope::cuda {

/// Times the steps and phases of one chunk on a stream, with an event between each two. Only it makes events
/// while running.
class StreamTimer final : public StepTimer, public PhaseTimer {
public:
    StreamTimer(Session& session, Stream stream) : session_(session), stream_(stream) {}

    void begin_chunk() {
        stages_.clear();
        mark();
    }

    void begin_step(const std::string& label, Pass pass) override {
        step_ = label;
        pass_ = pass;
        step_has_parts_ = false;
        order = scale = StageKey::none;
    }

    void end(Phase phase) override {
        if (phase != Phase::Rest || !step_has_parts_) {
            end_stage(
                {{.name = (phase == Phase::Rest ? step_ : name_of(phase, phase_names)) + suffix_of(pass_),
                  .order = order,
                  .scale = scale}});
        }
    }

    void end_stage(const Stage& stage) override {
        step_has_parts_ = true;
        stages_.emplace_back(stage).key.step = step_;
        mark();
    }

    void end_step() override { end(Phase::Rest); }

    /// Once the device has finished the chunk. `origin` marks the start of the pass.
    void collect(Recording& recording, Event origin) const {
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            const double start_ms = session_.elapsed_ms(origin, events_[index]);
            recording.add("GPU kernels", stages_[index], start_ms,
                          start_ms + session_.elapsed_ms(events_[index], events_[index + 1]));
        }
    }

private:
    void mark() {
        if (events_.size() == stages_.size()) {
            events_.push_back(session_.make_event());
        }
        session_.record(events_[stages_.size()], stream_);
    }

    Session& session_;
    Stream stream_;
    std::vector<Event> events_;
    std::vector<Stage> stages_;  ///< Between each two events.
    std::string step_;
    Pass pass_ = Pass::Forward;
    bool step_has_parts_ = false;
};

}  // namespace scatterscope::cuda
