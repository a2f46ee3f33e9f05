#include "engine/backends/cuda/chunk_runner.h"

#include <algorithm>
#include <cstring>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/parallel.h"
#include "engine/core/timing.h"

namespace scatterscope::cuda {
namespace {

/// One thread copies at a tenth of the speed that the link to the device carries.
void copy_together(void* target, const void* source, Index bytes, int threads) {
    constexpr Index piece = power_of_two(18);
    parallel_for(ceil_div(bytes, piece), threads, {}, [&](Index index, int) {
        std::memcpy(static_cast<std::byte*>(target) + index * piece,
                    static_cast<const std::byte*>(source) + index * piece,
                    std::min(piece, bytes - index * piece));
    });
}

}  // namespace

ChunkRunner::ChunkRunner(std::unique_ptr<Session> session, const Plan& plan, const Batch& batch,
                         Index chunk_size)
    : session_(std::move(session)),
      compute_stream_(session_->first_stream()),
      upload_stream_(session_->make_stream()),
      download_stream_(session_->make_stream()),
      timers_{{{*session_, compute_stream_}, {*session_, compute_stream_}}},
      origin_(session_->make_event()),
      plan_(&plan),
      batch_(batch),
      chunk_size_(chunk_size),
      slots_(std::min(chunk_count(), most_slots)),
      input_(make_transfer(batch.input_bytes)),
      output_(make_transfer(batch.output_bytes)),
      indices_(make_transfer(batch.index_bytes)),
      mask_(make_transfer(batch.mask_bytes)),
      input_gradient_(make_transfer(batch.backward ? batch.input_bytes : 0)),
      workspace_bytes_(largest_workspace(plan, batch, chunk_size)),
      workspace_(session_->allocate(workspace_bytes_), workspace_bytes_) {
    for (Slot& slot : slots_) {
        for (EventPair* const events : {&slot.upload, &slot.compute, &slot.download}) {
            *events = {session_->make_event(), session_->make_event()};
        }
    }
}

bool ChunkRunner::adopt(const Plan& plan, const Batch& batch) {
    const std::array<std::pair<Transfer*, Index>, 5> sizes{
        {{&input_, batch.input_bytes},
         {&output_, batch.output_bytes},
         {&indices_, batch.index_bytes},
         {&mask_, batch.mask_bytes},
         {&input_gradient_, batch.backward ? batch.input_bytes : 0}}};
    const auto fits = [](const auto& size) {
        return size.second <= size.first->most_item_bytes &&
               (size.second > 0) == (size.first->item_bytes > 0);
    };
    if (batch.count != batch_.count || batch.device != batch_.device || !std::ranges::all_of(sizes, fits) ||
        largest_workspace(plan, batch, chunk_size_) > workspace_bytes_) {
        return false;
    }
    for (const auto& [transfer, bytes] : sizes) {
        transfer->item_bytes = bytes;
    }
    plan_ = &plan;
    batch_ = batch;
    uses_ = {};
    for (Slot& slot : slots_) {
        slot.graphs = {};
    }
    session_->activate();
    session_->free_graphs();
    return true;
}

ChunkRunner::Transfer ChunkRunner::make_transfer(Index item_bytes) {
    Transfer transfer{.item_bytes = item_bytes};
    for (std::size_t slot = 0; item_bytes > 0 && slot < slots_.size(); ++slot) {
        transfer.device[slot] = session_->allocate(chunk_size_ * item_bytes);
        transfer.pinned[slot] = session_->allocate_pinned(chunk_size_ * item_bytes);
    }
    return transfer;
}

/// A graph launches everything at once, which only saves time, so a runner goes on without one.
std::optional<Graph> ChunkRunner::try_capture(Pass pass, std::size_t slot) {
    try {
        return session_->capture(compute_stream_, [&] { enqueue(pass, slot); });
    } catch (const std::runtime_error&) {
        session_->settle();  // It throws if the device itself has failed.
        return std::nullopt;
    }
}

void ChunkRunner::enqueue(Pass pass, std::size_t slot, StepTimer* timer) {
    const Job uninterrupted;
    const Context context{chunk_size_, batch_.threads, workspace_, uninterrupted, compute_stream_, timer};
    if (pass == Pass::Forward) {
        plan_->forward({input_.device[slot], output_.device[slot], static_cast<Index*>(indices_.device[slot]),
                        mask_.device[slot]},
                       context);
    } else {
        plan_->backward(
            {input_.device[slot], output_.device[slot], input_gradient_.device[slot], mask_.device[slot]},
            context);
    }
}

template <class Byte, class Void>
ChunkRunner::Copy<Byte> ChunkRunner::copy_of(const Transfer& transfer, Void* array) const {
    auto* const host = static_cast<Byte*>(array);
    const auto is_pinned = [&](const Byte* at) { return place_of(at, batch_.device) == Place::Pinned; };
    return {
        transfer, host,
        host != nullptr && !(is_pinned(host) && is_pinned(host + batch_.count * transfer.item_bytes - 1))};
}

void ChunkRunner::forward(const Plan::Forward& arrays, const Job& job, Probe* probe) {
    Probe unread;
    session_->activate();
    run({Pass::Forward,
         {copy_of<const std::byte>(input_, arrays.input),
          copy_of<const std::byte>(mask_, arrays.mask),
          {output_}},
         {copy_of<std::byte>(output_, arrays.output), copy_of<std::byte, void>(indices_, arrays.indices)},
         probe != nullptr ? *probe : unread},
        job);
}

void ChunkRunner::backward(const Plan::Backward& arrays, const Job& job, Probe* probe) {
    Probe unread;
    session_->activate();
    run({Pass::Backward,
         {copy_of<const std::byte>(input_, batch_.backward_input ? arrays.input : nullptr),
          copy_of<const std::byte>(mask_, arrays.mask),
          copy_of<const std::byte>(output_, arrays.output_gradient)},
         {copy_of<std::byte>(input_gradient_, arrays.input_gradient), {indices_}},
         probe != nullptr ? *probe : unread},
        job);
}

void ChunkRunner::run(const Call& call, const Job& job) {
    const Index in_flight = std::ssize(slots_);
    // A single call gains nothing from a graph, and CUDA loads each kernel at its first launch.
    const auto pass = static_cast<std::size_t>(call.pass);
    if (uses_[pass] == Use::Launched) {
        uses_[pass] = Use::Captured;
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            slots_[slot].graphs[pass] = try_capture(call.pass, slot);
        }
    }
    if (call.probe.recording != nullptr) {
        session_->record(origin_, upload_stream_);
        session_->wait_for(origin_);
        host_origin_ = {};
    }
    try {
        for (Index chunk = 0; chunk < chunk_count() + in_flight; ++chunk) {
            job.check();
            if (chunk >= in_flight) {
                finish_chunk(call, chunk - in_flight);
                job.report(fraction_done(chunk - in_flight + 1, chunk_count()));
            }
            if (chunk < chunk_count()) {
                start_chunk(call, chunk);
            }
        }
    } catch (const Cancelled&) {
        session_->settle();  // Copies in flight may use the caller's arrays.
        throw;
    }
    uses_[pass] = std::max(uses_[pass], Use::Launched);
    call.probe.device_bytes = plan_->device_bytes() + session_->allocated_bytes();
}

