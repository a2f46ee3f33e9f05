#include <algorithm>
#include <bit>
#include <optional>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/device_check.h"
#include "engine/backends/cuda/windows/window_stage.h"
#include "engine/steps/pool/pool_step.h"
#include "engine/steps/resize/resize_step.h"

namespace scatterscope::cuda {
namespace {

using Geometry = VolumeGeometry<AxisTaps>;

DeviceVolumes store_volumes(Session& session, const Geometry& geometry, bool weighted) {
    const auto store = [&](const AxisTaps& axis) -> DeviceAxis {
        std::vector<DeviceAxis::Span> spans;
        spans.reserve(axis.spans.size());
        for (const AxisTaps::Span& span : axis.spans) {
            spans.push_back({span.first, span.count, span.first_weight});
        }
        return {
            session.store(spans),
            weighted ? session.store(std::vector<float>(axis.weights.begin(), axis.weights.end())) : nullptr,
            axis.inputs,
            axis.outputs(),
            axis.dilation,
            axis.most_taps()};
    };
    return {geometry.volumes, geometry.channels, store(geometry.depth()), store(geometry.height()),
            store(geometry.width())};
}

DeviceVolumes for_batch(DeviceVolumes volumes, Index batch) {
    volumes.count *= batch;
    return volumes;
}

/// The blocks that share a long window, so that a few large ones still occupy the device. It does not depend
/// on the batch, so that no result does.
int blocks_for_a_window(const Geometry& geometry) {
    constexpr Index taps_of_a_block = 16'384;
    constexpr Index most = 256;
    const Index windows_of_a_block =
        geometry.channels >= LongWindowCall::interleaved_channels ? LongWindowCall::interleaved_channels : 1;
    const Index taps =
        geometry.depth().most_taps() * geometry.height().most_taps() * geometry.width().most_taps();
    return static_cast<int>(
        std::bit_floor<unsigned>(std::clamp<Index>(taps * windows_of_a_block / taps_of_a_block, 1, most)));
}

/// Sums or maxima over windows. Short ones take a launch within slices, and in 3-D another across them.
class Reduction {
public:
    Reduction(Session& session, const Geometry& geometry, bool maximum)
        : session_(session), volumes_(geometry.volumes), slices_(geometry.depth().inputs), maximum_(maximum) {
        const WindowStage::Axes within{geometry.height(), geometry.width(), geometry.channels};
        // An index counts through the slices too.
        const bool flat = geometry.depth().is_identity() && (!maximum || slices_ == 1);
        // Across slices, a whole slice is the channels of one column.
        const AxisTaps one = AxisTaps::identity(1);
        const WindowStage::Axes across{geometry.depth(), one,
                                       geometry.height().outputs() * geometry.output_row_size()};
        if (!WindowStage::suits(within, maximum) || (!flat && !WindowStage::suits(across, maximum))) {
            long_windows_ = store_volumes(session, geometry, !maximum);
            blocks_ = blocks_for_a_window(geometry);
            const Index outputs = volumes_ * geometry.depth().outputs() * geometry.height().outputs() *
                                  geometry.output_row_size();
            parts_ = blocks_ > 1 ? outputs * blocks_ : 0;
            return;
        }
        within_slices_.emplace(session, within, maximum, geometry.width().inputs);
        if (!flat) {
            across_slices_.emplace(session, across, maximum,
                                   geometry.height().inputs * geometry.width().inputs);
        }
    }

    [[nodiscard]] Index workspace_bytes(Index batch) const {
        Workspace memory;
        std::ignore = take_slices(batch, memory);
        std::ignore = memory.take<WindowPart>(batch * parts_);
        return memory.used();
    }

    [[nodiscard]] std::string method(const PlanKey& key) const {
        return key.definition->name +
               (within_slices_ ? " on the short-window kernel" : " on the long-window kernel");
    }

    /// With indices, the output may be null.
    void run(const Plan::Forward& arrays, const Context& context) const {
        const auto* const input = static_cast<const float*>(arrays.input);
        auto* const output = static_cast<float*>(arrays.output);
        const Index volumes = context.batch * volumes_;
        session_.activate();
        Workspace memory = context.workspace;
        if (!within_slices_) {
            const LongWindowCall call{
                for_batch(long_windows_, context.batch),
                input,
                output,
                arrays.indices,
                blocks_,
                blocks_ > 1 ? memory.take<WindowPart>(context.batch * parts_) : nullptr};
            session_.launch(call, context.stream);
            if (blocks_ > 1) {
                session_.launch(JoinPartsCall{call}, context.stream);
            }
        } else if (!across_slices_) {
            within_slices_->launch(session_, volumes * slices_, {input, output, arrays.indices},
                                   context.stream);
        } else {
            const auto [values, room] = take_slices(context.batch, memory);
            Index* const pixels = arrays.indices != nullptr ? room : nullptr;
            within_slices_->launch(session_, volumes * slices_, {input, values, pixels}, context.stream);
            across_slices_->launch(session_, volumes, {values, output, arrays.indices, pixels},
                                   context.stream);
        }
    }

private:
    /// Room for what lies between the two launches.
    [[nodiscard]] std::pair<float*, Index*> take_slices(Index batch, Workspace& memory) const {
        const Index count =
            within_slices_ && across_slices_ ? batch * volumes_ * slices_ * within_slices_->output_size() : 0;
        return {memory.take<float>(count), memory.take<Index>(maximum_ ? count : 0)};
    }

