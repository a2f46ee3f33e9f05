#include "engine/core/team_timer.h"

#include <algorithm>
#include <map>

#include "engine/core/job.h"

namespace scatterscope {
namespace {

using Place = ThreadTimer::Place;

/// One stage, over all the threads.
struct Sum {
    double warm_ms = 0;
    double cold_ms = 0;
    Index warm_spans = 0;
    Index cold_spans = 0;

    void add(const ThreadTimer::Tally& warm, const ThreadTimer::Tally& cold, double tick_ms) {
        warm_ms += tick_ms * static_cast<double>(warm.ticks);
        cold_ms += tick_ms * static_cast<double>(cold.ticks);
        warm_spans += warm.spans;
        cold_spans += cold.spans;
    }

    [[nodiscard]] double ms() const { return warm_ms + cold_ms; }

    /// Refilling the caches is part of the price of losing a core, and would swell the stages that read most.
    [[nodiscard]] double ms_if_all_warm() const {
        constexpr Index fewest_to_judge = 16;
        return warm_ms + (warm_spans < std::max(fewest_to_judge, cold_spans / 16)
                              ? cold_ms
                              : warm_ms * fraction_done(cold_spans, warm_spans));
    }
};

}  // namespace

void TeamTimer::record(Recording& recording, const std::function<void()>& call) {
    constexpr Index fewest_spans = 64;
    for (ThreadTimer& member : members_) {
        member.prepare(*this, std::max(recording.most_spans / std::ssize(members_), fewest_spans));
    }
    sections_.assign(1, {});
    const PhaseTimerScope timed(members_.data());
    const Stopwatch stopwatch;
    const Ticks start = ticks_now();
    call();
    const Ticks ticks = std::max<Ticks>(ticks_now() - start, 1);
    const double wall_ms = stopwatch.elapsed_ms();
    add_stages(recording, wall_ms, wall_ms / static_cast<double>(ticks));
    add_spans(recording, start, wall_ms / static_cast<double>(ticks));
    recording.end_pass(wall_ms);
}

void TeamTimer::begin_step(const std::string& label, Pass pass) {
    sections_.push_back({{.key = {.step = label}}, pass});
    for (ThreadTimer& member : members_) {
        member.order = member.scale = StageKey::none;
    }
    members_.front().resume(ticks_now());
}

void TeamTimer::end_stage(const Stage& stage) {
    const std::string step = sections_.back().stage.key.step;
    sections_.emplace_back(Section{stage, Pass::Forward}).stage.key.step = step;
    members_.front().end(Phase::Rest);
}

void TeamTimer::end_step() {
    members_.front().end(Phase::Rest);
}

TeamTimer* TeamTimer::current() {
    const auto* const timer = dynamic_cast<ThreadTimer*>(phase_timer);
    return timer != nullptr ? &timer->team() : nullptr;
}

void TeamTimer::offer() {
    members_.front().end(Phase::Rest);
    offered_ = members_.front().last();
}

ThreadTimer& TeamTimer::join(int worker) {
    if (worker > 0) {
        members_[worker].resume(offered_);
    }
    return members_[worker];
}

void TeamTimer::gather(int size) {
    Ticks done = 0;
    for (int worker = 0; worker < size; ++worker) {
        if (members_[worker].last() <= offered_) {
            members_[worker].miss(offered_, members_.front().last());
        }
        done = std::max(done, members_[worker].last());
    }
    if (size > 1) {
        members_.front().resume(done);
    }
}

Stage TeamTimer::stage_at(const Place& place) const {
    if (place.phase == Place::without_core) {
        return {{scheduling_stage}};
    }
    const Section& section = sections_[place.section];
    if (section.is_named()) {
        return section.stage;
    }
    StageKey key{.step = section.stage.key.step, .order = place.order, .scale = place.scale};
    if (place.phase != Place::any_phase) {
        const bool is_whole_step = static_cast<Phase>(place.phase) == Phase::Rest && !section.has_layers;
        key.name = (is_whole_step ? key.step : phase_names.at(place.phase)) + suffix_of(section.pass);
    }
    return {key};
}

void TeamTimer::add_stages(Recording& recording, double wall_ms, double tick_ms) {
    std::map<Place, Sum> sums;
    for (const ThreadTimer& member : members_) {
        for (auto [place, warm, cold] : member.totals()) {
            Section& section = sections_[place.section];
            section.has_layers = section.has_layers || place.order != StageKey::none;
            const double share = tick_ms / static_cast<double>(section.is_named() ? 1 : members_.size());
            for (; place.phase < Place::any_phase; ++place.phase) {
                if (warm[place.phase].spans + cold[place.phase].spans > 0) {
                    sums[place].add(warm[place.phase], cold[place.phase], share);
                }
            }
        }
    }
    double lost_ms = 0;
    for (const auto& [place, sum] : sums) {
        lost_ms += place.phase == Place::without_core ? sum.ms() : 0;
    }
    const bool busy = lost_ms > 0.1 * wall_ms;
    double idle_ms = wall_ms;
    double scheduling_ms = 0;
    for (const auto& [place, sum] : sums) {
        double work_ms = 0;
        if (place.phase != Place::without_core) {
            work_ms = busy ? sum.ms_if_all_warm() : sum.ms();
        }
        if (work_ms > 0) {
            recording.add(stage_at(place), work_ms);
        }
        scheduling_ms += sum.ms() - work_ms;
        idle_ms -= sum.ms();
    }
    recording.add({{idle_stage}}, std::max(idle_ms, 0.0));
    recording.add({{scheduling_stage}}, std::max(scheduling_ms, 0.0));
}

void TeamTimer::add_spans(Recording& recording, Ticks start, double tick_ms) {
    const ThreadTimer::Detail detail = std::ranges::max_element(members_, {}, &ThreadTimer::detail)->detail();
    const bool hides_threads = std::ranges::any_of(sections_, &Section::is_named);
    const auto ms_at = [&](Ticks ticks) {
        return tick_ms * static_cast<double>(std::max(ticks, start) - start);
    };
    std::map<Place, Index> keys;
    for (int number = 0; ThreadTimer & member : members_) {
        ++number;
        if (hides_threads && member.spans().empty()) {
            continue;
        }
        member.coarsen_to(detail);
        Timeline::Track& track = recording.track("thread " + std::to_string(number));
        for (const auto& [place, from, to] : member.spans()) {
            const auto [key, is_new] = keys.try_emplace(place);
            if (is_new) {
                key->second = recording.number_of(stage_at(place).key);
            }
            recording.add_span(track, key->second, ms_at(from), ms_at(to));
        }
        recording.timeline.complete = recording.timeline.complete && !member.overflowed();
    }
}

}  // namespace scatterscope