void ChunkRunner::record_staging(const Call& call, double start_ms) const {
    if (call.probe.recording != nullptr) {
        call.probe.recording->add("host", {{staging_stage}}, start_ms, host_origin_.elapsed_ms());
    }
}

/// The last chunk reaches back over the one before it, so that every chunk is the size that was captured.
Index ChunkRunner::first_item(Index chunk) const {
    return std::min(chunk * chunk_size_, batch_.count - chunk_size_);
}

void ChunkRunner::start_chunk(const Call& call, Index chunk) {
    const double staging_ms = host_origin_.elapsed_ms();
    const std::size_t slot = chunk % slots_.size();
    const auto& [upload, compute, download, graphs] = slots_[slot];
    for (const auto& [transfer, host, staged] : call.uploads) {
        if (staged) {
            copy_together(transfer.pinned[slot], host + first_item(chunk) * transfer.item_bytes,
                          chunk_size_ * transfer.item_bytes, batch_.threads);
        }
    }
    record_staging(call, staging_ms);
    session_->record(upload.start, upload_stream_);
    for (const auto& [transfer, host, staged] : call.uploads) {
        if (host != nullptr) {
            session_->upload(transfer.device[slot],
                             staged ? transfer.pinned[slot] : host + first_item(chunk) * transfer.item_bytes,
                             chunk_size_ * transfer.item_bytes, upload_stream_);
        }
    }
    session_->record(upload.end, upload_stream_);

    session_->hold_until(upload.end, compute_stream_);
    session_->record(compute.start, compute_stream_);
    if (call.probe.recording != nullptr) {
        const PhaseTimerScope timed(&timers_[slot]);
        timers_[slot].begin_chunk();
        enqueue(call.pass, slot, &timers_[slot]);
    } else if (const std::optional<Graph>& graph = graphs[static_cast<std::size_t>(call.pass)]) {
        session_->replay(*graph, compute_stream_);
    } else {
        enqueue(call.pass, slot);
    }
    session_->record(compute.end, compute_stream_);

    session_->hold_until(compute.end, download_stream_);
    session_->record(download.start, download_stream_);
    for (const auto& [transfer, host, staged] : call.downloads) {
        if (host != nullptr) {
            session_->download(
                staged ? transfer.pinned[slot] : host + first_item(chunk) * transfer.item_bytes,
                transfer.device[slot], chunk_size_ * transfer.item_bytes, download_stream_);
        }
    }
    session_->record(download.end, download_stream_);
}

void ChunkRunner::finish_chunk(const Call& call, Index chunk) {
    const std::size_t slot = chunk % slots_.size();
    const auto& [upload, compute, download, graphs] = slots_[slot];
    session_->wait_for(download.end);
    const double staging_ms = host_origin_.elapsed_ms();
    for (const auto& [transfer, host, staged] : call.downloads) {
        if (staged) {
            copy_together(host + first_item(chunk) * transfer.item_bytes, transfer.pinned[slot],
                          chunk_size_ * transfer.item_bytes, batch_.threads);
        }
    }
    record_staging(call, staging_ms);
    const double finished_ms = host_origin_.elapsed_ms();
    const auto ms_of = [&](const EventPair& events) {
        return session_->elapsed_ms(events.start, events.end);
    };
    if (Recording* const recording = call.probe.recording) {
        const auto add_copy = [&](const std::string& name, const EventPair& events) {
            const double start_ms = session_->elapsed_ms(origin_, events.start);
            recording->add("GPU " + name, {{name}}, start_ms, start_ms + ms_of(events));
        };
        add_copy(upload_stage, upload);
        timers_[slot].collect(*recording, origin_);
        add_copy(download_stage, download);
        if (chunk + 1 == chunk_count()) {
            recording->end_pass(finished_ms);
        }
    }
    call.probe.upload_ms += ms_of(upload);
    call.probe.compute_ms += ms_of(compute);
    call.probe.download_ms += ms_of(download);
}

}  // namespace scatterscope::cuda
