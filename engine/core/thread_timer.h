#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/core/timing.h"

namespace scatterscope {

class TeamTimer;

using Ticks = std::uint64_t;

/// Phases can be as short as 100 ns, and the standard clock would add a fifth to that. A tick lasts from a
/// fifth of a nanosecond to one.
inline Ticks ticks_now() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

/// Records what one thread does during an instrumented call, in buffers that were allocated before it. Each
/// is aligned to a cache line of its own.
class alignas(64) ThreadTimer final : public PhaseTimer {
public:
    /// A stage's key, in numbers. `section` is the team's number for a step or for a network's layer.
    struct Place {
        static constexpr int without_core = phase_names.size();
        static constexpr int any_phase = without_core + 1;

        std::int32_t section = 0;
        std::int8_t order = -1;
        std::int8_t scale = -1;
        std::uint8_t phase = 0;

        auto operator<=>(const Place&) const = default;
    };

    struct Tally {
        Ticks ticks = 0;
        Index spans = 0;
    };

    /// The phases of one place. Those that came soon after the thread got its core back met cold caches.
    struct Totals {
        Place place;
        std::array<Tally, Place::any_phase> warm{};
        std::array<Tally, Place::any_phase> cold{};
    };

    struct Span {
        Place place;
        Ticks start;
        Ticks end;
    };

    /// Spans tell less apart each time that their buffer fills.
    enum class Detail : std::uint8_t { Phases, Layers, Steps };

    void prepare(TeamTimer& team, Index most_spans);
    void end(Phase phase) override;

    /// Goes on after a wait. The thread was idle until `wanted`, and since then it has waited for a core.
    void resume(Ticks wanted);

    /// The same for a thread that never came, so another calls it.
    void miss(Ticks wanted, Ticks until);

    void coarsen_to(Detail detail);

    [[nodiscard]] TeamTimer& team() const { return *team_; }
    [[nodiscard]] Ticks last() const { return last_; }
    [[nodiscard]] const std::vector<Totals>& totals() const { return totals_; }
    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
    [[nodiscard]] Detail detail() const { return detail_; }
    [[nodiscard]] bool overflowed() const { return overflowed_; }

private:
    /// Reads the clocks anew, and returns the ticks since their last reading that the thread had no core.
    Ticks check_core();
    void add(Place place, Ticks start, Ticks end);
    [[nodiscard]] Place coarsened(Place place) const;

    TeamTimer* team_ = nullptr;
    Ticks last_ = 0;
    Ticks checked_ = 0;
    Ticks cold_until_ = 0;
    Stopwatch since_check_;
    double checked_thread_ms_ = 0;
    std::array<std::int64_t, 2> switches_{};
    std::vector<Totals> totals_;
    std::size_t current_ = 0;  ///< In `totals_`.
    std::vector<Span> spans_;
    std::size_t most_spans_ = 0;
    Detail detail_ = Detail::Phases;
    bool overflowed_ = false;
};

}  // namespace scatterscope
