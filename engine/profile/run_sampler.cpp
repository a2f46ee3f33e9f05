#include "engine/profile/run_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "engine/core/text.h"
#include "engine/profile/counts.h"
#include "engine/system/process.h"

namespace scatterscope {
namespace {

constexpr double turn_ms = 50;
constexpr Index least_turns = 4;

/// OpenMP's threads spin for up to 200 ms after their work, and would take cores from the next run's turn.
void wait_for_threads_to_sleep() {
    constexpr double most_ms = 300;
    constexpr double idle_ms = 1;
    for (const Stopwatch waited; waited.elapsed_ms() < most_ms;) {
        const double before = os::process_time_ms();
        // The kernel adds up other threads' time only at its ticks, which can be 10 ms apart.
        std::this_thread::sleep_for(std::chrono::milliseconds(12));
        if (os::process_time_ms() - before < idle_ms) {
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
        const auto memory = sampling_.explains ? std::make_unique<MemoryWatch>() : nullptr;
        const Request request = without_idle_mask(case_.request, input);
        run_.setup_ms =
            sampling_.clock([&] { prepared_ = std::make_unique<PreparedCase>(request, input, job); });
        prepared_->arrange_inputs();
        run_.first_ms = timed_call();
        run_.method = prepared_->method();
        run_.flops = counted_flops(case_.request, input.shape());
        run_.bytes = counted_bytes(case_.request, input.shape());
        run_.device_memory_bytes = static_cast<double>(probe_.device_bytes);
        run_.peak_memory_bytes =
            memory ? memory->peak_growth_bytes() + static_cast<double>(input.bytes().size()) : 0;
        warm_up();
        if (!has_fewer_threads_ &&
            may_try_fewer_threads(case_, Outline(case_.request, input.shape()).bytes)) {
            try_fewer_threads(input, job);
        }
    });
}

bool RunSampler::may_try_fewer_threads(const BenchmarkCase& timed, double bytes) {
    const Request& request = timed.request;
    return ends_in_network(request.steps) && request.backend == "cpu" && request.threads > 1 &&
           !timed.external && 2 * bytes <= request.memory_limit;
}

/// Each of oneDNN's threads waits for all the others, so where they cannot all have a core, fewer can be
/// faster. A rival that was left slow would flatter whatever stands beside it.
void RunSampler::try_fewer_threads(const Tensor& input, const Job& job) {
    constexpr double watched_ms = 100;
    const double before = os::process_time_ms();
    const Stopwatch watched;
    do {
        timed_call();
    } while (watched.elapsed_ms() < watched_ms);
    const double cores = (os::process_time_ms() - before) / watched.elapsed_ms();
    if (cores < 0.8 * case_.request.threads) {
        BenchmarkCase fewer = case_;
        fewer.request.threads = std::max(static_cast<int>(cores), 1);
        on_fewer_threads_ = std::make_unique<RunSampler>(fewer, blank_, sampling_, most_spans_);
        on_fewer_threads_->has_fewer_threads_ = true;
        on_fewer_threads_->start(input, job);
    }
}

void RunSampler::start_external() {
    attempt([&] {
        run_.flops = counted_flops(case_.request, run_.workload.shape);
        run_.bytes = counted_bytes(case_.request, run_.workload.shape);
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
        if ((displaced || on_fewer_threads_) && latest_ms_ < turn_ms) {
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
        if (case_.external) {
            wait_for_threads_to_sleep();
        }
    });
    while (on_fewer_threads_ && run_.timed() && on_fewer_threads_->progress() < progress()) {
        on_fewer_threads_->take_turn(true);
    }
}

/// They are spread through the sampling, so that they meet its noise, and take about a third as long.
void RunSampler::record_calls() {
    constexpr double most_calls = 50;
    constexpr double brief_ms = 5;
    const double mean_ms = spent_ms_ / static_cast<double>(run_.samples_ms.size());
    const double affordable = sampling_.allowed_ms() / mean_ms;
    // Three show a spread. A call that is too slow for three samples gets fewer.
    const double fewest =
        std::max(std::clamp(std::floor(5 * affordable), 1.0, 3.0), std::min(std::floor(affordable), 5.0));
    const double wanted = std::clamp(
        sampling_.rounds ? static_cast<double>(*sampling_.rounds) : affordable / 3, fewest, most_calls);
    while (static_cast<double>(stages_.calls()) < progress() * wanted) {
        if (case_.external && (!case_.external->record || (stages_.calls() > 0 && !stages_.found_stages()))) {
            return;
        }
        Recording recording{.most_spans = most_spans_};
        if (case_.external) {
            case_.external->record(recording);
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
    if (!run_.timed() || !sampling_.explains || case_.external) {
        return;
    }
    attempt([&] { run_.reference_difference = prepared_->largest_difference(); });
    prepared_.reset();
    // Measured last, so that the set-up includes starting the GPU, as a user's does.
    if (run_.timed() && run_.on_gpu()) {
        attempt([&] { run_.gpu_roof = measured_gpu(case_.request.device); });
    }
}

Run RunSampler::finish() {
    if (on_fewer_threads_ && run_.timed() && !on_fewer_threads_->run_.samples_ms.empty() &&
        on_fewer_threads_->run_.median_ms() < run_.median_ms()) {
        on_fewer_threads_->run_.method =
            fmt::format("net on {}, which was faster here than {}",
                        counted(on_fewer_threads_->case_.request.threads, "thread"), case_.request.threads);
        return on_fewer_threads_->finish();
    }
    if (run_.timed()) {
        stages_.finish(run_);
        if (!case_.external) {
            count_stages(run_.stages, Outline(case_.request, run_.workload.shape));
        }
    }
    return std::move(run_);
}

double RunSampler::timed_call() {
    probe_ = {};
    return latest_ms_ = case_.external ? case_.external->timed_ms()
                                       : sampling_.clock([&] { prepared_->execute(probe_); });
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
