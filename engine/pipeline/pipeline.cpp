#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "engine/core/team_timer.h"
#include "engine/pipeline/layout_adapter.h"

namespace scatterscope {
namespace {

/// Indices are computed only where they, or a gradient, were asked for.
StepProblem problem_of(const Request& request, std::size_t position, const Shape& input) {
    const Step& step = request.steps[position];
    const bool reported =
        request.indices &&
        std::ranges::none_of(std::span(request.steps).subspan(position + 1), &Step::selects);
    return {.definition = step.definition,
            .settings = step.settings,
            .input = input,
            .dtype = request.dtype,
            .layout = request.layout,
            .threads = request.threads,
            .indices = step.selects() && (reported || request.backward),
            .backward = request.backward};
}

PipelineProblem whole_problem(const Request& request, const std::vector<Signature>& signatures) {
    PipelineProblem whole{
        .output = signatures.back().shape, .device = request.device, .indices = request.indices};
    for (std::size_t position = 0; position < request.steps.size(); ++position) {
        whole.steps.push_back(problem_of(request, position, signatures[position].shape));
    }
    return whole;
}

bool runs_as_one(const Backend& backend, const Request& request) {
    return backend.plan_pipeline && !request.steps.empty();
}

void require_passes(const Request& request) {
    if (request.indices && std::ranges::none_of(request.steps, &Step::selects)) {
        throw Refusal("indices come from max pooling; add a step such as pool:mode=max,kernel=2");
    }
    for (const Step& step : request.steps) {
        if (step.definition->for_timing_only &&
            (request.steps.size() > 1 || request.layout != Layout::ChannelsFirst)) {
            throw Refusal(step.definition->name + " is timed alone and with --layout nchw");
        }
        if (request.backward && !step.definition->differentiable) {
            throw Refusal(step.definition->name +
                          " has no backward pass; a gradient can go through resize, pool and net only");
        }
    }
}

Index* indices_or_null(Tensor& indices) {
    return indices.size() > 0 ? indices.values<Index>().data() : nullptr;
}

}  // namespace

double require_runnable(const Request& request, const Shape& input) {
    const Backend& backend = find_backend(request.backend);
    backend.require(request.dtype, request.device);
    require_passes(request);
    const std::vector<Signature> signatures = trace(request.steps, input);
    for (const Step& step : request.steps) {
        backend.require_step(*step.definition);
    }
    const auto bytes_of = [](const Signature& signature, DType dtype) {
        return static_cast<double>(element_count(signature.shape) * dtype_bytes(dtype));
    };
    // Each end may have a copy in the other layout, and a gradient.
    const double ends =
        bytes_of(signatures.front(), request.dtype) + bytes_of(signatures.back(), request.dtype);
    double bytes = bytes_of(signatures.front(), request.dtype) + (request.backward ? ends : 0) +
                   (request.layout == Layout::ChannelsLast ? ends : 0);
    const PipelineProblem whole = whole_problem(request, signatures);
    if (runs_as_one(backend, request)) {
        bytes += backend.pipeline_bytes(whole) + bytes_of(signatures.back(), request.dtype);
    } else {
        for (std::size_t position = 0; position < whole.steps.size(); ++position) {
            const StepProblem& problem = whole.steps[position];
            const Signature& output = signatures[position + 1];
            bytes += bytes_in_layout(backend.implementation(*problem.definition), problem) +
                     bytes_of(output, request.dtype) + (problem.indices ? bytes_of(output, DType::Int64) : 0);
        }
    }
    require_memory(bytes, request.memory_limit, "this job",
                   "lower the size, the batch, L or the oversampling");
    return bytes;
}

Pipeline::Pipeline(const Request& request, const Shape& input, PlanCache& cache, const Job& job)
    : threads_(request.threads),
      dtype_(request.dtype),
      layout_(request.layout),
      differentiable_(request.backward),
      signatures_(trace(request.steps, input)),
      input_port_{dense_strides(input, layout_)},
      output_port_{dense_strides(output().shape, layout_)} {
    require_runnable(request, input);
    const Backend& backend = find_backend(request.backend);
    const PipelineProblem whole = whole_problem(request, signatures_);
    const bool as_one = runs_as_one(backend, request);
    if (as_one) {
        links_.push_back({cache.plan(backend, whole, job.quiet()), 0});
    }
    for (std::size_t position = 0; position < whole.steps.size(); ++position) {
        const StepProblem& problem = whole.steps[position];
        const Signature& result = signatures_[position + 1];
        if (!as_one) {
            const StepImplementation& implementation = backend.implementation(*problem.definition);
            links_.push_back({cache.plan(implementation, problem, job.quiet()), 0,
                              implementation.names_stages ? "" : problem.definition->name,
                              &result == &output() ? Tensor() : make_array(result)});
        }
        links_.back().flops += problem.definition->flops(problem.settings, problem.input) *
                               (problem.backward ? 2 + static_cast<int>(problem.definition->trains) : 1);
        if (problem.indices && (!as_one || request.indices)) {
            links_.back().indices = Tensor(result.shape, DType::Int64, layout_);
        }
    }
}

double Pipeline::flops() const {
    double total = 0;
    for (const Link& link : links_) {
        total += link.flops;
    }
    return total;
}

template <class Action>
void Pipeline::for_each_link(bool in_reverse, const Job& job, Probe* probe, Action action) {
    // Each step takes its share of the progress by its operations, and at least some.
    const double total = flops() + static_cast<double>(links_.size());
    double done = 0;
    Breakdown* const breakdown = breakdown_of(probe);
    std::optional<double> idle_ms;
    for (std::size_t turn = 0; turn < links_.size(); ++turn) {
        const std::size_t position = in_reverse ? links_.size() - 1 - turn : turn;
        const double start = std::exchange(done, done + links_[position].flops + 1);
        Link& link = links_[position];
        std::optional<TeamTimer> timer;
        if (breakdown != nullptr && !link.name.empty()) {
            timer.emplace(threads_);
        }
        action(link, position > 0 ? &links_[position - 1] : nullptr, job.part(start / total, done / total));
        if (timer) {
            idle_ms =
                idle_ms.value_or(0) + timer->finish(link.name + (in_reverse ? " backward" : ""), *breakdown);
        }
    }
    if (idle_ms) {
        breakdown->add("idle", *idle_ms);
    }
}

void Pipeline::execute(const TensorView& input, Tensor& output, const Job& job, Probe* probe) {
    require_array(output, signatures_.back(), output_port_);
    const TensorView source = admit(input, signatures_.front(), input_port_);
    if (links_.empty()) {
        output.assign(source);
    }
    for_each_link(false, job, probe, [&](Link& link, Link* previous, const Job& part) {
        link.plan->execute(
            {previous != nullptr ? previous->output : source, &link == &links_.back() ? output : link.output,
             indices_or_null(link.indices), probe},
            part);
    });
}

void Pipeline::backward(const TensorView& output_gradient, Tensor& input_gradient, const Job& job,
                        Probe* probe) {
    if (!differentiable_) {
        throw std::logic_error("this pipeline was not planned for a backward pass");
    }
    require_array(input_gradient, signatures_.front(), input_port_);
    const TensorView source = admit(output_gradient, signatures_.back(), output_port_);
    if (links_.empty()) {
        input_gradient.assign(source);
    }
    for_each_link(true, job, probe, [&](Link& link, Link* previous, const Job& part) {
        link.plan->backward(
            {&link == &links_.back() ? source : link.output,
             previous != nullptr ? previous->output : input_gradient, indices_or_null(link.indices), probe},
            part);
    });
}

const Tensor& Pipeline::indices() const {
    for (const Link& link : std::views::reverse(links_)) {
        if (link.indices.size() > 0) {
            return link.indices;
        }
    }
    throw std::logic_error("this pipeline was not planned to keep indices");
}

TensorView Pipeline::admit(const TensorView& view, const Signature& signature, Port& port) const {
    if (!std::ranges::equal(view.shape, signature.shape) || view.strides.size() != view.shape.size() ||
        view.dtype != dtype_) {
        throw std::logic_error("a pipeline was given a view that it was not planned for");
    }
    if (view.is_arranged_as(port.strides)) {
        return view;
    }
    if (port.gathered.size() == 0) {
        port.gathered = make_array(signature);
    }
    port.gathered.assign(view);
    return port.gathered;
}

void Pipeline::require_array(const Tensor& array, const Signature& signature, const Port& port) const {
    if (array.shape() != signature.shape || array.dtype() != dtype_ ||
        !TensorView(array).is_arranged_as(port.strides)) {
        throw std::logic_error("a pipeline was asked to fill an array that it was not planned for");
    }
}

}  // namespace scatterscope
