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
          linear_(link.linear),
          masked_(link.key.masked) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = take_copies(pass, batch, memory);
        return memory.used() + plan_.workspace_bytes(pass, batch, threads);
    }

    void forward(const Forward& arrays, const Context& context) const override {
        Context inner = context;
        const Copies copies = take_copies(Pass::Forward, context.batch, inner.workspace);
        rearrange(input_, context.batch, arrays.input, copies.input, Layout::ChannelsFirst);
        plan_.forward({copies.input, copies.output, nullptr, arranged_mask(arrays.mask, copies, context)},
                      inner);
        rearrange(output_, context.batch, copies.output, arrays.output, Layout::ChannelsLast);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        Context inner = context;
        const Copies copies = take_copies(Pass::Backward, context.batch, inner.workspace);
        if (!linear_) {  // A linear step is given no input.
            rearrange(input_, context.batch, arrays.input, copies.input, Layout::ChannelsFirst);
        }
        rearrange(output_, context.batch, arrays.output_gradient, copies.output, Layout::ChannelsFirst);
        plan_.backward(
            {copies.input, copies.output, copies.input_gradient, arranged_mask(arrays.mask, copies, context)},
            inner);
        rearrange(input_, context.batch, copies.input_gradient, arrays.input_gradient, Layout::ChannelsLast);
    }

private:
    struct Copies {
        void* input;
        void* output;  ///< Or its gradient.
        void* input_gradient;
        void* mask;
    };

    [[nodiscard]] Copies take_copies(Pass pass, Index batch, Workspace& memory) const {
        const auto take = [&](const Shape& item, Index items) {
            return memory.take<std::byte>(items * element_count(item) * dtype_bytes(dtype_));
        };
        return {take(input_, batch), take(output_, batch), take(input_, pass == Pass::Backward ? batch : 0),
                take(input_, masked_ ? batch : 0)};
    }

    const void* arranged_mask(const void* mask, const Copies& copies, const Context& context) const {
        if (masked_) {
            rearrange(input_, context.batch, mask, copies.mask, Layout::ChannelsFirst);
        }
        return masked_ ? copies.mask : nullptr;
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
    bool masked_;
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
        if (links_[position].makes_mask || !links_[position].linear) {
            recomputed_ = position + (links_[position].makes_mask ? 1 : 0);
        }
    }
}

Index Pipeline::workspace_bytes(Pass pass, Index batch, int threads) const {
    Workspace memory;
    std::ignore = take_outputs(links_.size() - 1, batch, memory);
    std::ignore = take_outputs(pass == Pass::Backward ? recomputed_ : 0, batch, memory);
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
        return;
    }
    Context inner = context;
    std::vector<void*> outputs = take_outputs(links_.size() - 1, context.batch, inner.workspace);
    outputs.back() = arrays.output;
    double progress = 0;
    go_forward(links_.size(), connected(arrays, outputs), inner, progress, weight_of(links_));
}

void Pipeline::backward(const Backward& arrays, const Context& context) const {
    if (links_.empty()) {
        std::memcpy(arrays.input_gradient, arrays.output_gradient, context.batch * item_bytes_);
        return;
    }
    Context inner = context;
    const std::vector<void*> gradients = take_outputs(links_.size() - 1, context.batch, inner.workspace);
    const std::vector<Forward> calls = connected({.input = arrays.input, .mask = arrays.mask},
                                                 take_outputs(recomputed_, context.batch, inner.workspace));
    const double total = weight_of(links_) + weight_of(std::span(links_).first(recomputed_));
    double progress = 0;
    go_forward(recomputed_, calls, inner, progress, total);
    const void* gradient = arrays.output_gradient;
    for (auto position = std::ssize(links_) - 1, before = position; position >= 0; position = before) {
        do {
            --before;
        } while (before >= 0 && links_[before].makes_mask);
        const Backward own{calls[position].input, gradient,
                           before >= 0 ? gradients[before] : arrays.input_gradient, calls[position].mask};
        run_step(position, Pass::Backward, inner, progress, total,
                 [&](const Plan& plan, const Context& part) { plan.backward(own, part); });
        gradient = own.input_gradient;
    }
}

std::vector<void*> Pipeline::take_outputs(std::size_t count, Index batch, Workspace& memory) const {
    std::vector<void*> outputs(links_.size());
    for (std::size_t position = 0; position < std::min(count, links_.size()); ++position) {
        const Outline::Link& link = links_[position];
        outputs[position] =
            memory.take<std::byte>(batch * element_count(link.output) * dtype_bytes(link.key.dtype));
    }
    return outputs;
}

std::vector<Plan::Forward> Pipeline::connected(Forward latest, const std::vector<void*>& outputs) const {
    std::vector<Forward> calls;
    for (const Outline::Link& link : links_) {
        calls.push_back({link.makes_mask && !link.key.masked ? latest.mask : latest.input,
                         outputs[calls.size()], link.gives_indices ? latest.indices : nullptr,
                         link.key.masked ? latest.mask : nullptr});
        (link.makes_mask ? latest.mask : latest.input) = calls.back().output;
    }
    return calls;
}

void Pipeline::go_forward(std::size_t count, const std::vector<Forward>& calls, const Context& context,
                          double& progress, double total) const {
    for (std::size_t position = 0; position < count; ++position) {
        run_step(position, Pass::Forward, context, progress, total,
                 [&](const Plan& plan, const Context& part) { plan.forward(calls[position], part); });
    }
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
