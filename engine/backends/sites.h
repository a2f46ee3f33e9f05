#pragma once

// A site is where item kernels and FFTs run: the host, in either type, or a GPU. A plan that is a template on
// its site serves every back end.

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/device_check.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"

namespace scatterscope {

template <class T>
class OnHost {
public:
    using Value = T;
    /// Of its FFTs. Rounding their results hides which library made them: under NumPy, MKL may stand in for
    /// FFTW.
    using Wide = double;

    /// Its FFTs will be of `grid`, which has rows and columns, or is empty.
    explicit OnHost(int /*device*/, const Shape& grid = {}) {
        if (!grid.empty()) {
            ffts_ = {{grid[0], grid[1], FftDirection::Forward}, {grid[0], grid[1], FftDirection::Inverse}};
        }
    }

    /// Few enough to stay in the cache.
    static Index planes_at_once(Index /*points*/, int threads) { return threads; }
    /// FFTW needs each plane aligned.
    static Index plane_stride(Index points) { return round_up(points, Workspace::alignment); }
    static Index fft_work_bytes(Index /*planes*/) { return 0; }
    static Index most_fft_work_bytes(Index /*points*/) { return 0; }
    static Index device_bytes() { return 0; }

    template <class Table>
    auto store(const Table& table) {
        const auto held =
            std::make_shared<const std::vector<typename Table::value_type>>(table.begin(), table.end());
        tables_.push_back(held);
        return held->data();
    }

    template <class Kernel>
    static void run(const BlockAxes& counts, const Kernel& kernel, const Context& context) {
        constexpr Index items_of_a_task = 8192;
        const Index lines = counts.plane * counts.row;
        const Index each = ceil_div(items_of_a_task, counts.column);
        parallel_for(ceil_div(lines, each), context.threads, context.job.quiet(),
                     [&](Index task, int /*worker*/) {
                         const Kernel own = kernel;  // The compiler then knows that no write changes it.
                         for (Index line = task * each; line < std::min((task + 1) * each, lines); ++line) {
                             for (Index column = 0; column < counts.column; ++column) {
                                 own(line / counts.row, line % counts.row, column);
                             }
                         }
                     });
    }

    void fft(FftDirection direction, Wide* grids, Index planes, Index stride, void* /*work*/,
             const Context& context) const {
        parallel_for(planes, context.threads, context.job.quiet(), [&](Index plane, int /*worker*/) {
            ffts_[direction == FftDirection::Forward ? 0 : 1].execute(
                reinterpret_cast<std::complex<Wide>*>(grids) + plane * stride);
        });
    }

private:
    std::vector<FftwPlan<Wide>> ffts_;
    std::vector<std::shared_ptr<const void>> tables_;
};

class OnDevice {
public:
    using Value = float;
    using Wide = float;

    explicit OnDevice(int device, Shape grid = {}) : grid_(std::move(grid)) {
        cuda::require_sound(cuda::Kernels::Items, device);
        session_ = cuda::open_device(device);
    }

    /// Enough to keep it busy.
    static Index planes_at_once(Index points, int /*threads*/) { return ceil_div(4'000'000, points); }
    static Index plane_stride(Index points) { return points; }
    static Index most_fft_work_bytes(Index points) { return cuda::Fft::most_work_bytes(points); }
    [[nodiscard]] Index device_bytes() const { return session_->allocated_bytes(); }

    /// The first question about so many planes has cuFFT plan for them.
    [[nodiscard]] Index fft_work_bytes(Index planes) const {
        session_->activate();
        return std::max(session_->fft_work_bytes(fft_of(FftDirection::Forward, planes)),
                        session_->fft_work_bytes(fft_of(FftDirection::Inverse, planes)));
    }

    auto store(const auto& table) { return session_->store(table); }

    template <class Kernel>
    void run(const BlockAxes& counts, const Kernel& kernel, const Context& context) const {
        session_->activate();
        session_->launch(ItemsCall{&typeid(Kernel), &kernel, counts}, context.stream);
    }

    void fft(FftDirection direction, float* grids, Index planes, Index /*stride*/, void* work,
             const Context& context) const {
        session_->run_fft(fft_of(direction, planes), grids, reinterpret_cast<cuda::Complex*>(grids), work,
                          context.stream);
    }

private:
    [[nodiscard]] cuda::Fft fft_of(FftDirection direction, Index planes) const {
        using enum cuda::Fft::Kind;
        return {direction == FftDirection::Forward ? Forward : Inverse, grid_[0], grid_[1], planes};
    }

    Shape grid_;
    std::unique_ptr<cuda::Session> session_;
};

/// `SitedPlan` has a constructor from its key, and a static `estimate`.
template <template <class> class SitedPlan>
Implementations at_every_site() {
    return {.reference = {{.estimate = SitedPlan<OnHost<float>>::estimate,
                           .plan =
                               [](const PlanKey& key, int /*threads*/, const Job& /*job*/) {
                                   return with_type(key.dtype, [&]<class T>(T) -> std::unique_ptr<Plan> {
                                       return std::make_unique<SitedPlan<OnHost<T>>>(key);
                                   });
                               },
                           .channels_last = true}},
            .cuda = {{.estimate = SitedPlan<OnDevice>::estimate,
                      .plan = [](const PlanKey& key, int /*threads*/, const Job& /*job*/)
                          -> std::unique_ptr<Plan> { return std::make_unique<SitedPlan<OnDevice>>(key); },
                      .channels_last = true}}};
}

}  // namespace scatterscope
