#include "engine/profile/run_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <thread>

#include "engine/core/text.h"
#include "engine/profile/counts.h"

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
        run_ = blank_;
        run_.skipped = reason;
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
        run_.first_ms = timed_call();
        run_.setup_ms += prepared_->late_setup_ms();
        run_.first_ms = std::max(run_.first_ms - prepared_->late_setup_ms(), 0.0);
        run_.method = prepared_->method();
        run_.flops = counted_flops(request_, input.shape());
        run_.bytes = counted_bytes(request_, input.shape());
        run_.device_memory_bytes = static_cast<double>(probe_.device_bytes);
        run_.peak_memory_bytes =
            memory ? memory->peak_growth_bytes() + static_cast<double>(input.bytes().size()) : 0;
        warm_up();
        if (ends_in_network(request_.steps) && run_.on_processor()) {
            spare_network_threads(input, job);
        }
    });
}

/// Each of oneDNN's threads waits for all the others, so where they cannot all have a core, fewer can be
/// faster. A baseline that was left slow would flatter whatever stands beside it.
void RunSampler::spare_network_threads(const Tensor& input, const Job& job) {
    Request fewer = request_;
    double cores_had = 0;
    const auto typical_ms = [&] {
        const std::clock_t before = std::clock();
        const Stopwatch stopwatch;
        std::vector<double> times;
        while (times.size() < 5 && (times.empty() || stopwatch.elapsed_ms() < sampling_.allowed_ms() / 4)) {
            times.push_back(timed_call());
        }
        cores_had =
            1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / stopwatch.elapsed_ms();
        return Statistics(times).median;
    };
    const auto plan_for = [&](int threads) {
        fewer.threads = threads;
        prepared_.reset();
        prepared_ = std::make_unique<PreparedCase>(fewer, input, job);
        prepared_->arrange_inputs();
        timed_call();
    };
    double best_ms = fewer.threads > 1 ? typical_ms() : 0;
    while (fewer.threads > 1 && cores_had < 0.8 * fewer.threads) {
        const int threads = fewer.threads;
        plan_for(threads / 2);
        const double ms = typical_ms();
        if (ms > 0.9 * best_ms) {
            plan_for(threads);
            break;
        }
        best_ms = ms;
        run_.method = fmt::format("net on {}, which was faster here than {}",
                                  counted(fewer.threads, "thread"), request_.threads);
    }
}

void RunSampler::start_external() {
    attempt([&] {
        run_.flops = counted_flops(request_, run_.workload.shape);
        run_.bytes = counted_bytes(request_, run_.workload.shape);
        run_.first_ms = timed_call();
        warm_up();
        wait_for_threads_to_sleep();
    });
}

void RunSampler::warm_up() {
    for (Index left = sampling_.warmup.value_or(run_.first_ms < sampling_.allowed_ms() ? 1 : 0); left > 0;
         --left) {
        timed_call();
    }
}

void RunSampler::take_turn(bool displaced) {
    attempt([&] {
        if (displaced && latest_ms_ < turn_ms) {
            timed_call();
        }
        double spent_ms = 0;
        Index left = std::clamp<Index>(
            sampling_.rounds.value_or(least_turns * sampling_.most_samples_a_turn) / least_turns, 1,
            sampling_.most_samples_a_turn);
        for (; left > 0 && spent_ms < turn_ms && !done(); --left) {
            take_sample();
            spent_ms += latest_ms_;
        }
        if (sampling_.explains) {
            record_calls();
        }
        if (external_) {
            wait_for_threads_to_sleep();
        }
    });
}

/// They are spread through the sampling, so that they meet its noise, and take about a third as long.
void RunSampler::record_calls() {
    constexpr double most_calls = 50;
    constexpr double least_calls = 5;
    constexpr double brief_ms = 5;
    const double mean_ms = spent_ms_ / static_cast<double>(run_.samples_ms.size());
    const double fewest = std::clamp(std::floor(sampling_.allowed_ms() / mean_ms), 1.0, least_calls);
    const double wanted = std::clamp(
        sampling_.rounds ? static_cast<double>(*sampling_.rounds) : sampling_.allowed_ms() / 3 / mean_ms,
        fewest, most_calls);
    while (static_cast<double>(stages_.calls()) < progress() * wanted) {
        if (external_ && (!external_->record || (stages_.calls() > 0 && !stages_.found_stages()))) {
            return;
        }
        Recording recording{.most_spans = most_spans_};
        if (external_) {
            external_->record(recording);
        } else {
            Probe probe;
            if (mean_ms < brief_ms) {
                prepared_->execute(probe);  // The helpers fell asleep while the last call was being read.
            }
            probe.recording = &recording;
            prepared_->execute(probe);
        }
        stages_.add(std::move(recording), run_.median_ms());
    }
}

void RunSampler::check() {
    if (!run_.timed() || !sampling_.explains || external_) {
        return;
    }
    attempt([&] { run_.reference_difference = prepared_->largest_difference(); });
    prepared_.reset();
    // Measured last, so that the set-up includes starting the GPU, as a user's does.
    if (run_.timed() && run_.on_gpu()) {
        attempt([&] { run_.gpu_roof = measured_gpu(request_.device); });
    }
}

Run RunSampler::finish() {
    if (run_.timed()) {
        stages_.finish(run_);
        if (!external_) {
            count_stages(run_.stages, Outline(request_, run_.workload.shape));
        }
    }
    return std::move(run_);
}

double RunSampler::timed_call() {
    probe_ = {};
    return latest_ms_ =
               external_ ? external_->timed_ms() : sampling_.clock([&] { prepared_->execute(probe_); });
}

void RunSampler::take_sample() {
    run_.samples_ms.push_back(timed_call());
    spent_ms_ += latest_ms_;
    run_.compute_samples_ms.push_back(run_.on_gpu() ? probe_.compute_ms : latest_ms_);
    if (run_.on_gpu()) {
        run_.upload_samples_ms.push_back(probe_.upload_ms);
        run_.download_samples_ms.push_back(probe_.download_ms);
    }
}

}  // namespace scatterscope
