#include "engine/backends/cuda/device_plan.h"

#include <fmt/format.h>

#include "engine/core/memory_limit.h"

namespace scatterscope::cuda {

DevicePlan::DevicePlan(const Driver& driver, const PipelineProblem& problem, const Job& job)
    : driver_(driver), batch_(problem) {
    prepare(job);
}

void DevicePlan::prepare(const Job& job) {
    // cuFFT says what it needs only once it has planned, so a chunk that proves too large is halved.
    for (Index most_units = batch_.units(); !runner_;) {
        std::unique_ptr<Session> session = driver_.open(batch_.problem().device);
        const Index free_bytes = session->free_bytes();
        const Index units = std::min(batch_.chunk_units(free_bytes), most_units);
        try {
            runner_ = std::make_unique<ChunkRunner>(std::move(session), batch_, units, job);
        } catch (const OutOfDeviceMemory& error) {
            if (units == 1) {
                throw OutOfDeviceMemory(fmt::format(
                    "{} (it has {} free, and the smallest chunk needs about {} beside its filters)",
                    error.what(), format_bytes(static_cast<double>(free_bytes)),
                    format_bytes(batch_.unit_bytes())));
            }
        } catch (const PerhapsOutOfMemory&) {
            if (units == 1) {
                throw;
            }
        }
        most_units = units / 2;
    }
}

template <class Pass>
void DevicePlan::run(Probe* probe, Pass pass) {
    try {
        const DeviceTimes times = pass(breakdown_of(probe));
        if (probe != nullptr) {
            probe->add(times);
            probe->device_bytes = runner_->device_bytes();
        }
    } catch (const Cancelled&) {
        throw;
    } catch (...) {
        runner_.reset();
        throw;
    }
}

void DevicePlan::execute(const Forward& arrays, const Job& job) {
    prepare(job.quiet());
    run(arrays.probe, [&](Breakdown* breakdown) {
        return runner_->forward(arrays.input.data<float>(), arrays.output.values<float>().data(),
                                arrays.indices, breakdown, job);
    });
}

void DevicePlan::backward(const Backward& arrays, const Job& job) {
    if (!runner_) {
        throw std::logic_error("a backward pass must follow a forward pass that succeeded");
    }
    run(arrays.probe, [&](Breakdown* breakdown) {
        return runner_->backward(arrays.output_gradient.data<float>(),
                                 arrays.input_gradient.values<float>().data(), breakdown, job);
    });
}

}  // namespace scatterscope::cuda
