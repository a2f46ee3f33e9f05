#include "ui/document/profiler.h"

#include <QFileInfo>

#include "engine/profile/measure.h"
#include "engine/profile/profile_file.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

void Profiler::select(Index id) {
    if (runs_.find(id) != nullptr && std::exchange(selected_, id) != id) {
        emit selection_changed();
    }
}

void Profiler::set_partner(Index id) {
    if (std::exchange(partner_, id) != id) {
        emit selection_changed();
    }
}

const std::vector<Advice>& Profiler::advice(const Run& run) const {
    const auto [found, is_new] = advice_.try_emplace(run.id);
    if (is_new) {
        found->second = advice_on(run);
    }
    return found->second;
}

Benchmark Profiler::alternative(const Run& run, const Advice& advice) const {
    const auto origin = origins_.find(run.id);
    return (origin != origins_.end() ? *origin->second : Benchmark()).of(advice.workload, advice.target);
}

void Profiler::start(const Benchmark& benchmark, double seconds, bool selects) {
    if (runner_.busy()) {
        throw Refusal("a benchmark is still running; wait for it, or press Stop");
    }
    require_any_runnable(benchmark);
    // Only a mask makes the time depend on the image, so no other is held on to.
    const auto origin = std::make_shared<const Benchmark>(
        Benchmark{.base = benchmark.base, .input = benchmark.base.masked ? benchmark.input : nullptr});
    runner_.start([=, this](const Job& job, const TaskRunner::Deliver& /*deliver*/) {
        Benchmark timed = benchmark;
        timed.machine = measured_machine();
        bool first = selects;
        const bool several = timed.cases().size() > 1;
        // Not by `deliver`, which would drop what a stopped benchmark had measured.
        measure(timed, {.seconds = seconds}, job, [&](Run run) {
            const std::scoped_lock lock(mutex_);
            const bool is_selected = run.timed() && std::exchange(first, false);
            arrivals_.push_back({std::move(run), origin, is_selected, several});
            QMetaObject::invokeMethod(this, &Profiler::take_arrivals, Qt::QueuedConnection);
        });
    });
}

void Profiler::take_arrivals() {
    std::unique_lock lock(mutex_);
    std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
    lock.unlock();
    std::set<decltype(Run::started_us)> started;
    for (auto& [run, origin, selects, has_others] : arrivals) {
        started.insert(run.started_us);
        const Index id = add(std::move(run)).id;
        unsaved_.insert(id);
        origins_[id] = origin;
        selected_ = selects ? id : selected_;
        profile_.baseline_id = selects && has_others && !baseline_chosen_ ? id : profile_.baseline_id;
    }
    if (!arrivals.empty()) {
        update();
    }
    // A benchmark's runs may come in several turns, and only together show that they are a sweep.
    if (selected() != nullptr && started.contains(selected()->run->started_us)) {
        emit benchmark_arrived();
    }
}

void Profiler::open(const QString& path) {
    Profile opened = read_profile(native(path));
    const std::string stem = QFileInfo(path).completeBaseName().toStdString();
    std::string name = stem;
    for (int copy = 2; std::ranges::count(profile_.runs, name, &Run::source) > 0; ++copy) {
        name = stem + " " + std::to_string(copy);
    }
    if (profile_.budget_ms == 0) {
        profile_.budget_ms = opened.budget_ms;
    }
    const bool was_empty = profile_.runs.empty();
    for (bool first = true; Run & run : opened.runs) {
        const bool is_baseline = was_empty && run.id == opened.baseline_id;
        run.source = run.source.empty() ? name : run.source;
        const Index id = add(std::move(run)).id;
        profile_.baseline_id = is_baseline ? id : profile_.baseline_id;
        baseline_chosen_ = baseline_chosen_ || is_baseline;
        selected_ = std::exchange(first, false) ? id : selected_;
    }
    update();
}

void Profiler::rename(Index id, const QString& name) {
    if (const std::string text = name.simplified().toStdString();
        std::exchange(profile_.at(id).name, text) != text) {
        unsaved_.insert(id);
    }
    update();
}

void Profiler::set_hidden(Index id, bool hidden) {
    profile_.at(id).hidden = hidden;
    update();
}

void Profiler::set_baseline(Index id) {
    profile_.set_baseline(id);
    baseline_chosen_ = true;
    update();
}

void Profiler::set_budget(double ms) {
    profile_.budget_ms = ms;
    update();
}

void Profiler::remove(const std::set<Index>& ids) {
    const auto is_removed = [&](const Run& run) { return ids.contains(run.id); };
    std::ranges::copy_if(profile_.runs, std::back_inserter(removed_.emplace_back()), is_removed);
    std::erase_if(profile_.runs, is_removed);
    update();
}

void Profiler::restore() {
    if (can_restore()) {
        std::ranges::move(removed_.back(), std::back_inserter(profile_.runs));
        removed_.pop_back();
        std::ranges::sort(profile_.runs, {}, &Run::id);
        update();
    }
}

Index Profiler::unsaved_count() const {
    return std::ranges::count_if(profile_.runs,
                                 [this](const Run& run) { return run.timed() && unsaved_.contains(run.id); });
}

void Profiler::mark_saved() {
    for (const Run& run : profile_.runs) {
        unsaved_.erase(run.id);
    }
}

/// No id is given twice, so a removed run can come back.
Run& Profiler::add(Run run) {
    run.id = std::max(run.id, next_id_);
    next_id_ = run.id + 1;
    return profile_.add(std::move(run));
}

void Profiler::update() {
    runs_ = RunSet(profile_);
    partner_ = 0;
    if (selected() == nullptr && !profile_.runs.empty()) {
        const auto next = std::ranges::lower_bound(profile_.runs, selected_, {}, &Run::id);
        selected_ = (next != profile_.runs.end() ? *next : profile_.runs.back()).id;
    }
    emit changed();
}

}  // namespace scatterscope::ui
