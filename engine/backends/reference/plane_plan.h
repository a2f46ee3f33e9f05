#pragma once

#include <algorithm>
#include <vector>

#include "engine/backends/plan.h"
#include "engine/core/parallel.h"

namespace scatterscope::reference {

/// A step that takes each plane by itself, on a `Worker` for each thread. `Tables` are what the workers
/// share, and say how far apart the planes lie in the input and in the output.
template <class T, class Tables, class Worker>
class PlanePlan final : public Plan {
public:
    PlanePlan(const PlanKey& key, int threads, const Job& job)
        : planes_(key.input[0] * key.input[1]), tables_(key, threads, job) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        for_each_plane(Pass::Forward, arrays.mask, context, [&](Worker& worker, Index input, Index output) {
            worker.forward(static_cast<const T*>(arrays.input) + input,
                           static_cast<T*>(arrays.output) + output);
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        for_each_plane(Pass::Backward, arrays.mask, context, [&](Worker& worker, Index input, Index output) {
            worker.backward(static_cast<const T*>(arrays.input) + input,
                            static_cast<const T*>(arrays.output_gradient) + output,
                            static_cast<T*>(arrays.input_gradient) + input);
        });
    }

private:
    [[nodiscard]] std::vector<Worker> lay_out(Pass pass, const Context& context, Workspace& memory) const {
        return make_workers(std::min<Index>(context.threads, context.batch * planes_), memory,
                            [&] { return Worker(tables_, pass, memory, context.job); });
    }

    /// `visit` is given a worker, and where the plane starts in the input and in the output.
    template <class Visit>
    void for_each_plane(Pass pass, const void* mask, const Context& context, Visit visit) const {
        Workspace memory = context.workspace;
        std::vector<Worker> workers = lay_out(pass, context, memory);
        parallel_for(context.batch * planes_, context.threads, context.job, [&](Index plane, int worker) {
            if constexpr (requires { &Worker::take_mask; }) {
                workers[worker].take_mask(
                    mask != nullptr ? static_cast<const T*>(mask) + plane * tables_.input_stride() : nullptr);
            }
            visit(workers[worker], plane * tables_.input_stride(), plane * tables_.output_stride());
        });
    }

    Index planes_;  ///< Of one item.
    Tables tables_;
};

}  // namespace scatterscope::reference
