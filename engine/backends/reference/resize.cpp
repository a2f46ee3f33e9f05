#include "engine/backends/reference/reference_backend.h"
#include "engine/backends/reference/volume_loops.h"
#include "engine/steps/resize/resize_step.h"

namespace scatterscope::reference {
namespace {

template <class T>
class ResizePlan final : public Plan {
public:
    explicit ResizePlan(const PlanKey& key)
        : geometry_(resize_geometry(key.settings, key.input, key.layout)) {}

    void forward(const Forward& arrays, const Context& context) const override {
        const auto* const input = static_cast<const T*>(arrays.input);
        auto* const output = static_cast<T*>(arrays.output);
        for_each_output(geometry_, context, [&](const OutputSample& sample) {
            double sum = 0;
            for_each_tap(sample, [&](Index at, double weight) { sum += weight * input[at]; });
            output[sample.at] = static_cast<T>(sum);
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        spread_gradient<T>(geometry_, arrays, context,
                           [&](const OutputSample& sample, T gradient, T* target) {
                               for_each_tap(sample, [&](Index at, double weight) {
                                   target[at] += static_cast<T>(weight * gradient);
                               });
                           });
    }

private:
    template <class Visit>
    void for_each_tap(const OutputSample& sample, Visit visit) const {
        const auto& [depth, height, width] = geometry_.axes;
        const AxisTaps::Span& slices = depth.spans[sample.z];
        const AxisTaps::Span& rows = height.spans[sample.y];
        const AxisTaps::Span& columns = width.spans[sample.x];
        for (Index i = 0; i < slices.count; ++i) {
            for (Index j = 0; j < rows.count; ++j) {
                for (Index k = 0; k < columns.count; ++k) {
                    const Index position =
                        geometry_.position(slices.first + i, rows.first + j) + columns.first + k;
                    visit(sample.origin + position * geometry_.channels,
                          depth.weight(slices, i) * height.weight(rows, j) * width.weight(columns, k));
                }
            }
        }
    }

    ResizeGeometry geometry_;
};

MemoryEstimate estimate_resize(const PlanKey& key, Index /*batch*/, int /*threads*/) {
    return {resize_table_bytes(key.settings, key.input)};
}

}  // namespace

StepImplementation resize() {
    return {.estimate = estimate_resize, .plan = make_typed_plan<ResizePlan>, .channels_last = true};
}

}  // namespace scatterscope::reference
