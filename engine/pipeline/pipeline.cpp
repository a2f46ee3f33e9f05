#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <cstring>

namespace scatterscope {
namespace {

/// Copies around a plan on the host that computes with channels first only.
class ChannelsLastAdapter final : public Plan {
public:
    ChannelsLastAdapter(const Plan& plan, const Outline::Link& link)
        : plan_(plan),
          dtype_(link.key.dtype),
          input_(link.key.input),
          output_(link.output),
          linear_(link.linear) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = take_copies(pass, batch, memory);
        return memory.used() + plan_.workspace_bytes(pass, batch, threads);
    }

    void forward(const Forward& arrays, const Context& context) const override {
        Context inner = context;
        const Copies copies = take_copies(Pass::Forward, context.batch, inner.workspace);
        rearrange(input_, context.batch, arrays.input, copies.input, Layout::ChannelsFirst);
        plan_.forward({copies.input, copies.output}, inner);
        rearrange(output_, context.batch, copies.output, arrays.output, Layout::ChannelsLast);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        Context inner = context;
        const Copies copies = take_copies(Pass::Backward, context.batch, inner.workspace);
        if (!linear_) {  // A linear step is given no input.
            rearrange(input_, context.batch, arrays.input, copies.input, Layout::ChannelsFirst);
        }
        rearrange(output_, context.batch, arrays.output_gradient, copies.output, Layout::ChannelsFirst);
        plan_.backward({copies.input, copies.output, copies.input_gradient}, inner);
        rearrange(input_, context.batch, copies.input_gradient, arrays.input_gradient, Layout::ChannelsLast);
    }

private:
    struct Copies {
        void* input;
        void* output;  ///< Or its gradient.
        void* input_gradient;
    };

    [[nodiscard]] Copies take_copies(Pass pass, Index batch, Workspace& memory) const {
        const auto take = [&](const Shape& item, Index items) {
            return memory.take<std::byte>(items * element_count(item) * dtype_bytes(dtype_));
        };
        return {take(input_, batch), take(output_, batch), take(input_, pass == Pass::Backward ? batch : 0)};
    }

    void rearrange(Shape shape, Index batch, const void* source, void* target, Layout to) const {
        shape[0] *= batch;
        const Layout from = to == Layout::ChannelsFirst ? Layout::ChannelsLast : Layout::ChannelsFirst;
        copy_values({source, dtype_, shape, dense_strides(shape, from)}, target, to);
        end_phase(Phase::LayoutCopy);
    }

    const Plan& plan_;
    DType dtype_;
    Shape input_;
    Shape output_;
    bool linear_;
};

/// Each step takes its share of the progress by its operations, and at least some.
double weight_of(std::span<const Outline::Link> links) {
    double total = 0;
    for (const Outline::Link& link : links) {
        total += link.flops + 1;
    }
    return total;
}

}  // namespace

Pipeline::Pipeline(const Outline& outline, std::vector<std::shared_ptr<const Plan>> plans)
    : links_(outline.links),
      plans_(std::move(plans)),
      adapted_(plans_),
      item_bytes_(outline.batch.input_bytes) {
    for (std::size_t position = 0; position < links_.size(); ++position) {
        if (const Outline::Link& link = links_[position]; link.tiling) {
            adapted_[position] = plans_[position] =
                tiled_plan(link.key, *link.tiling, plans_[position], outline.backend->block_copier(link.key));
        } else if (link.key.layout != outline.layout) {
            adapted_[position] = std::make_shared<ChannelsLastAdapter>(*plans_[position], links_[position]);
        }
        recomputed_ = links_[position].linear ? recomputed_ : position;
    }
}

