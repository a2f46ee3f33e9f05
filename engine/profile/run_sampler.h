#pragma once

#include "engine/profile/measure.h"
#include "engine/profile/prepared_case.h"
#include "engine/profile/profile.h"

namespace scatterscope {

/// One run while it is being measured. If anything fails, the run is skipped with the reason.
class RunSampler {
public:
    RunSampler(const BenchmarkCase& timed, Run run, const Sampling& sampling)
        : request_(timed.request), external_(timed.external), sampling_(sampling), run_(std::move(run)) {}

    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] bool done() const { return !run_.timed() || sampling_.enough(run_.samples_ms); }
    [[nodiscard]] double progress() const { return run_.timed() ? sampling_.progress(run_.samples_ms) : 1; }

    /// The set-up, the first call and the warm-up.
    void start(const Tensor& input, const Job& job);

    /// The same for an external call, which brings its own input and was set up beforehand.
    void start_external();

    /// A few samples, and perhaps an instrumented execution. `displaced` says that another has used the
    /// caches.
    void take_turn(bool displaced);

    /// Completes the run, and frees the plan.
    void finish();

private:
    template <class Action>
    void attempt(Action action);

    [[nodiscard]] bool explains() const { return sampling_.explains && !external_; }
    void warm_up();
    double timed_execution();
    void take_sample();

    const Request& request_;
    const std::optional<ExternalCall>& external_;
    const Sampling& sampling_;
    Run run_;
    std::unique_ptr<PreparedCase> prepared_;
    Probe probe_;
    double latest_ms_ = 0;
    std::vector<Breakdown> breakdowns_;
};

}  // namespace scatterscope
