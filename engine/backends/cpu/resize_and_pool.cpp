#include <algorithm>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/separable/max_backward.h"
#include "engine/backends/cpu/separable/separable_filter.h"
#include "engine/steps/pool/pool_step.h"
#include "engine/steps/resize/resize_step.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Resizing and average pooling.
class LinearPlan final : public Plan {
public:
    LinearPlan(const WindowTables::Geometry& taps, bool backward) {
        filters_.emplace_back(taps, WindowOperation::WeightedSum);
        if (backward) {
            filters_.emplace_back(taps.rearranged(&AxisTaps::transposed), WindowOperation::WeightedSum);
        }
    }

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        return filter(pass).workspace_bytes(batch, threads);
    }

    void forward(const Forward& arrays, const Context& context) const override {
        filter(Pass::Forward)
            .apply(static_cast<const Real*>(arrays.input), static_cast<Real*>(arrays.output), context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        filter(Pass::Backward)
            .apply(static_cast<const Real*>(arrays.output_gradient),
                   static_cast<Real*>(arrays.input_gradient), context);
    }

private:
    [[nodiscard]] const SeparableFilter& filter(Pass pass) const {
        return filters_.at(static_cast<std::size_t>(pass));
    }

    std::vector<SeparableFilter> filters_;
};

class MaximumPlan final : public Plan {
public:
    explicit MaximumPlan(WindowTables::Geometry windows)
        : filter_(std::move(windows), WindowOperation::Maximum),
          locator_(filter_.tables()),
          backward_(filter_.tables()) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        return pass == Pass::Backward ? backward_.workspace_bytes(batch, threads)
                                      : std::max(filter_.workspace_bytes(batch, threads),
                                                 locator_.workspace_bytes(batch, threads));
    }

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const Real*>(arrays.input);
        auto* const output = static_cast<Real*>(arrays.output);
        if (arrays.indices != nullptr) {
            locator_.apply(input, output, arrays.indices, context);
        } else {
            filter_.apply(input, output, context);
        }
    }

    void backward(const Backward& arrays, const Context& context) const override {
        backward_.apply(arrays, context);
    }

private:
    SeparableFilter filter_;
    MaxLocator locator_;
    MaxBackward backward_;
};

/// The shared tables are copied and rearranged by lanes, once for each direction.
template <double (*TableBytes)(const Settings&, const Shape&)>
MemoryEstimate estimate(const PlanKey& key, Index /*batch*/, int threads) {
    constexpr double scratch_bytes = 2e5;
    return {4 * TableBytes(key.settings, key.input) * (key.backward ? 2 : 1), threads * scratch_bytes};
}

std::unique_ptr<Plan> plan_resize(const PlanKey& key, int /*threads*/, const Job& /*job*/) {
    return std::make_unique<LinearPlan>(resize_geometry(key.settings, key.input, key.layout), key.backward);
}

std::unique_ptr<Plan> plan_pool(const PlanKey& key, int /*threads*/, const Job& /*job*/) {
    const PoolGeometry geometry = pool_geometry(key.settings, key.input, key.layout);
    if (geometry.average) {
        return std::make_unique<LinearPlan>(geometry.taps(), key.backward);
    }
    return std::make_unique<MaximumPlan>(geometry.taps());
}

}  // namespace

StepImplementation resize() {
    return {.estimate = estimate<resize_table_bytes>, .plan = plan_resize, .channels_last = true};
}

StepImplementation pool() {
    return {.estimate = estimate<pool_table_bytes>, .plan = plan_pool, .channels_last = true};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
