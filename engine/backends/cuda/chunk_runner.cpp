#include "engine/backends/cuda/chunk_runner.h"

#include <algorithm>
#include <cstring>

#include "engine/core/stopwatch.h"

namespace scatterscope::cuda {
namespace {

constexpr auto host_copy = "copy to and from pinned memory";

}  // namespace

ChunkRunner::ChunkRunner(std::unique_ptr<Session> session, const Batch& batch, Index chunk_units,
                         const Job& job)
    : session_(std::move(session)),
      timer_(*session_),
      device_bytes_(session_->free_bytes()),
      batch_(batch),
      chunk_units_(chunk_units),
      differentiable_(batch.problem().steps.front().backward),
      slots_(std::min(chunk_count(), most_slots)) {
    const PipelineProblem& problem = batch.problem();
    const std::size_t count = problem.steps.size();
    transfers_ = {make_transfer(batch.unit_floats(0) * Index{sizeof(float)}, true),
                  make_transfer(batch.unit_floats(count) * Index{sizeof(float)}, true)};
    for (std::size_t position = 0; position < count; ++position) {
        const StepProblem step = batch.chunk_problem(position, chunk_units);
        const Index outputs = batch.unit_floats(position + 1);
        const bool spills = step.indices && differentiable_ && chunk_count() > 1;
        transfers_.push_back(step.indices
                                 ? make_transfer(outputs * Index{sizeof(Index)}, spills || problem.indices)
                                 : Transfer{});
        spilled_.emplace_back(spills ? batch.units() * outputs : 0);
        intermediates_.push_back(position + 1 < count ? allocate<float>(*session_, chunk_units * outputs)
                                                      : nullptr);
        steps_.push_back(device_implementation(*step.definition).plan(*session_, step, job));
    }
    session_->finish_planning();
    for (Slot& slot : slots_) {
        for (Interval* const interval : {&slot.upload, &slot.compute, &slot.download}) {
            *interval = {session_->make_event(), session_->make_event()};
        }
    }
    warm_up();
    device_bytes_ = std::max<Index>(device_bytes_ - session_->free_bytes(), 0);
}

ChunkRunner::Transfer ChunkRunner::make_transfer(Index unit_bytes, bool crosses) {
    Transfer transfer{.unit_bytes = unit_bytes};
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        transfer.device[slot] = session_->allocate(chunk_units_ * unit_bytes);
        transfer.pinned[slot] = crosses ? session_->allocate_pinned(chunk_units_ * unit_bytes) : nullptr;
    }
    return transfer;
}

/// CUDA loads each kernel at its first launch, which must be neither timed nor captured.
void ChunkRunner::warm_up() {
    session_->clear(input_end().device[0], chunk_units_ * input_end().unit_bytes);
    for (const Pass pass : {Forward, Backward}) {
        if (pass == Backward && !differentiable_) {
            break;
        }
        enqueue_steps(pass, 0);
        session_->settle();
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            slots_[slot].graphs[pass] = try_capture(pass, slot);
        }
    }
}

/// A graph launches everything at once, which only saves time, so a plan goes on without one.
std::optional<Graph> ChunkRunner::try_capture(Pass pass, std::size_t slot) {
    try {
        return session_->capture([&] { enqueue_steps(pass, slot); });
    } catch (const std::runtime_error&) {
        session_->settle();  // It throws if the device itself has failed.
        return std::nullopt;
    }
}

/// The backward pass writes each gradient where the forward pass had the values, which it does not need.
void ChunkRunner::enqueue_steps(Pass pass, std::size_t slot) {
    for (std::size_t turn = 0; turn < steps_.size(); ++turn) {
        const std::size_t position = pass == Forward ? turn : steps_.size() - 1 - turn;
        float* const before =
            position == 0 ? static_cast<float*>(input_end().device[slot]) : intermediates_[position - 1];
        float* const after = position + 1 == steps_.size() ? static_cast<float*>(output_end().device[slot])
                                                           : intermediates_[position];
        auto* const indices = static_cast<Index*>(indices_of(position).device[slot]);
        if (phase_timer == &timer_) {
            timer_.begin_step(batch_.problem().steps[position].definition->name +
                              (pass == Forward ? "" : " backward"));
        }
        if (pass == Forward) {
            steps_[position]->forward(before, after, indices);
        } else {
            steps_[position]->backward(after, before, indices);
        }
        end_phase(Phase::Rest);
    }
}

DeviceTimes ChunkRunner::forward(const float* input, float* output, Index* indices, Breakdown* breakdown,
                                 const Job& job) {
    std::size_t last_indexed = 0;
    for (std::size_t position = 0; position < steps_.size(); ++position) {
        last_indexed = indices_of(position).unit_bytes > 0 ? position : last_indexed;
        indices_of(position).source = nullptr;
        indices_of(position).target = spilled_[position].size() > 0 ? spilled_[position].data() : nullptr;
    }
    if (indices_of(last_indexed).target == nullptr) {
        indices_of(last_indexed).target = indices;
    }
    input_end().source = input;
    input_end().target = nullptr;
    output_end().source = nullptr;
    output_end().target = output;
    const DeviceTimes times = run(Forward, breakdown, job);
    if (indices != nullptr) {
        std::ranges::copy(spilled_[last_indexed].span(), indices);
    }
    return times;
}

