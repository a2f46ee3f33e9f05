#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "engine/core/job.h"
#include "engine/core/tensor.h"
#include "engine/core/timing.h"
#include "engine/steps/step.h"

namespace scatterscope {

/// All that a step's plan depends on. The batch and the number of threads are not part of it.
struct PlanKey {
    const StepDefinition* definition;
    Settings settings;
    Shape input;  ///< Of one item of a batch.
    DType dtype = DType::Float32;
    Layout layout = Layout::ChannelsFirst;
    int device = 0;
    bool backward = false;  ///< Whether it has the tables of the backward pass too.
    bool masked = false;    ///< Whether its calls bring a mask.

    [[nodiscard]] Shape output() const { return definition->output(settings, input).shape(); }

    bool operator==(const PlanKey&) const = default;
};

/// What the caller brings to a call, besides its arrays.
struct Context {
    Index batch;
    int threads;
    Workspace workspace;
    const Job& job;
    void* stream = nullptr;  ///< A `cudaStream_t`, on a GPU.
    StepTimer* timer = nullptr;
};

/// The filters and tables for one step, or for several. It never changes, so any number of threads may use it
/// at once, each with a workspace of its own.
///
/// Arrays are dense in the key's type and layout, do not overlap, and lie where the back end computes. On a
/// GPU a call only queues work on the context's stream.
class Plan : public Interface {
public:
    struct Forward {
        const void* input;
        void* output;
        Index* indices = nullptr;  ///< Of the inputs that a max pool chose, if they are wanted.
        /// Shaped as the input. A pipeline takes bytes, which are 0 on missing pixels, or none. A step takes
        /// what the steps of engine/backends/mask_plans.h make of those.
        const void* mask = nullptr;
    };

    struct Backward {
        const void* input;  ///< A linear step does not read it.
        const void* output_gradient;
        void* input_gradient;
        const void* mask = nullptr;
    };

    [[nodiscard]] virtual Index workspace_bytes(Pass /*pass*/, Index /*batch*/, int /*threads*/) const {
        return 0;
    }

    /// What it holds on a device.
    [[nodiscard]] virtual Index device_bytes() const { return 0; }

    /// Which of a back end's ways it computes by, and why if that is not the usual one. Empty where there is
    /// only one.
    [[nodiscard]] virtual std::string method() const { return {}; }

    /// A plan for a key that differs only in its input's shape, if that can share this one's tables.
    [[nodiscard]] virtual std::unique_ptr<Plan> for_shape(const PlanKey& /*key*/) const { return nullptr; }

    virtual void forward(const Forward& arrays, const Context& context) const = 0;

    /// It needs no earlier forward pass: it recomputes whatever it needs from the input.
    virtual void backward(const Backward& /*arrays*/, const Context& /*context*/) const {
        throw std::logic_error("this plan has no backward pass");
    }
};

/// A plan is made from its key. One that has tables to build takes the threads and the job too.
template <class SomePlan>
std::unique_ptr<Plan> make_plan(const PlanKey& key, int threads, const Job& job) {
    if constexpr (std::constructible_from<SomePlan, const PlanKey&>) {
        return std::make_unique<SomePlan>(key);
    } else {
        return std::make_unique<SomePlan>(key, threads, job);
    }
}

/// Makes `TypedPlan<float>` or `TypedPlan<double>`, as the key asks.
template <template <class> class TypedPlan>
std::unique_ptr<Plan> make_typed_plan(const PlanKey& key, int threads, const Job& job) {
    return key.dtype == DType::Float32 ? make_plan<TypedPlan<float>>(key, threads, job)
                                       : make_plan<TypedPlan<double>>(key, threads, job);
}

/// In bytes, and known before anything is allocated, so that a job can be refused in time.
struct MemoryEstimate {
    double tables = 0;
    double workspace = 0;  ///< For the key's larger pass, or for building the tables if that takes more.
};

/// How one back end computes one step.
struct StepImplementation {
    MemoryEstimate (*estimate)(const PlanKey&, Index batch, int threads);

    /// `threads` may help to build the tables.
    std::unique_ptr<Plan> (*plan)(const PlanKey&, int threads, const Job&);

    /// Whether its plans compute with channels last too. If not, the pipeline copies around them on the host,
    /// so a step that runs on a device or gives indices must have it, or refuse that layout.
    bool channels_last = false;

    bool has_backward = true;
    bool has_float64 = true;  ///< On a back end that has that type.

    /// Refuses if a library that it needs is not here.
    void (*require_library)() = [] {};
};

/// How each back end computes one step. Where `cpu` has no way of its own, it takes that of `reference`.
struct Implementations {
    std::optional<StepImplementation> reference;
    std::optional<StepImplementation> cpu;
    std::optional<StepImplementation> cuda;
};

}  // namespace scatterscope
