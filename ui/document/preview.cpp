#include "ui/document/preview.h"

#include "engine/profile/measure.h"

namespace scatterscope::ui {

Preview::Preview() {
    connect(&runner_, &TaskRunner::failed, this, [this](const Error& error) {
        order_.reset();
        emit refused(error);
    });
}

void Preview::pin(std::shared_ptr<const Outcome> outcome) {
    pinned_ = outcome && outcome->kind() != InputKind::Image ? pinned_ : std::move(outcome);
    emit pinned_changed();
}

void Preview::order(std::optional<Order> wanted) {
    order_ = std::move(wanted);
    reach(Stage::Outdated);
    schedule();
    emit excerpt_changed();
}

void Preview::stop() {
    order_.reset();
    schedule();
}

void Preview::set_paused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        schedule();
    }
}

void Preview::set_timings_shown(bool shown) {
    if (std::exchange(timings_shown_, shown) != shown && !outdated()) {
        schedule();
    }
}

void Preview::schedule() {
    if (order_ && !paused_ && outdated()) {
        compute(*order_);
    } else if (order_ && !paused_ && stage_ == Stage::Computed && timings_shown_) {
        time_backends();
    } else {
        runner_.stop();
    }
}

void Preview::reach(Stage stage) {
    const bool was_outdated = outdated();
    stage_ = stage;
    if (outdated() != was_outdated) {
        emit outdated_changed();
    }
}

void Preview::compute(const Order& wanted) {
    runner_.start([this, wanted](const Job& job, const TaskRunner::Deliver& deliver) {
        const auto& [request, image, focus] = wanted;
        constexpr double share = 0.1;
        double done = 0;
        if (auto excerpt = Outcome::excerpt(image, request, focus, executor_, job.part(0, share))) {
            done = share;
            deliver([this, excerpt = std::move(excerpt)] {
                excerpt_ = excerpt;
                reach(Stage::Excerpted);
                emit excerpt_changed();
            });
        }
        deliver(
            [this, outcome = std::make_shared<const Outcome>(image, request, executor_, job.part(done, 1))] {
                excerpt_.reset();
                outcome_ = outcome;
                runs_.clear();
                reach(Stage::Computed);
                emit outcome_changed();
                schedule();
                emit runs_changed();
            });
    });
}

void Preview::time_backends() {
    runs_.clear();
    runner_.start([this, outcome = outcome_](const Job& job, const TaskRunner::Deliver& deliver) {
        const Tensor& input = outcome->image->values;
        Benchmark benchmark{.base_cases = {{input.shape(), outcome->result.request.steps}},
                            .base = outcome->result.request,
                            .input = {outcome, &input}};
        Sweep& timed = benchmark.sweeps.emplace_back(Sweep{"backend"});
        for (const Backend& backend : backends()) {
            const bool slow = backend.name == "reference" ||
                              std::ranges::any_of(backend.devices, &Device::compiles_kernels);
            if (backend.available() && (!slow || backend.name == benchmark.base.backend)) {
                timed.values.push_back(backend.name);
            }
        }
        measure(benchmark, {.warmup = 0, .seconds = 0.25, .least_rounds = 1, .explains = false}, job,
                [&](Run run) {
                    deliver([this, run = std::move(run)] {
                        runs_.push_back(run);
                        emit runs_changed();
                    });
                });
        deliver([this] { reach(Stage::Timed); });
    });
    emit runs_changed();
}

}  // namespace scatterscope::ui