DeviceTimes ChunkRunner::backward(const float* output_gradient, float* input_gradient, Breakdown* breakdown,
                                  const Job& job) {
    for (std::size_t position = 0; position < steps_.size(); ++position) {
        indices_of(position).source = spilled_[position].size() > 0 ? spilled_[position].data() : nullptr;
        indices_of(position).target = nullptr;
    }
    input_end().source = nullptr;
    input_end().target = input_gradient;
    output_end().source = output_gradient;
    output_end().target = nullptr;
    return run(Backward, breakdown, job);
}

DeviceTimes ChunkRunner::run(Pass pass, Breakdown* breakdown, const Job& job) {
    session_->settle();  // A cancelled run may have left chunks in flight.
    const Index in_flight = breakdown != nullptr ? 1 : std::ssize(slots_);
    DeviceTimes times;
    for (Index chunk = 0; chunk < chunk_count() + in_flight; ++chunk) {
        job.check();
        if (chunk >= in_flight) {
            finish_chunk(chunk - in_flight, times, breakdown);
            job.report(static_cast<double>(chunk - in_flight + 1) / static_cast<double>(chunk_count()));
        }
        if (chunk < chunk_count()) {
            start_chunk(pass, chunk, breakdown);
        }
    }
    return times;
}

/// The last chunk reaches back over the one before it, so that every chunk is the size that was planned.
Index ChunkRunner::first_unit(Index chunk) const {
    return std::min(chunk * chunk_units_, batch_.units() - chunk_units_);
}

void ChunkRunner::start_chunk(Pass pass, Index chunk, Breakdown* breakdown) {
    const Stopwatch copying;
    const std::size_t slot = chunk % slots_.size();
    const auto& [upload, compute, download, graphs] = slots_[slot];
    for (const Transfer& transfer : transfers_) {
        if (transfer.source != nullptr) {
            std::memcpy(
                transfer.pinned[slot],
                static_cast<const std::byte*>(transfer.source) + first_unit(chunk) * transfer.unit_bytes,
                chunk_units_ * transfer.unit_bytes);
        }
    }
    if (breakdown != nullptr) {
        breakdown->add(host_copy, copying.elapsed_ms());
    }
    session_->record(upload.start, Stream::Upload);
    for (const Transfer& transfer : transfers_) {
        if (transfer.source != nullptr) {
            session_->upload(transfer.device[slot], transfer.pinned[slot],
                             chunk_units_ * transfer.unit_bytes);
        }
    }
    session_->record(upload.end, Stream::Upload);

    session_->hold_until(upload.end, Stream::Compute);
    session_->record(compute.start, Stream::Compute);
    if (breakdown != nullptr) {
        const PhaseTimerScope timed(&timer_);
        timer_.begin_chunk();
        enqueue_steps(pass, slot);
    } else if (const std::optional<Graph>& graph = graphs[pass]) {
        session_->replay(*graph);
    } else {
        enqueue_steps(pass, slot);
    }
    session_->record(compute.end, Stream::Compute);

    session_->hold_until(compute.end, Stream::Download);
    session_->record(download.start, Stream::Download);
    for (const Transfer& transfer : transfers_) {
        if (transfer.target != nullptr) {
            session_->download(transfer.pinned[slot], transfer.device[slot],
                               chunk_units_ * transfer.unit_bytes);
        }
    }
    session_->record(download.end, Stream::Download);
}

void ChunkRunner::finish_chunk(Index chunk, DeviceTimes& times, Breakdown* breakdown) {
    const std::size_t slot = chunk % slots_.size();
    const auto& [upload, compute, download, graphs] = slots_[slot];
    session_->wait_for(download.end);
    const Stopwatch copying;
    for (const Transfer& transfer : transfers_) {
        if (transfer.target != nullptr) {
            std::memcpy(static_cast<std::byte*>(transfer.target) + first_unit(chunk) * transfer.unit_bytes,
                        transfer.pinned[slot], chunk_units_ * transfer.unit_bytes);
        }
    }
    const auto ms_of = [&](const Interval& interval) {
        return session_->elapsed_ms(interval.start, interval.end);
    };
    if (breakdown != nullptr) {
        breakdown->add(host_copy, copying.elapsed_ms());
        breakdown->add("upload", ms_of(upload));
        timer_.collect(*breakdown);
        breakdown->add("download", ms_of(download));
    }
    times.upload_ms += ms_of(upload);
    times.compute_ms += ms_of(compute);
    times.download_ms += ms_of(download);
}

}  // namespace scatterscope::cuda
