#pragma once

#include <functional>

#include "engine/core/recording.h"
#include "engine/core/thread_timer.h"

namespace scatterscope {

/// Times the steps of a call on this thread and on the helpers that `parallel_for` brings in. It keeps its
/// buffers from call to call.
class TeamTimer final : public StepTimer {
public:
    explicit TeamTimer(int threads) : members_(threads) {}

    /// Adds `call` as one pass. A stage's time is averaged over the threads.
    void record(Recording& recording, const std::function<void()>& call);

    void begin_step(const std::string& label, Pass pass) override;
    void end_stage(const Stage& stage) override;
    void end_step() override;

    /// The team that is timing this thread, or null.
    static TeamTimer* current();

    [[nodiscard]] std::int32_t section() const { return static_cast<std::int32_t>(sections_.size()) - 1; }

    // The owner offers work, each thread that comes joins, and in the end the owner gathers `size` threads.
    void offer();
    [[nodiscard]] ThreadTimer& join(int worker);
    void gather(int size);

private:
    /// A step, or one of the stages that a step names itself. Those run on a library's threads, which we
    /// cannot see, so the calling thread stands for them all.
    struct Section {
        Stage stage;
        Pass pass;
        bool has_layers = false;

        [[nodiscard]] bool is_named() const { return !stage.key.name.empty(); }
    };

    [[nodiscard]] Stage stage_at(const ThreadTimer::Place& place) const;
    void add_stages(Recording& recording, double wall_ms, double tick_ms);
    void add_spans(Recording& recording, Ticks start, double tick_ms);

    std::vector<ThreadTimer> members_;
    std::vector<Section> sections_;
    Ticks offered_ = 0;
};

}  // namespace scatterscope
