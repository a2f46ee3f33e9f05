#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>

#include "engine/core/shape.h"
#include "engine/core/uncopyable.h"
#include "engine/system/threads.h"

namespace scatterscope {

struct Stage;

class Stopwatch {
public:
    [[nodiscard]] double elapsed_ms() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A clock that runs only while this thread has a core. Where the system has no such clock that is fine
/// enough, as in some sandboxes, it never stops.
inline double thread_time_ms() {
    static const Stopwatch since_first;
    const std::optional<double> on_core = os::time_on_core_ms();
    return on_core ? *on_core : since_first.elapsed_ms();
}

enum class Pass : std::uint8_t { Forward, Backward };

/// What follows the name of a stage.
inline std::string suffix_of(Pass pass) {
    return pass == Pass::Backward ? " backward" : "";
}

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
    Products,
    Means
};

/// In the order of the enumerators.
inline constexpr std::array phase_names{"other",
                                        "pad",
                                        "FFT",
                                        "filter and periodize",
                                        "filter and FFT",
                                        "modulus",
                                        "FFT and modulus",
                                        "low-pass",
                                        "modulus and low-pass",
                                        "layout copy",
                                        "products of spectra",
                                        "means of powers"};

/// Is told what an instrumented call is doing. Within a step, kernels mark their phases with `end_phase`.
class StepTimer : public Interface {
public:
    virtual void begin_step(const std::string& label, Pass pass) = 0;

    /// For a step that names its own stages, in place of phases.
    virtual void end_stage(const Stage& stage) = 0;

    virtual void end_step() = 0;
};

/// Times the phases of one thread or one GPU stream, during an instrumented call.
class PhaseTimer : public Interface {
public:
    /// All that was done since the last call belongs to `phase`.
    virtual void end(Phase phase) = 0;

    // Of the cascade's layer that is in hand, or −1.
    Index order = -1;
    Index scale = -1;
};

/// Null, except during an instrumented call, so that kernels can mark their phases at almost no cost.
inline thread_local PhaseTimer* phase_timer = nullptr;

inline void end_phase(Phase phase) {
    if (phase_timer != nullptr) {
        phase_timer->end(phase);
    }
}

inline void begin_layer(Index order, Index scale = -1) {
    if (phase_timer != nullptr) {
        phase_timer->order = order;
        phase_timer->scale = scale;
    }
}

/// Gives this thread a timer while it lives.
class PhaseTimerScope : Uncopyable {
public:
    explicit PhaseTimerScope(PhaseTimer* timer) : outer_(phase_timer) { phase_timer = timer; }
    ~PhaseTimerScope() { phase_timer = outer_; }

private:
    PhaseTimer* outer_;
};

}  // namespace scatterscope