Index Pipeline::workspace_bytes(Pass pass, Index batch, int threads) const {
    Workspace memory;
    std::ignore = take_inputs(links_.size(), batch, memory);
    std::ignore = take_inputs(pass == Pass::Backward ? recomputed_ + 1 : 0, batch, memory);
    Index shared = 0;
    for (std::size_t position = 0; position < links_.size(); ++position) {
        shared = std::max(shared, adapted_[position]->workspace_bytes(pass, batch, threads));
        if (pass == Pass::Backward && position < recomputed_) {
            shared = std::max(shared, adapted_[position]->workspace_bytes(Pass::Forward, batch, threads));
        }
    }
    return memory.used() + shared;
}

Index Pipeline::device_bytes() const {
    Index total = 0;
    for (const std::shared_ptr<const Plan>& plan : plans_) {
        total += plan->device_bytes();
    }
    return total;
}

std::string Pipeline::method() const {
    std::string all;
    for (const std::shared_ptr<const Plan>& plan : plans_) {
        if (const std::string own = plan->method(); !own.empty()) {
            all += (all.empty() ? "" : "; ") + own;
        }
    }
    return all;
}

void Pipeline::forward(const Forward& arrays, const Context& context) const {
    if (links_.empty()) {
        std::memcpy(arrays.output, arrays.input, context.batch * item_bytes_);
    }
    Context inner = context;
    std::vector<void*> values = take_inputs(links_.size(), context.batch, inner.workspace);
    values.back() = arrays.output;
    double progress = 0;
    for (std::size_t position = 0; position < links_.size(); ++position) {
        const Forward own{position > 0 ? values[position] : arrays.input, values[position + 1],
                          links_[position].gives_indices ? arrays.indices : nullptr};
        run_step(position, Pass::Forward, inner, progress, weight_of(links_),
                 [&](const Plan& plan, const Context& part) { plan.forward(own, part); });
    }
}

void Pipeline::backward(const Backward& arrays, const Context& context) const {
    if (links_.empty()) {
        std::memcpy(arrays.input_gradient, arrays.output_gradient, context.batch * item_bytes_);
    }
    Context inner = context;
    std::vector<void*> gradients = take_inputs(links_.size(), context.batch, inner.workspace);
    gradients.front() = arrays.input_gradient;
    const std::vector<void*> values = take_inputs(recomputed_ + 1, context.batch, inner.workspace);
    const auto input_of = [&](std::size_t position) {
        return position > 0 ? values[position] : arrays.input;
    };
    const double total = weight_of(links_) + weight_of(std::span(links_).first(recomputed_));
    double progress = 0;
    for (std::size_t position = 0; position < recomputed_; ++position) {
        run_step(position, Pass::Forward, inner, progress, total, [&](const Plan& plan, const Context& part) {
            plan.forward({input_of(position), values[position + 1]}, part);
        });
    }
    for (std::size_t position = links_.size(); position-- > 0;) {
        const Backward own{input_of(position),
                           position + 1 < links_.size() ? gradients[position + 1] : arrays.output_gradient,
                           gradients[position]};
        run_step(position, Pass::Backward, inner, progress, total,
                 [&](const Plan& plan, const Context& part) { plan.backward(own, part); });
    }
}

std::vector<void*> Pipeline::take_inputs(std::size_t steps, Index batch, Workspace& memory) const {
    std::vector<void*> inputs(links_.size() + 1);
    for (std::size_t position = 1; position < steps; ++position) {
        const PlanKey& key = links_[position].key;
        inputs[position] = memory.take<std::byte>(batch * element_count(key.input) * dtype_bytes(key.dtype));
    }
    return inputs;
}

template <class Call>
void Pipeline::run_step(std::size_t position, Pass pass, const Context& context, double& progress,
                        double total, const Call& call) const {
    const double start = std::exchange(progress, progress + weight_of({&links_[position], 1}));
    const Job part = context.job.part(start / total, progress / total);
    part.check();
    if (context.timer != nullptr) {
        context.timer->begin_step(links_[position].label, pass);
    }
    call(*adapted_[position],
         {context.batch, context.threads, context.workspace, part, context.stream, context.timer});
    if (context.timer != nullptr) {
        context.timer->end_step();
    }
}

}  // namespace scatterscope
