#include "engine/backends/cuda/stream_timer.h"

#include "engine/core/text.h"

namespace scatterscope::cuda {

void StreamTimer::begin_chunk() {
    stages_.clear();
    mark();
}

void StreamTimer::begin_step(const std::string& label, Pass pass) {
    step_ = label;
    pass_ = pass;
    step_has_parts_ = false;
    order = scale = StageKey::none;
}

void StreamTimer::end(Phase phase) {
    if (phase != Phase::Rest || !step_has_parts_) {
        end_stage({{.name = (phase == Phase::Rest ? step_ : name_of(phase, phase_names)) + suffix_of(pass_),
                    .order = order,
                    .scale = scale}});
    }
}

void StreamTimer::end_stage(const Stage& stage) {
    step_has_parts_ = true;
    stages_.emplace_back(stage).key.step = step_;
    mark();
}

void StreamTimer::collect(Recording& recording, Event origin) const {
    for (std::size_t index = 0; index < stages_.size(); ++index) {
        const double start_ms = session_.elapsed_ms(origin, events_[index]);
        recording.add("GPU kernels", stages_[index], start_ms,
                      start_ms + session_.elapsed_ms(events_[index], events_[index + 1]));
    }
}

void StreamTimer::mark() {
    if (events_.size() == stages_.size()) {
        events_.push_back(session_.make_event());
    }
    session_.record(events_[stages_.size()], stream_);
}

}  // namespace scatterscope::cuda
