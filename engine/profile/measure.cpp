#include "engine/profile/measure.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <map>

#include "engine/profile/run_sampler.h"

namespace scatterscope {
namespace {

/// `source` again and again along each axis.
Tensor tiled(const Tensor& source, const Shape& shape) {
    Tensor whole(shape, source.dtype());
    const Index size = dtype_bytes(source.dtype());
    for (Index row = 0; row < leading_count(shape, 1); ++row) {
        Index offset = 0;
        Index rest = row;
        for (Index axis = std::ssize(shape) - 2; axis >= 0; rest /= shape[axis--]) {
            offset += rest % shape[axis] % source.shape()[axis] * source.strides()[axis];
        }
        for (Index column = 0; column < shape.back(); column += source.columns()) {
            std::memcpy(&whole.bytes()[(row * shape.back() + column) * size], &source.bytes()[offset * size],
                        std::min(source.columns(), shape.back() - column) * size);
        }
    }
    return whole;
}

/// Cases of one shape share their input.
class Inputs {
public:
    explicit Inputs(const Benchmark& benchmark) : benchmark_(benchmark) {}

    const Tensor& of(const Workload& work) {
        // A case that takes no mask could not read the holes.
        const bool given = benchmark_.input && work.masked == benchmark_.base.masked;
        if (given && benchmark_.input->shape() == work.shape) {
            return *benchmark_.input;
        }
        const auto [made, is_new] = made_.try_emplace({work.shape, given});
        if (is_new) {
            made->second = given ? tiled(*benchmark_.input, work.shape)
                                 : random_tensor(work.shape, benchmark_.base.dtype, 0);
        }
        return made->second;
    }

private:
    const Benchmark& benchmark_;
    std::map<std::pair<Shape, bool>, Tensor> made_;
};

/// What a case takes of its GPU's memory. A plan there sizes its chunks to what is free, and stops growing at
/// 2.5 GB, so only half of the memory is shared out.
double share_of_device(const BenchmarkCase& timed, double bytes) {
    const std::vector<Device>& devices = find_backend(timed.request.backend).devices;
    return timed.external || devices.empty()
               ? 0
               : 2 * std::max(bytes, 2.5e9) / static_cast<double>(devices[timed.request.device].memory_bytes);
}

/// The first cases that fit in memory together. `stamp` has what all their runs share.
std::list<RunSampler> next_group(std::span<const BenchmarkCase> waiting, const Sampling& sampling,
                                 const Run& stamp, Index most_spans) {
    std::list<RunSampler> group;
    double bytes = 0;
    double device_share = 0;
    for (const BenchmarkCase& timed : waiting) {
        Run run = timed.blank_run();
        run.machine = stamp.machine;
        run.started_us = stamp.started_us;
        run.group = stamp.group;
        try {
            double own = require_runnable(timed);
            own *= RunSampler::may_try_fewer_threads(timed, own) ? 2 : 1;
            const double own_share = share_of_device(timed, own);
            const bool device_is_full = own_share > 0 && device_share > 0 && device_share + own_share > 1;
            if (bytes > 0 && (bytes + own > timed.request.memory_limit || device_is_full)) {
                break;
            }
            bytes += own;
            device_share += own_share;
        } catch (const Refusal& refusal) {
            run.skipped = refusal.what();
        }
        group.emplace_back(timed, std::move(run), sampling, most_spans);
    }
    return group;
}

/// Whichever is furthest behind goes next, so that quick and slow cases span the same stretch of time.
void take_turns(std::list<RunSampler>& group, const Job& job) {
    std::multimap<double, RunSampler*> waiting;
    for (RunSampler& sampler : group) {
        if (!sampler.done()) {
            waiting.emplace(0, &sampler);
        }
    }
    const RunSampler* previous = waiting.size() == 1 ? waiting.begin()->second : nullptr;
    while (!waiting.empty()) {
        job.check();
        job.report(waiting.begin()->first);
        RunSampler* const sampler = waiting.extract(waiting.begin()).mapped();
        sampler->take_turn(std::exchange(previous, sampler) != sampler);
        if (!sampler->done()) {
            waiting.emplace(sampler->progress(), sampler);
        }
    }
}

void sample(std::list<RunSampler>& group, Inputs& inputs, const Job& job) {
    const Job starting = job.part(0, 0.1);
    const Job checking = job.part(0.9, 1);
    for (std::size_t done = 0; RunSampler & sampler : group) {
        if (sampler.run().external) {
            sampler.start_external();
        } else if (!sampler.done()) {
            sampler.start(inputs.of(sampler.run().workload), job);
        }
        starting.report(fraction_done(++done, group.size()));
    }
    take_turns(group, job.part(0.1, 0.9));
    for (std::size_t done = 0; RunSampler & sampler : group) {
        sampler.check();
        checking.report(fraction_done(++done, group.size()));
    }
}

}  // namespace

double wall_ms(const std::function<void()>& action) {
    const Stopwatch stopwatch;
    action();
    return stopwatch.elapsed_ms();
}

double Sampling::progress(Index samples, double spent_ms) const {
    if (rounds) {
        return std::min(fraction_done(samples, *rounds), 1.0);
    }
    const double by_time = std::max(spent_ms, static_cast<double>(samples)) / allowed_ms();
    return std::min(
        std::max(std::min(by_time, fraction_done(samples, least_rounds)), spent_ms / allowed_ms() / 5), 1.0);
}

void measure(const Benchmark& benchmark, const Sampling& sampling, const Job& job,
             const std::function<void(Run)>& finished) {
    constexpr Index most_spans_in_all = 1'000'000;  // So that a profile of any sweep can be read back.
    const std::vector<BenchmarkCase> cases = benchmark.cases();
    const Index most_spans =
        std::min(Recording().most_spans, most_spans_in_all / std::max<Index>(std::ssize(cases), 1));
    Run stamp{
        .machine = benchmark.machine,
        .started_us = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1)};
    for (std::size_t done = 0; done < cases.size(); ++stamp.group) {
        job.check();
        Inputs inputs(benchmark);
        std::list<RunSampler> group = next_group(std::span(cases).subspan(done), sampling, stamp, most_spans);
        const auto hand_over = [&] {
            for (RunSampler& sampler : group) {
                if (sampler.done() || sampler.run().samples_ms.size() >= 3) {
                    finished(sampler.finish());
                }
            }
        };
        try {
            sample(group, inputs, job.part(done, done + group.size(), cases.size()));
        } catch (const Cancelled&) {
            hand_over();
            throw;
        }
        hand_over();
        done += group.size();
    }
}

double require_runnable(const BenchmarkCase& timed) {
    if (!timed.refused.empty()) {
        throw Refusal(timed.refused);
    }
    return timed.external ? 0 : Outline(timed.request, timed.shape).bytes;
}

void require_any_runnable(const Benchmark& benchmark) {
    std::string first_reason;
    for (const BenchmarkCase& timed : benchmark.cases()) {
        try {
            require_runnable(timed);
            return;
        } catch (const Refusal& refusal) {
            first_reason = first_reason.empty() ? refusal.what() : first_reason;
        }
    }
    throw Refusal(first_reason);
}

}  // namespace scatterscope