    Session& session_;
    Index volumes_;  ///< Of one item.
    Index slices_;
    bool maximum_;
    std::optional<WindowStage> within_slices_;
    std::optional<WindowStage> across_slices_;
    DeviceVolumes long_windows_{};
    int blocks_ = 1;
    Index parts_ = 0;  ///< Of one item's long windows.
};

class LinearPlan final : public Plan {
public:
    LinearPlan(std::unique_ptr<Session> session, const Geometry& taps, const PlanKey& key)
        : session_(std::move(session)) {
        method_ = passes_.emplace_back(*session_, taps, false).method(key);
        if (key.backward) {
            passes_.emplace_back(*session_, taps.rearranged(&AxisTaps::transposed), false);
        }
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int /*threads*/) const override {
        return of(pass).workspace_bytes(batch);
    }
    [[nodiscard]] std::string method() const override { return method_; }
    [[nodiscard]] Index device_bytes() const override { return session_->allocated_bytes(); }

    void forward(const Forward& arrays, const Context& context) const override {
        of(Pass::Forward).run({arrays.input, arrays.output}, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        of(Pass::Backward).run({arrays.output_gradient, arrays.input_gradient}, context);
    }

private:
    [[nodiscard]] const Reduction& of(Pass pass) const { return passes_.at(static_cast<std::size_t>(pass)); }

    std::unique_ptr<Session> session_;
    std::vector<Reduction> passes_;
    std::string method_;
};

class MaximumPlan final : public Plan {
public:
    MaximumPlan(std::unique_ptr<Session> session, const Geometry& windows, const PlanKey& key)
        : session_(std::move(session)),
          outputs_(element_count(key.output())),
          maxima_(*session_, windows, true),
          method_(maxima_.method(key)),
          readers_(key.backward ? store_volumes(*session_, windows.rearranged(&AxisTaps::readers), false)
                                : DeviceVolumes{}) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int /*threads*/) const override {
        Workspace memory;
        std::ignore = memory.take<Index>(pass == Pass::Backward ? batch * outputs_ : 0);
        return memory.used() + maxima_.workspace_bytes(batch);
    }

    [[nodiscard]] std::string method() const override { return method_; }
    [[nodiscard]] Index device_bytes() const override { return session_->allocated_bytes(); }

    void forward(const Forward& arrays, const Context& context) const override {
        maxima_.run(arrays, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        Context inner = context;
        auto* const indices = inner.workspace.take<Index>(context.batch * outputs_);
        maxima_.run({arrays.input, nullptr, indices}, inner);
        session_->launch(RouteGradientCall{for_batch(readers_, context.batch),
                                           static_cast<const float*>(arrays.output_gradient), indices,
                                           static_cast<float*>(arrays.input_gradient)},
                         context.stream);
    }

private:
    std::unique_ptr<Session> session_;
    Index outputs_;  ///< Of one item.
    Reduction maxima_;
    std::string method_;
    DeviceVolumes readers_;
};

/// In 3-D, the values between the two launches of whichever pass has more.
double slice_values(const PlanKey& key, Index batch) {
    if (key.settings.get<Index>("dims") < 3) {
        return 0;
    }
    const Shape output = key.output();
    const auto between = [](const Shape& from, const Shape& to) {
        return static_cast<double>(leading_count(from, 2)) * static_cast<double>(to.end()[-2] * to.back());
    };
    return static_cast<double>(batch) *
           std::max(between(key.input, output), key.backward ? between(output, key.input) : 0);
}

MemoryEstimate estimate_resize(const PlanKey& key, Index batch, int /*threads*/) {
    return {resize_table_bytes(key.settings, key.input), slice_values(key, batch) * sizeof(float)};
}

MemoryEstimate estimate_pool(const PlanKey& key, Index batch, int /*threads*/) {
    const double slices = slice_values(key, batch);
    const double indices =
        slices + (key.backward ? static_cast<double>(batch * element_count(key.output())) : 0);
    return {pool_table_bytes(key.settings, key.input),
            slices * sizeof(float) +
                (key.definition->traits(key.settings).selects ? indices * sizeof(Index) : 0)};
}

template <class WindowPlan>
std::unique_ptr<Plan> plan_windows(const Geometry& geometry, const PlanKey& key) {
    require_sound(Kernels::Windows, key.device);
    return plan_on_device(key, [&](std::unique_ptr<Session> session) {
        return std::make_unique<WindowPlan>(std::move(session), geometry, key);
    });
}

std::unique_ptr<Plan> plan_resize(const PlanKey& key, int /*threads*/, const Job& /*job*/) {
    return plan_windows<LinearPlan>(resize_geometry(key.settings, key.input, key.layout), key);
}

std::unique_ptr<Plan> plan_pool(const PlanKey& key, int /*threads*/, const Job& /*job*/) {
    const PoolGeometry geometry = pool_geometry(key.settings, key.input, key.layout);
    if (geometry.average) {
        return plan_windows<LinearPlan>(geometry.taps(), key);
    }
    return plan_windows<MaximumPlan>(geometry.taps(), key);
}

}  // namespace

StepImplementation resize() {
    return {.estimate = estimate_resize, .plan = plan_resize, .channels_last = true};
}

StepImplementation pool() {
    return {.estimate = estimate_pool, .plan = plan_pool, .channels_last = true};
}

}  // namespace scatterscope::cuda
