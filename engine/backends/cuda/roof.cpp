#include <algorithm>

#include "engine/backends/cuda/cuda_backend.h"

namespace scatterscope::cuda {
namespace {

/// Times kernels on one stream, by its own events.
class KernelTimer {
public:
    explicit KernelTimer(Session& session)
        : session_(session), start_(session.make_event()), end_(session.make_event()) {}

    [[nodiscard]] double best_ms(const KernelCall& call) const {
        constexpr int tries = 5;
        double best = once_ms(call);
        for (int attempt = 1; attempt < tries; ++attempt) {
            best = std::min(best, once_ms(call));
        }
        return best;
    }

private:
    [[nodiscard]] double once_ms(const KernelCall& call) const {
        session_.record(start_, session_.first_stream());
        session_.launch(call, session_.first_stream());
        session_.record(end_, session_.first_stream());
        session_.wait_for(end_);
        return session_.elapsed_ms(start_, end_);
    }

    Session& session_;
    Event start_;
    Event end_;
};

double peak_gflops(Session& session, const KernelTimer& timer, const DeviceLimits& limits) {
    constexpr Index threads_each = 2048;  // As many as any multiprocessor holds.
    constexpr double least_ms = 2;        // Beside that, the launch costs nothing.
    constexpr int most_rounds = 1 << 20;
    const Index threads = limits.multiprocessors * threads_each;
    MultiplyAddCall call{session.allocate_array<float>(threads), threads, 16};
    double ms = timer.best_ms(call);
    while (ms < least_ms && call.rounds < most_rounds) {
        call.rounds *= 4;
        ms = timer.best_ms(call);
    }
    return 2 * static_cast<double>(threads * MultiplyAddCall::chains * call.rounds) / ms / 1e6;
}

/// As on the CPU, an array far larger than the cache is read and written in place.
double bandwidth_gbps(Session& session, const KernelTimer& timer, const DeviceLimits& limits) {
    const Index bytes = round_up(std::min(32 * limits.cache_bytes, session.free_bytes() / 4), 16);
    const IncrementCall call{static_cast<float*>(session.allocate(bytes)), bytes / Index{sizeof(float)}};
    session.clear(call.values, bytes, session.first_stream());
    return 2 * static_cast<double>(bytes) / timer.best_ms(call) / 1e6;
}

}  // namespace

Roof measure_roof(int device) {
    const std::unique_ptr<Session> session = open_device(device);
    const DeviceLimits limits = session->limits();
    const KernelTimer timer(*session);
    return {peak_gflops(*session, timer, limits), bandwidth_gbps(*session, timer, limits)};
}

}  // namespace scatterscope::cuda
