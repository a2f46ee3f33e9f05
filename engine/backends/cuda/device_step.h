#pragma once

#include <memory>

#include "engine/backends/backend.h"
#include "engine/backends/cuda/driver.h"

namespace scatterscope::cuda {

/// One step's tables and scratch memory on a device, for one chunk of a batch. The session owns them all.
class DeviceStep {
public:
    DeviceStep() = default;
    DeviceStep(const DeviceStep&) = delete;
    DeviceStep& operator=(const DeviceStep&) = delete;
    virtual ~DeviceStep() = default;

    // These only queue work. `indices` is null unless the problem has them.
    virtual void forward(const float* input, float* output, Index* indices) = 0;

    virtual void backward(const float* /*output_gradient*/, float* /*input_gradient*/,
                          const Index* /*indices*/) {
        throw std::logic_error("this step has no backward pass");
    }

    [[nodiscard]] virtual std::vector<float> weight_gradients() const { return {}; }
};

struct DeviceImplementation {
    const StepDefinition* definition;

    /// The scratch memory that grows with the problem's batch.
    double (*scratch_bytes)(const StepProblem&);
    std::unique_ptr<DeviceStep> (*plan)(Session&, const StepProblem&, const Job&);
};

/// Refuses a step that the back end lacks.
const DeviceImplementation& device_implementation(const StepDefinition& definition);

DeviceImplementation resize();
DeviceImplementation scatter();
DeviceImplementation pool();
DeviceImplementation fft();
DeviceImplementation net(const StepDefinition& definition);
void require_library(const StepDefinition& definition);

template <class T>
T* allocate(Session& session, Index count) {
    return static_cast<T*>(session.allocate(count * Index{sizeof(T)}));
}

template <class T>
const T* store(Session& session, const std::vector<T>& table) {
    T* const stored = allocate<T>(session, std::ssize(table));
    if (!table.empty()) {
        session.store_table(stored, table.data(), std::ssize(table) * Index{sizeof(T)});
    }
    return stored;
}

inline std::vector<float> fetch(Session& session, const float* stored, Index count) {
    std::vector<float> table(count);
    session.fetch_table(table.data(), stored, count * Index{sizeof(float)});
    return table;
}

}  // namespace scatterscope::cuda
