#include "engine/profile/run_sampler.h"

#include <algorithm>
#include <ctime>
#include <thread>

#include "engine/profile/machine.h"

namespace scatterscope {
namespace {

constexpr double turn_ms = 50;
constexpr Index least_turns = 4;

/// OpenMP's threads spin for up to 200 ms after their work, and would take cores from the next run's turn.
void wait_for_threads_to_sleep() {
    constexpr double most_ms = 300;
    constexpr std::clock_t idle = CLOCKS_PER_SEC / 1000;
    for (const Stopwatch waited; waited.elapsed_ms() < most_ms;) {
        const std::clock_t before = std::clock();
        // The kernel adds up other threads' time only at its ticks, which can be 10 ms apart.
        std::this_thread::sleep_for(std::chrono::milliseconds(12));
        if (std::clock() - before < idle) {
            return;
        }
    }
}

}  // namespace

template <class Action>
void RunSampler::attempt(Action action) {
    const auto skip = [this](const char* reason) {
        prepared_.reset();
        run_ = {.workload = run_.workload,
                .target = run_.target,
                .device = run_.device,
                .skipped = reason,
                .external = run_.external};
    };
    try {
        action();
    } catch (const std::runtime_error& error) {
        skip(error.what());
    } catch (const std::bad_alloc&) {
        skip(out_of_memory);
    }
}

void RunSampler::start(const Tensor& input, const Job& job) {
    attempt([&] {
        const auto memory = sampling_.explains ? std::optional(MemoryWatch()) : std::nullopt;
        run_.setup_ms =
            sampling_.clock([&] { prepared_ = std::make_unique<PreparedCase>(request_, input, job); });
        prepared_->arrange_inputs();
        run_.first_ms = timed_execution();
        run_.method = prepared_->method();
        run_.flops = counted_flops(request_, input.shape());
        run_.bytes = counted_bytes(request_, input.shape());
        run_.device_memory_bytes = static_cast<double>(probe_.device_bytes);
        run_.peak_memory_bytes =
            memory ? memory->peak_growth_bytes() + static_cast<double>(input.bytes().size()) : 0;
        warm_up();
    });
}

void RunSampler::start_external() {
    attempt([&] {
        run_.flops = counted_flops(request_, run_.workload.shape);
        run_.bytes = counted_bytes(request_, run_.workload.shape);
        run_.first_ms = timed_execution();
        warm_up();
        wait_for_threads_to_sleep();
    });
}

void RunSampler::warm_up() {
    for (Index left = sampling_.warmup.value_or(run_.first_ms < sampling_.budget_ms ? 1 : 0); left > 0;
         --left) {
        timed_execution();
    }
}

void RunSampler::take_turn(bool displaced) {
    attempt([&] {
        if (displaced && latest_ms_ < turn_ms) {
            timed_execution();
        }
        double spent_ms = 0;
        Index left = std::clamp<Index>(
            sampling_.rounds.value_or(least_turns * sampling_.most_samples_a_turn) / least_turns, 1,
            sampling_.most_samples_a_turn);
        for (; left > 0 && spent_ms < turn_ms && !done(); --left) {
            take_sample();
            spent_ms += latest_ms_;
        }
        // These are spread through the sampling, so that they meet its noise, and take about a third as long.
        const double breakdowns_ms = static_cast<double>(breakdowns_.size()) * latest_ms_;
        if (explains() && breakdowns_.size() < 100 && breakdowns_ms < sampling_.budget_ms / 3) {
            Probe probe{.breakdown = &breakdowns_.emplace_back()};
            prepared_->execute(probe);
        }
        if (external_) {
            wait_for_threads_to_sleep();
        }
    });
}

void RunSampler::finish() {
    if (run_.timed() && explains()) {
        std::ranges::sort(breakdowns_, {}, &Breakdown::total_ms);
        run_.breakdown = breakdowns_[(breakdowns_.size() - 1) / 2];
        attempt([&] { run_.reference_difference = prepared_->largest_difference(); });
    }
    prepared_.reset();
    // Measured last, so that the set-up includes starting the GPU, as a user's does.
    if (run_.timed() && explains() && run_.on_gpu()) {
        attempt([&] { run_.gpu_roof = measured_gpu(request_.device); });
    }
}

double RunSampler::timed_execution() {
    probe_ = {};
    return latest_ms_ =
               external_ ? external_->timed_ms() : sampling_.clock([&] { prepared_->execute(probe_); });
}

void RunSampler::take_sample() {
    run_.samples_ms.push_back(timed_execution());
    run_.compute_samples_ms.push_back(run_.on_gpu() ? probe_.compute_ms : latest_ms_);
    if (run_.on_gpu()) {
        run_.upload_samples_ms.push_back(probe_.upload_ms);
        run_.download_samples_ms.push_back(probe_.download_ms);
    }
}

}  // namespace scatterscope
