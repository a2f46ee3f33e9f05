#include "engine/backends/cuda/device_step.h"

#include <algorithm>

#include "engine/steps/net/net_step.h"

namespace scatterscope::cuda {

const DeviceImplementation& device_implementation(const StepDefinition& definition) {
    static const std::vector implementations{resize(), scatter(),       pool(),
                                             fft(),    net(net_step()), net(small_net_step())};
    const auto found = std::ranges::find(implementations, &definition, &DeviceImplementation::definition);
    if (found == implementations.end()) {
        throw Refusal("the cuda back end has no " + definition.name + " step");
    }
    return *found;
}

}  // namespace scatterscope::cuda
