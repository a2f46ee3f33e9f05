#pragma once

#include <string>
#include <vector>

#include "engine/backends/cuda/driver.h"
#include "engine/core/recording.h"

namespace scatterscope::cuda {

/// Times the steps and phases of one chunk on a stream, with an event between each two. Only it makes events
/// while running.
class StreamTimer final : public StepTimer, public PhaseTimer {
public:
    StreamTimer(Session& session, Stream stream) : session_(session), stream_(stream) {}

    void begin_chunk();
    void begin_step(const std::string& label, Pass pass) override;
    void end(Phase phase) override;
    void end_stage(const Stage& stage) override;
    void end_step() override { end(Phase::Rest); }

    /// Once the device has finished the chunk. `origin` marks the start of the pass.
    void collect(Recording& recording, Event origin) const;

private:
    void mark();

    Session& session_;
    Stream stream_;
    std::vector<Event> events_;
    std::vector<Stage> stages_;  ///< Between each two events.
    std::string step_;
    Pass pass_ = Pass::Forward;
    bool step_has_parts_ = false;
};

}  // namespace scatterscope::cuda
