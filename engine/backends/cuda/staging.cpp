#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/backends/cuda/chunk_runner.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/memory.h"

namespace scatterscope::cuda {
namespace {

/// Of one item, in all the slots together.
double slot_bytes(const Batch& batch) {
    return static_cast<double>(
        most_slots * (batch.input_bytes * (batch.backward ? 2 : 1) + batch.output_bytes + batch.index_bytes));
}

double device_bytes_each(const Batch& batch) {
    return slot_bytes(batch) + batch.workspace_bytes;
}

/// As many items as fit, but few enough for copies to overlap with computing, and evenly divided.
Index chunk_size(const Batch& batch, Index free_bytes) {
    constexpr double usable_share = 0.8;  // The rest is for cuFFT's own needs.
    constexpr double ample_bytes = 2e9;   // More keeps the device no busier.
    constexpr double copy_bytes = 128e6;  // Smaller chunks compute more slowly, and larger ones pin too much.
    const double usable = std::min(usable_share * static_cast<double>(free_bytes), ample_bytes);
    const double wanted = std::min(usable / device_bytes_each(batch),
                                   copy_bytes / static_cast<double>(batch.input_bytes + batch.output_bytes));
    const auto most = static_cast<Index>(std::clamp(wanted, 1.0, static_cast<double>(batch.count)));
    // A last chunk that overlaps the one before it repeats work, so a size that divides the batch is best.
    for (Index size = most; 2 * size > most; --size) {
        if (batch.count % size == 0) {
            return size;
        }
    }
    return ceil_div(batch.count, ceil_div(batch.count, most));
}

class StagedRunner final : public Runner {
public:
    StagedRunner(const Plan& plan, const Batch& batch) : plan_(plan), batch_(batch) { prepare(); }

    void forward(const Plan::Forward& arrays, const Job& job, Probe* probe) override {
        run([&] { chunks_->forward(arrays, job, probe); });
    }

    void backward(const Plan::Backward& arrays, const Job& job, Probe* probe) override {
        run([&] { chunks_->backward(arrays, job, probe); });
    }

private:
    /// cuFFT says what it needs only once it has planned, so a chunk that proves too large is halved.
    void prepare() {
        for (Index most = batch_.count; !chunks_;) {
            std::unique_ptr<Session> session = open_device(batch_.device);
            const Index free_bytes = session->free_bytes();
            const Index size = std::min(chunk_size(batch_, free_bytes), most);
            try {
                chunks_ = std::make_unique<ChunkRunner>(std::move(session), plan_, batch_, size);
            } catch (const OutOfDeviceMemory& error) {
                if (size == 1) {
                    throw OutOfDeviceMemory(fmt::format(
                        "{} (it has {} free beside the filters, and the smallest chunk needs about {})",
                        error.what(), format_bytes(static_cast<double>(free_bytes)),
                        format_bytes(device_bytes_each(batch_))));
                }
            } catch (const PerhapsOutOfMemory&) {
                if (size == 1) {
                    throw;
                }
            }
            most = size / 2;
        }
    }

    template <class Call>
    void run(const Call& call) {
        prepare();
        try {
            call();
        } catch (const Cancelled&) {
            throw;
        } catch (...) {
            chunks_.reset();
            throw;
        }
    }

    const Plan& plan_;
    Batch batch_;
    std::unique_ptr<ChunkRunner> chunks_;
};

}  // namespace

std::unique_ptr<Runner> staged_runner(const Plan& plan, const Batch& batch) {
    return std::make_unique<StagedRunner>(plan, batch);
}

double pinned_bytes(const Batch& batch) {
    return slot_bytes(batch) * static_cast<double>(chunk_size(batch, std::numeric_limits<Index>::max()));
}

}  // namespace scatterscope::cuda
