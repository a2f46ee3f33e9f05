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
    return static_cast<double>(most_slots * (batch.input_bytes * (batch.backward ? 2 : 1) +
                                             batch.output_bytes + batch.index_bytes + batch.mask_bytes));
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
    StagedRunner(const Plan& plan, const Batch& batch) : plan_(&plan), batch_(batch) {
        run([] {});
    }

    void forward(const Plan::Forward& arrays, const Job& job, Probe* probe) override {
        run([&] { chunks_->forward(arrays, job, probe); });
    }

    void backward(const Plan::Backward& arrays, const Job& job, Probe* probe) override {
        run([&] { chunks_->backward(arrays, job, probe); });
    }

    [[nodiscard]] bool adopt(const Plan& plan, const Batch& batch) override {
        if (!chunks_ || !chunks_->adopt(plan, batch)) {
            return false;
        }
        plan_ = &plan;
        batch_ = batch;
        return true;
    }

private:
    /// cuFFT says what it needs only once it has planned, and a kernel takes its own memory at its first
    /// launch. So a chunk that proves too large is halved, and the call starts again.
    template <class Call>
    void run(const Call& call) {
        for (Index most = batch_.count;; most = chunk_size_ / 2) {
            try {
                prepare(most);
                call();
                return;
            } catch (const Cancelled&) {
                throw;
            } catch (const OutOfDeviceMemory& error) {
                chunks_.reset();
                if (chunk_size_ == 1) {
                    throw OutOfDeviceMemory(fmt::format(
                        "{} (it has {} free beside the filters, and the smallest chunk needs about {})",
                        error.what(), format_bytes(static_cast<double>(free_bytes_)),
                        format_bytes(device_bytes_each(batch_))));
                }
            } catch (const PerhapsOutOfMemory&) {
                chunks_.reset();
                if (chunk_size_ == 1) {
                    throw;
                }
            } catch (...) {
                chunks_.reset();
                throw;
            }
        }
    }

    void prepare(Index most) {
        if (!chunks_) {
            chunk_size_ = most;
            std::unique_ptr<Session> session = open_device(batch_.device);
            free_bytes_ = session->free_bytes();
            chunk_size_ = std::min(chunk_size(batch_, free_bytes_), most);
            chunks_ = std::make_unique<ChunkRunner>(std::move(session), *plan_, batch_, chunk_size_);
        }
    }

    const Plan* plan_;
    Batch batch_;
    Index free_bytes_ = 0;  ///< Before its own were taken.
    Index chunk_size_ = 0;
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
