#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/backends/device.h"
#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/steps/step.h"

namespace scatterscope {

/// A step to be computed on inputs of one shape.
struct StepProblem {
    const StepDefinition* definition;
    Settings settings;
    Shape input;
    DType dtype = DType::Float32;
    Layout layout = Layout::ChannelsFirst;
    int threads = 1;
    bool indices = false;  ///< Set for a step that selects, if its indices or its gradient are wanted.
    bool backward = false;

    bool operator==(const StepProblem&) const = default;
};

/// Steps to be computed one after another on a device, without coming back to the host between them.
struct PipelineProblem {
    std::vector<StepProblem> steps;
    Shape output;
    int device = 0;
    bool indices = false;  ///< Whether those of the last step that has any go back to the host.

    bool operator==(const PipelineProblem&) const = default;
};

/// The filters, tables and buffers for one problem. It serves one caller at a time, and an execution
/// depends on nothing that an earlier one left behind, even a cancelled one.
class StepPlan {
public:
    // Every array is dense in the problem's layout. `indices` is shaped as the output, or null if not wanted.
    struct Forward {
        TensorView input;
        Tensor& output;
        Index* indices = nullptr;
        Probe* probe = nullptr;
    };

    struct Backward {
        TensorView output_gradient;
        Tensor& input_gradient;
        const Index* indices = nullptr;
        Probe* probe = nullptr;
    };

    StepPlan() = default;
    StepPlan(const StepPlan&) = delete;
    StepPlan& operator=(const StepPlan&) = delete;
    virtual ~StepPlan() = default;

    virtual void execute(const Forward& arrays, const Job& job) = 0;

    virtual void backward(const Backward& /*arrays*/, const Job& /*job*/) {
        throw std::logic_error("this step has no backward pass");
    }

    /// After a backward pass, those of each layer's weights and then its biases, in one list.
    [[nodiscard]] virtual std::vector<float> weight_gradients() { return {}; }
};

/// How one back end computes one step.
struct StepImplementation {
    const StepDefinition* definition;

    /// An estimate of the plan's size, so that a job can be refused before anything is allocated.
    double (*bytes)(const StepProblem&);
    std::unique_ptr<StepPlan> (*plan)(const StepProblem&, const Job&);

    /// Whether its plans compute with channels last too. If not, the pipeline copies around them.
    bool channels_last = false;

    /// Whether its plans add their own stages to a probe's breakdown.
    bool names_stages = false;
};

struct Backend {
    std::string name;
    std::string description;
    std::string simd;         ///< The instruction set that it uses, where that varies.
    std::string unavailable;  ///< Why it cannot run here; empty when it can.
    bool float64 = false;
    std::vector<StepImplementation> steps;  ///< The first of each kind is used.

    // A back end with devices plans whole pipelines, in place of `steps`. The bytes are those on the host.
    std::vector<Device> devices;
    std::function<double(const PipelineProblem&)> pipeline_bytes;
    std::function<std::unique_ptr<StepPlan>(const PipelineProblem&, const Job&)> plan_pipeline;

    /// Refuses a step that needs a library that is not here, or that `plan_pipeline` does not know.
    void (*require_step)(const StepDefinition&) = [](const StepDefinition&) {};

    [[nodiscard]] bool available() const { return unavailable.empty(); }

    /// Refuses if the back end is unavailable or lacks the type or the device.
    void require(DType dtype, int device) const;

    /// The card's name, or the instruction set.
    [[nodiscard]] std::string device_name(int device) const;

    /// Why an available back end cannot compute a step; empty when it can.
    [[nodiscard]] std::string lacks(const StepDefinition& definition) const;

    /// Refuses if the back end lacks the step.
    [[nodiscard]] const StepImplementation& implementation(const StepDefinition& definition) const;
};

/// Every back end, available or not, the default first. The first call looks for GPUs.
const std::vector<std::reference_wrapper<const Backend>>& backends();

/// It looks for GPUs only if the name is theirs.
const Backend& find_backend(std::string_view name);

}  // namespace scatterscope
