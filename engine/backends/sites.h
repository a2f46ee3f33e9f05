#pragma once

// A site is where item kernels and FFTs run: the host, in either type, or a GPU. A plan that is a template on
// its site serves every back end.

#include <limits>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/device_check.h"
#include "engine/backends/lane_sums.h"
#include "engine/core/fftw.h"
#include "engine/core/parallel.h"

namespace scatterscope {

/// Tells the profiler what some work at a site was. By default it says nothing.
struct WorkLabel {
    Phase phase = Phase::Rest;
    const Layer* layer = nullptr;

    void end() const {
        if (layer != nullptr) {
            begin_layer(layer->order, layer->scale);
        }
        if (layer != nullptr || phase != Phase::Rest) {
            end_phase(phase);
        }
    }
};

/// `planes` complex grids at one level, `stride` points apart.
struct FftGrids {
    Index planes;
    Index stride;
    Index level = 0;
};

inline PlaneLayout plane_layout(const PlanKey& key) {
    return {key.input.end()[-2], key.input.back(), key.layout == Layout::ChannelsLast ? key.input[1] : 1, 0};
}

template <class T>
class OnHost {
public:
    using Value = T;
    /// Of its FFTs. Rounding their results hides which library made them: under NumPy, MKL may stand in for
    /// FFTW.
    using Wide = double;

    /// Whether neighbouring items should read neighbouring values, as threads in a warp do best.
    static constexpr bool interleaves = false;

    /// Its FFTs will be of `grid`, which has two or three axes, or is empty. Each further level halves the
    /// last.
    explicit OnHost(int /*device*/, Shape grid = {}, Index levels = 1, cuda::Kernels /*used*/ = {}) {
        for (Index level = 0; !grid.empty() && level < levels; ++level) {
            ffts_.emplace_back(grid, FftDirection::Forward);
            ffts_.emplace_back(grid, FftDirection::Inverse);
            grid.back() /= 2;
        }
    }

    /// Few enough to stay in the cache.
    static Index planes_at_once(Index /*points*/, int threads) { return threads; }
    /// FFTW needs each plane aligned.
    static Index plane_stride(Index points) { return round_up(points, Workspace::alignment); }
    static Index fft_work_bytes(Index /*planes*/, Index /*level*/ = 0) { return 0; }
    static Index most_fft_work_bytes(Index /*points*/) { return 0; }
    static Index device_bytes() { return 0; }
    static Index most_workspace_bytes() { return std::numeric_limits<Index>::max(); }

    template <class Table>
    auto store(const Table& table) {
        const auto held =
            std::make_shared<const std::vector<typename Table::value_type>>(table.begin(), table.end());
        tables_.push_back(held);
        return held->data();
    }

    template <class Kernel>
    static void run(const BlockAxes& counts, const Kernel& kernel, const Context& context,
                    const WorkLabel& label = {}) {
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
                         label.end();
                     });
    }

    void fft(FftDirection direction, Wide* values, const FftGrids& grids, void* /*work*/,
             const Context& context, const WorkLabel& label = {}) const {
        parallel_for(grids.planes, context.threads, context.job.quiet(), [&](Index plane, int /*worker*/) {
            ffts_[2 * grids.level + (direction == FftDirection::Forward ? 0 : 1)].execute(
                reinterpret_cast<std::complex<Wide>*>(values) + plane * grids.stride);
            label.end();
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

    static constexpr bool interleaves = true;

    /// Refuses if the kind of kernels that will be `used` has failed its check.
    explicit OnDevice(int device, Shape grid = {}, Index /*levels*/ = 1,
                      cuda::Kernels used = cuda::Kernels::Items)
        : grid_(std::move(grid)) {
        cuda::require_sound(used, device);
        session_ = cuda::open_device(device);
    }

    /// Enough to keep it busy.
    static Index planes_at_once(Index points, int /*threads*/) { return ceil_div(4'000'000, points); }
    static Index plane_stride(Index points) { return points; }
    static Index most_fft_work_bytes(Index points) { return cuda::Fft::most_work_bytes(points); }
    [[nodiscard]] Index device_bytes() const { return session_->allocated_bytes(); }
    /// So that the caller keeps most of the device's memory.
    [[nodiscard]] Index most_workspace_bytes() const { return session_->limits().memory_bytes / 8; }

    /// The first question about so many planes has cuFFT plan for them.
    [[nodiscard]] Index fft_work_bytes(Index planes, Index level = 0) const {
        session_->activate();
        return std::max(session_->fft_work_bytes(fft_of(FftDirection::Forward, planes, level)),
                        session_->fft_work_bytes(fft_of(FftDirection::Inverse, planes, level)));
    }

    auto store(const auto& table) { return session_->store(table); }

    template <class Kernel>
    void run(const BlockAxes& counts, const Kernel& kernel, const Context& context,
             const WorkLabel& label = {}) const {
        session_->activate();
        session_->launch(ItemsCall{&typeid(Kernel), &kernel, counts}, context.stream);
        label.end();
    }

    void fft(FftDirection direction, float* values, const FftGrids& grids, void* work, const Context& context,
             const WorkLabel& label = {}) const {
        session_->run_fft(fft_of(direction, grids.planes, grids.level), values,
                          reinterpret_cast<cuda::Complex*>(values), work, context.stream);
        label.end();
    }

private:
    [[nodiscard]] cuda::Fft fft_of(FftDirection direction, Index planes, Index level) const {
        using enum cuda::Fft::Kind;
        return {direction == FftDirection::Forward ? Forward : Inverse, grid_.end()[-2],
                grid_.back() >> level, planes, leading_count(grid_, 2)};
    }

    Shape grid_;
    std::unique_ptr<cuda::Session> session_;
};

/// `counts` are of the sums of one image, the images and the lanes. `shares` has room for their product.
template <class Site, class Sums>
void add_up_at(const Site& site, const Sums& sums, const BlockAxes& counts, ComplexPair<double>* shares,
               const Context& context, const WorkLabel& label) {
    const auto [count, images, lanes] = counts;
    const AddUpLanes<Sums> first{sums, shares, images, count, lanes, Site::interleaves};
    site.run(counts, first, context, label);
    site.run({1, images, count}, StoreTotals<Sums>{first}, context, label);
}

/// `SitedPlan` suits `make_plan`, and has a static `estimate`.
template <template <class> class SitedPlan>
Implementations at_every_site() {
    return {.reference = {{.estimate = SitedPlan<OnHost<float>>::estimate,
                           .plan =
                               [](const PlanKey& key, int threads, const Job& job) {
                                   return with_type(key.dtype, [&]<class T>(T) {
                                       return make_plan<SitedPlan<OnHost<T>>>(key, threads, job);
                                   });
                               },
                           .channels_last = true}},
            .cuda = {{.estimate = SitedPlan<OnDevice>::estimate,
                      .plan = make_plan<SitedPlan<OnDevice>>,
                      .channels_last = true}}};
}

}  // namespace scatterscope
