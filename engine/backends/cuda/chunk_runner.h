#pragma once

#include <array>
#include <optional>

#include "engine/backends/cuda/stream_timer.h"

namespace scatterscope::cuda {

/// Chunks alternate between slots of buffers, so that one is copied while the other is computed.
constexpr Index most_slots = 2;

/// The streams, buffers and workspace that take a batch through a plan in chunks of one size. Running
/// allocates and plans nothing, but the second call of each pass records its graphs.
class ChunkRunner final : public Runner {
public:
    ChunkRunner(std::unique_ptr<Session> session, const Plan& plan, const Batch& batch, Index chunk_size);

    void forward(const Plan::Forward& arrays, const Job& job, Probe* probe) override;
    void backward(const Plan::Backward& arrays, const Job& job, Probe* probe) override;
    [[nodiscard]] bool adopt(const Plan& plan, const Batch& batch) override;

private:
    /// An array that crosses between host and device, with room for a chunk in each slot.
    struct Transfer {
        Index item_bytes = 0;
        Index most_item_bytes = item_bytes;
        std::array<void*, most_slots> device{};
        std::array<void*, most_slots> pinned{};
    };

    /// A whole array on the host, which is null if this call does not copy it.
    template <class Byte>
    struct Copy {
        const Transfer& transfer;
        Byte* host = nullptr;
        bool staged = false;  ///< Whether it goes by way of our pinned memory, not being pinned itself.
    };

    struct Call {
        Pass pass;
        std::array<Copy<const std::byte>, 3> uploads;
        std::array<Copy<std::byte>, 2> downloads;
        Probe& probe;
    };

    enum class Use : std::uint8_t { None, Launched, Captured };

    struct EventPair {
        Event start;
        Event end;
    };

    struct Slot {
        EventPair upload{};
        EventPair compute{};
        EventPair download{};
        std::array<std::optional<Graph>, 2> graphs;  ///< By pass.
    };

    [[nodiscard]] Index chunk_count() const { return ceil_div(batch_.count, chunk_size_); }
    [[nodiscard]] Index first_item(Index chunk) const;
    [[nodiscard]] Transfer make_transfer(Index item_bytes);

    template <class Byte, class Void>
    [[nodiscard]] Copy<Byte> copy_of(const Transfer& transfer, Void* array) const;

    std::optional<Graph> try_capture(Pass pass, std::size_t slot);
    void enqueue(Pass pass, std::size_t slot, StepTimer* timer = nullptr);
    void run(const Call& call, const Job& job);
    void start_chunk(const Call& call, Index chunk);
    void finish_chunk(const Call& call, Index chunk);
    void record_staging(const Call& call, double start_ms) const;

    std::unique_ptr<Session> session_;
    Stream compute_stream_;
    Stream upload_stream_;
    Stream download_stream_;
    std::array<StreamTimer, most_slots> timers_;
    Event origin_;  ///< Of an instrumented pass, on the device and on the host.
    Stopwatch host_origin_;
    const Plan* plan_;
    Batch batch_;
    Index chunk_size_;
    std::vector<Slot> slots_;
    Transfer input_;
    Transfer output_;  ///< Or its gradient.
    Transfer indices_;
    Transfer mask_;
    Transfer input_gradient_;
    Index workspace_bytes_;
    Workspace workspace_;
    std::array<Use, 2> uses_{};  ///< By pass.
};

}  // namespace scatterscope::cuda
