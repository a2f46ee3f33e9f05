#pragma once

#include "engine/profile/measure.h"
#include "engine/profile/prepared_case.h"
#include "engine/profile/stage_sampler.h"

namespace scatterscope {

/// One run while it is being measured. If anything fails, the run is skipped with the reason.
class RunSampler {
public:
    RunSampler(const BenchmarkCase& timed, Run run, const Sampling& sampling, Index most_spans)
        : case_(timed), sampling_(sampling), blank_(run), run_(std::move(run)), most_spans_(most_spans) {}

    /// Whether it may time a second plan, on fewer threads, and so needs its memory twice.
    [[nodiscard]] static bool may_try_fewer_threads(const BenchmarkCase& timed, double bytes);

    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] bool done() const { return progress() >= 1; }
    [[nodiscard]] double progress() const {
        return run_.timed() ? sampling_.progress(std::ssize(run_.samples_ms), spent_ms_) : 1;
    }

    /// The set-up, the first call and the warm-up.
    void start(const Tensor& input, const Job& job);

    /// The same for an external call, which brings its own input and was set up beforehand.
    void start_external();

    /// A few samples, and its share of instrumented calls. `displaced` says that another has used the caches.
    void take_turn(bool displaced);

    /// Adds the difference from the reference, and a GPU's roof. It frees the plan.
    void check();

    /// With what it has so far.
    [[nodiscard]] Run finish();

private:
    template <class Action>
    void attempt(Action action);

    void warm_up();
    void try_fewer_threads(const Tensor& input, const Job& job);
    double timed_call();
    void take_sample();
    void record_calls();

    BenchmarkCase case_;
    const Sampling& sampling_;
    Run blank_;
    Run run_;
    Index most_spans_;
    std::unique_ptr<PreparedCase> prepared_;
    Probe probe_;
    double latest_ms_ = 0;
    double spent_ms_ = 0;
    StageSampler stages_;
    std::unique_ptr<RunSampler>
        on_fewer_threads_;  ///< The same case, whose run replaces this one if it is faster.
    bool has_fewer_threads_ = false;
};

}  // namespace scatterscope
