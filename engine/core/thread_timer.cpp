#include "engine/core/thread_timer.h"

#include <algorithm>
#include <utility>

#include "engine/core/team_timer.h"

namespace scatterscope {
namespace {

/// The thread's own clock costs a system call, so it is read only this often. Losing the core takes longer,
/// so the phase in which that happens always ends in a reading.
constexpr Ticks between_checks = 100'000;

/// Waking a thread takes up to this long even when a core is free.
constexpr Ticks waking = 500'000;

/// After a longer wait, about this much work refills the core's own caches.
constexpr Ticks refilling = 3'000'000;

}  // namespace

void ThreadTimer::prepare(TeamTimer& team, Index most_spans) {
    team_ = &team;
    most_spans_ = most_spans;
    if (spans_.capacity() < most_spans_) {
        spans_.resize(most_spans_);  // Filling it takes its page faults now.
        totals_.resize(64);
    }
    spans_.clear();
    totals_.assign(1, {});
    current_ = 0;
    detail_ = Detail::Phases;
    overflowed_ = false;
    last_ = cold_until_ = 0;
}

Ticks ThreadTimer::check_core() {
    constexpr double clocks_disagree_ms = 0.005;
    // The call itself may give the core away, so the other clocks are read after it.
    const double thread_ms = thread_time_ms();
    const double wall_ms = std::exchange(since_check_, {}).elapsed_ms();
    const Ticks before = std::exchange(checked_, std::max({ticks_now(), checked_, last_}));
    const double lost_ms = wall_ms - (thread_ms - std::exchange(checked_thread_ms_, thread_ms));
    if (lost_ms < clocks_disagree_ms) {
        return 0;
    }
    // A thread that only slept, as at a library's barrier, wanted no core.
    const auto [sleeps, losses] = std::exchange(switches_, os::thread_switches());
    const bool only_slept = switches_[0] > sleeps && switches_[1] == losses;
    return only_slept ? 0
                      : static_cast<Ticks>(static_cast<double>(checked_ - before) *
                                           std::min(lost_ms / wall_ms, 1.0));
}

void ThreadTimer::end(Phase phase) {
    Ticks now = std::max(ticks_now(), last_);  // Another core's counter may lag.
    Ticks lost = 0;
    if (now - checked_ > between_checks) {
        lost = check_core();
        now = checked_;
        lost = std::min(lost, now - last_);
        cold_until_ = lost > waking ? now + refilling : cold_until_;
    }
    Place place{.section = team_->section(), .phase = static_cast<std::uint8_t>(phase)};
    if (phase != Phase::Rest && phase != Phase::LayoutCopy) {
        place.order = static_cast<std::int8_t>(order);
        place.scale = static_cast<std::int8_t>(scale);
    }
    add(place, std::exchange(last_, now), now - lost);
    add({.section = place.section, .phase = Place::without_core}, now - lost, now);
}

void ThreadTimer::resume(Ticks wanted) {
    check_core();
    if (cold_until_ == 0) {
        cold_until_ = checked_ + refilling;  // What came before the call is unknown.
    }
    miss(wanted, checked_);
}

void ThreadTimer::miss(Ticks wanted, Ticks until) {
    wanted = std::max(wanted, last_);
    if (until > wanted && until - wanted > waking) {
        add({.section = team_->section(), .phase = Place::without_core}, wanted, until);
        cold_until_ = until + refilling;
    }
    last_ = std::max(until, last_);
}

void ThreadTimer::add(Place place, Ticks start, Ticks end) {
    if (end <= start) {
        return;
    }
    if (const Place layer{place.section, place.order, place.scale}; totals_[current_].place != layer) {
        current_ = std::ranges::find(totals_, layer, &Totals::place) - totals_.begin();
        if (current_ == totals_.size()) {
            totals_.push_back({layer});
        }
    }
    Tally& tally = (start < cold_until_ ? totals_[current_].cold : totals_[current_].warm)[place.phase];
    tally = {tally.ticks + end - start, tally.spans + 1};

    while (spans_.size() == most_spans_ && detail_ != Detail::Steps) {
        coarsen_to(detail_ == Detail::Phases ? Detail::Layers : Detail::Steps);
    }
    place = coarsened(place);
    if (!spans_.empty() && spans_.back().place == place && spans_.back().end == start) {
        spans_.back().end = end;
    } else if (spans_.size() < most_spans_) {
        spans_.push_back({place, start, end});
    } else {
        overflowed_ = true;
    }
}

ThreadTimer::Place ThreadTimer::coarsened(Place place) const {
    if (detail_ == Detail::Phases || place.phase == Place::without_core) {
        return place;
    }
    place.phase = Place::any_phase;
    return detail_ == Detail::Layers ? place : Place{.section = place.section, .phase = place.phase};
}

void ThreadTimer::coarsen_to(Detail detail) {
    detail_ = detail;
    std::size_t kept = 0;
    for (Span span : spans_) {
        span.place = coarsened(span.place);
        if (kept > 0 && spans_[kept - 1].place == span.place && spans_[kept - 1].end == span.start) {
            spans_[kept - 1].end = span.end;
        } else {
            spans_[kept++] = span;
        }
    }
    spans_.resize(kept);
}

}  // namespace scatterscope
