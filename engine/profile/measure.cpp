#include "engine/profile/measure.h"

#include <algorithm>
#include <cstring>
#include <list>

#include "engine/profile/run_sampler.h"

namespace scatterscope {
namespace {

/// The estimate of its memory. Throws `Refusal`.
double checked_bytes(const BenchmarkCase& timed) {
    if (!timed.refused.empty()) {
        throw Refusal(timed.refused);
    }
    return timed.external ? 0 : Outline(timed.request, timed.shape).bytes;
}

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

std::shared_ptr<const Tensor> input_for(const Benchmark& benchmark, const Shape& shape) {
    if (!benchmark.input) {
        return std::make_shared<Tensor>(random_tensor(shape, benchmark.base.dtype, 0));
    }
    return benchmark.input->shape() == shape ? benchmark.input
                                             : std::make_shared<Tensor>(tiled(*benchmark.input, shape));
}

/// The first cases that share a workload and fit in memory together.
std::list<RunSampler> next_group(std::span<const BenchmarkCase> waiting, const Sampling& sampling) {
    const Workload workload = waiting.front().blank_run().workload;
    std::list<RunSampler> group;
    double bytes = 0;
    bool gpu_taken = false;
    for (const BenchmarkCase& timed : waiting) {
        Run run = timed.blank_run();
        if (run.workload != workload) {
            break;
        }
        try {
            bytes += checked_bytes(timed);
            // A plan on a GPU sizes itself to the free memory, so two would not be alike.
            if (bytes > timed.request.memory_limit || (run.on_gpu() && std::exchange(gpu_taken, true))) {
                break;
            }
        } catch (const Refusal& refusal) {
            run.skipped = refusal.what();
        }
        group.emplace_back(timed, std::move(run), sampling);
    }
    return group;
}

void sample_in_turns(std::list<RunSampler>& group, const Benchmark& benchmark, const Job& job) {
    std::shared_ptr<const Tensor> input;
    for (RunSampler& sampler : group) {
        if (sampler.run().external) {
            sampler.start_external();
        } else if (!sampler.done()) {
            input = input ? input : input_for(benchmark, sampler.run().workload.shape);
            sampler.start(*input, job);
        }
    }
    const RunSampler* previous = nullptr;
    while (!std::ranges::all_of(group, &RunSampler::done)) {
        double progress = 0;
        for (RunSampler& sampler : group) {
            if (!sampler.done()) {
                const bool alone = std::ranges::count_if(
                                       group, [](const RunSampler& each) { return each.run().timed(); }) == 1;
                sampler.take_turn(!alone && std::exchange(previous, &sampler) != &sampler);
            }
            progress += sampler.progress();
        }
        job.report(progress / static_cast<double>(group.size()));
    }
    std::ranges::for_each(group, &RunSampler::finish);
}

}  // namespace

void measure(const Benchmark& benchmark, const Sampling& sampling, const Job& job,
             const std::function<void(Run)>& finished) {
    const std::vector<BenchmarkCase> cases = benchmark.cases();
    for (std::size_t done = 0; done < cases.size();) {
        job.check();
        std::list<RunSampler> group = next_group(std::span(cases).subspan(done), sampling);
        sample_in_turns(group, benchmark, job.part(done, done + group.size(), cases.size()));
        done += group.size();
        for (const RunSampler& sampler : group) {
            finished(sampler.run());
        }
    }
}

void require_any_runnable(const Benchmark& benchmark) {
    std::string first_reason;
    for (const BenchmarkCase& timed : benchmark.cases()) {
        try {
            checked_bytes(timed);
            return;
        } catch (const Refusal& refusal) {
            first_reason = first_reason.empty() ? refusal.what() : first_reason;
        }
    }
    throw Refusal(first_reason);
}

}  // namespace scatterscope
