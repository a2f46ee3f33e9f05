#pragma once

#include <array>
#include <optional>

#include "engine/backends/cuda/chunking.h"
#include "engine/backends/cuda/stream_timer.h"

namespace scatterscope::cuda {

/// Everything on the device for one pipeline. Running allocates and plans nothing.
class ChunkRunner {
public:
    ChunkRunner(std::unique_ptr<Session> session, const Batch& batch, Index chunk_units, const Job& job);

    /// `indices`, if not null, takes those of the last step that has any.
    DeviceTimes forward(const float* input, float* output, Index* indices, Breakdown* breakdown,
                        const Job& job);
    DeviceTimes backward(const float* output_gradient, float* input_gradient, Breakdown* breakdown,
                         const Job& job);

    [[nodiscard]] std::vector<float> weight_gradients() const { return steps_.back()->weight_gradients(); }
    [[nodiscard]] Index device_bytes() const { return device_bytes_; }

private:
    enum Pass : std::uint8_t { Forward, Backward };

    /// An array that crosses between host and device, with room for a chunk in each slot.
    struct Transfer {
        Index unit_bytes = 0;
        std::array<void*, most_slots> device{};
        std::array<void*, most_slots> pinned{};
        const void* source = nullptr;  ///< The whole array on the host, while it is to be uploaded,
        void* target = nullptr;        ///< or downloaded.
    };

    struct Interval {
        Event start;
        Event end;
    };

    struct Slot {
        Interval upload{};
        Interval compute{};
        Interval download{};
        std::array<std::optional<Graph>, 2> graphs;  ///< By pass.
    };

    [[nodiscard]] Index chunk_count() const { return ceil_div(batch_.units(), chunk_units_); }
    [[nodiscard]] Index first_unit(Index chunk) const;
    [[nodiscard]] Transfer make_transfer(Index unit_bytes, bool crosses);
    [[nodiscard]] Transfer& input_end() { return transfers_[0]; }
    [[nodiscard]] Transfer& output_end() { return transfers_[1]; }
    [[nodiscard]] Transfer& indices_of(std::size_t position) { return transfers_[2 + position]; }

    void warm_up();
    std::optional<Graph> try_capture(Pass pass, std::size_t slot);
    void enqueue_steps(Pass pass, std::size_t slot);
    DeviceTimes run(Pass pass, Breakdown* breakdown, const Job& job);
    void start_chunk(Pass pass, Index chunk, Breakdown* breakdown);
    void finish_chunk(Index chunk, DeviceTimes& times, Breakdown* breakdown);

    std::unique_ptr<Session> session_;
    StreamTimer timer_;
    Index device_bytes_;
    const Batch& batch_;
    Index chunk_units_;
    bool differentiable_;
    std::vector<Slot> slots_;
    std::vector<std::unique_ptr<DeviceStep>> steps_;
    std::vector<float*> intermediates_;
    std::vector<Transfer> transfers_;  ///< The input, the output, and then each step's indices.

    /// Each step's indices, when a gradient needs them and chunks overwrite them.
    std::vector<Buffer<Index>> spilled_;
};

}  // namespace scatterscope::cuda
