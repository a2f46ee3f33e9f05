#include "engine/backends/distance.h"

#include "engine/backends/sites.h"

namespace scatterscope {
namespace {

template <class Site, class T = Site::Value>
class DistancePlan final : public Plan {
public:
    DistancePlan(const Distance& distance, int device)
        : site_(device),
          counts_{1, std::ssize(distance.metrics), distance.part_count() / std::ssize(distance.metrics)},
          kernel_{.target = site_.store(distance.target.values<T>()),
                  .metrics = site_.store(distance.metrics),
                  .map_size = distance.map_size()} {}

    [[nodiscard]] Index device_bytes() const override { return site_.device_bytes(); }

    void forward(const Forward& arrays, const Context& context) const override {
        run(arrays.input, arrays.output, nullptr, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        run(arrays.input, nullptr, arrays.input_gradient, context);
    }

private:
    void run(const void* values, void* sums, void* gradient, const Context& context) const {
        site_.run(counts_,
                  CompareMaps<T>{static_cast<const T*>(values), kernel_.target, kernel_.metrics,
                                 kernel_.map_size, static_cast<T*>(sums), static_cast<T*>(gradient)},
                  context);
    }

    Site site_;
    BlockAxes counts_;
    CompareMaps<T> kernel_;
};

}  // namespace

std::unique_ptr<Plan> distance_on_host(const Distance& distance, int device) {
    return with_type(distance.target.dtype(), [&]<class T>(T) -> std::unique_ptr<Plan> {
        return std::make_unique<DistancePlan<OnHost<T>>>(distance, device);
    });
}

std::unique_ptr<Plan> distance_on_device(const Distance& distance, int device) {
    return std::make_unique<DistancePlan<OnDevice>>(distance, device);
}

}  // namespace scatterscope
