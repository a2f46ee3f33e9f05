#include <cmath>
#include <limits>

#include "engine/backends/reference/reference_backend.h"
#include "engine/backends/reference/volume_loops.h"
#include "engine/steps/pool/pool_step.h"

namespace scatterscope::reference {
namespace {

template <class T>
class PoolPlan final : public Plan {
public:
    explicit PoolPlan(const PlanKey& key) : geometry_(pool_geometry(key.settings, key.input, key.layout)) {}

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const T*>(arrays.input);
        auto* const output = static_cast<T*>(arrays.output);
        for_each_output(geometry_, context, [&](const OutputSample& sample) {
            if (geometry_.average) {
                double sum = 0;
                for_each_position(sample, [&](Index position) { sum += input[at(sample, position)]; });
                output[sample.at] = static_cast<T>(sum / divisor(sample));
                return;
            }
            const Index winner = locate_maximum(input, sample);
            output[sample.at] = winner < 0 ? -std::numeric_limits<T>::infinity() : input[at(sample, winner)];
            if (arrays.indices != nullptr) {
                arrays.indices[sample.at] = winner;
            }
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const T*>(arrays.input);
        spread_gradient<T>(
            geometry_, arrays, context, [&](const OutputSample& sample, T gradient, T* target) {
                if (geometry_.average) {
                    for_each_position(sample, [&](Index position) {
                        target[at(sample, position)] += static_cast<T>(gradient / divisor(sample));
                    });
                } else if (const Index winner = locate_maximum(input, sample); winner >= 0) {
                    target[at(sample, winner)] += gradient;
                }
            });
    }

private:
    [[nodiscard]] Index at(const OutputSample& sample, Index position) const {
        return sample.origin + position * geometry_.channels;
    }

    [[nodiscard]] double divisor(const OutputSample& sample) const {
        return static_cast<double>(geometry_.divisor(sample.z, sample.y, sample.x));
    }

    /// The first of equal values wins, and the last NaN wins over all. A window with no samples gives −1.
    [[nodiscard]] Index locate_maximum(const T* input, const OutputSample& sample) const {
        Index winner = -1;
        for_each_position(sample, [&](Index position) {
            const T value = input[at(sample, position)];
            if (winner < 0 || value > input[at(sample, winner)] || std::isnan(value)) {
                winner = position;
            }
        });
        return winner;
    }

    template <class Visit>
    void for_each_position(const OutputSample& sample, Visit visit) const {
        const auto& [depth, height, width] = geometry_.axes;
        const AxisWindows::Window& slices = depth.windows[sample.z];
        const AxisWindows::Window& rows = height.windows[sample.y];
        const AxisWindows::Window& columns = width.windows[sample.x];
        for (Index i = 0; i < slices.count; ++i) {
            for (Index j = 0; j < rows.count; ++j) {
                for (Index k = 0; k < columns.count; ++k) {
                    visit(geometry_.position(slices.first + i * depth.dilation,
                                             rows.first + j * height.dilation) +
                          columns.first + k * width.dilation);
                }
            }
        }
    }

    PoolGeometry geometry_;
};

MemoryEstimate estimate_pool(const PlanKey& key, Index /*batch*/, int /*threads*/) {
    return {pool_table_bytes(key.settings, key.input)};
}

}  // namespace

StepImplementation pool() {
    return {.estimate = estimate_pool, .plan = make_typed_plan<PoolPlan>, .channels_last = true};
}

}  // namespace scatterscope::reference
