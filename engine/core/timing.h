#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

class Stopwatch {
public:
    [[nodiscard]] double elapsed_ms() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Stage {
    std::string name;
    double ms = 0;
    Shape shape;  ///< Of its output, for a network's layer.
    double flops = 0;

    bool operator==(const Stage&) const = default;
};

/// Where the time of one execution went.
struct Breakdown {
    std::vector<Stage> stages;
    std::vector<double> order_ms;  ///< The same time by the order of scattering; empty without scattering.

    /// Stages of one name add up, and keep the place of the first.
    void add(std::string_view name, double ms);
    void add_to_order(Index order, double ms);
    [[nodiscard]] double total_ms() const;

    bool operator==(const Breakdown&) const = default;
};

/// The stretches of work that plans tell apart. The rest of a step's time goes under the step's own name.
enum class Phase : std::uint8_t {
    Rest,
    Pad,
    Fft,
    Filter,
    FilterAndFft,
    Modulus,
    FftAndModulus,
    LowPass,
    ModulusAndLowPass,
    LayoutCopy,
    Products
};

/// In the order of the enumerators.
inline constexpr std::array phase_names{"",
                                        "pad",
                                        "FFT",
                                        "filter and periodize",
                                        "filter and FFT",
                                        "modulus",
                                        "FFT and modulus",
                                        "low-pass",
                                        "modulus and low-pass",
                                        "layout copy",
                                        "products of spectra"};

/// Times the phases of one thread or one GPU stream, during an instrumented execution.
class PhaseTimer {
public:
    static constexpr Index no_order = -1;

    PhaseTimer() = default;
    PhaseTimer(const PhaseTimer&) = delete;
    PhaseTimer& operator=(const PhaseTimer&) = delete;
    virtual ~PhaseTimer() = default;

    /// All that was done since the last call belongs to `phase`.
    virtual void end(Phase phase) = 0;

    Index order = no_order;
};

/// Null, except during an instrumented execution, so that kernels can mark their phases at almost no cost.
inline thread_local PhaseTimer* phase_timer = nullptr;

inline void end_phase(Phase phase) {
    if (phase_timer != nullptr) {
        phase_timer->end(phase);
    }
}

inline void begin_order(Index order) {
    if (phase_timer != nullptr) {
        phase_timer->order = order;
    }
}

/// Gives this thread a timer while it lives.
class PhaseTimerScope {
public:
    explicit PhaseTimerScope(PhaseTimer* timer) : outer_(phase_timer) { phase_timer = timer; }
    PhaseTimerScope(const PhaseTimerScope&) = delete;
    PhaseTimerScope& operator=(const PhaseTimerScope&) = delete;
    ~PhaseTimerScope() { phase_timer = outer_; }

private:
    PhaseTimer* outer_;
};

/// Times one step's phases on this thread and on the helpers that `parallel_for` brings in.
class TeamTimer {
public:
    /// Each is aligned to a cache line of its own.
    class alignas(64) Member final : public PhaseTimer {
    public:
        void end(Phase phase) override;

        /// Forgets the time since the last phase, which was spent waiting.
        void resume();

        TeamTimer* team = nullptr;

    private:
        friend TeamTimer;
        std::uint64_t last_ = 0;
        std::vector<std::array<std::uint64_t, phase_names.size()>> ticks_;  ///< By order, from `no_order` up.
    };

    explicit TeamTimer(int threads);

    /// The team that is timing this thread, or null.
    static TeamTimer* current();

    [[nodiscard]] Member& member(int worker) { return members_[worker]; }

    /// Adds each phase's time over the number of threads, and returns how long they were idle, likewise.
    /// `suffix` follows the name of each stage.
    [[nodiscard]] double finish(const std::string& step, const std::string& suffix, Breakdown& breakdown);

private:
    std::vector<Member> members_;
    PhaseTimerScope scope_;
    Stopwatch stopwatch_;
    std::uint64_t start_;
};

}  // namespace scatterscope
