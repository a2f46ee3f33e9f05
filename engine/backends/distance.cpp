#include "engine/backends/distance.h"

namespace scatterscope {
namespace {

template <class T>
class HostDistance final : public Plan {
public:
    explicit HostDistance(const Distance& distance) : distance_{copy_of(distance.target), distance.metrics} {}

    void forward(const Forward& arrays, const Context& /*context*/) const override {
        const std::span sums(static_cast<T*>(arrays.output), distance_.part_count());
        std::ranges::fill(sums, 0);
        std::size_t part = 0;
        for_each_value(arrays.input, [&](MapMetric metric, T value, T target) {
            const T residual = metric.residual(value, target);
            sums[part] += residual * residual;
            part = part + 1 < sums.size() ? part + 1 : 0;
        });
    }

    void backward(const Backward& arrays, const Context& /*context*/) const override {
        T* next = static_cast<T*>(arrays.input_gradient);
        for_each_value(arrays.input, [&](MapMetric metric, T value, T target) {
            *next++ = metric.derivative(value, target);
        });
    }

private:
    template <class Visit>
    void for_each_value(const void* input, const Visit& visit) const {
        const T* value = static_cast<const T*>(input);
        const T* target = distance_.target.values<T>().data();
        const Index map_size = distance_.map_size();
        for (const MapMetric metric : distance_.metrics) {
            for (Index left = map_size; left > 0; --left) {
                visit(metric, *value++, *target++);
            }
        }
    }

    Distance distance_;
};

}  // namespace

std::unique_ptr<Plan> distance_on_host(const Distance& distance, int /*device*/) {
    return with_type(distance.target.dtype(), [&]<class T>(T) -> std::unique_ptr<Plan> {
        return std::make_unique<HostDistance<T>>(distance);
    });
}

}  // namespace scatterscope
