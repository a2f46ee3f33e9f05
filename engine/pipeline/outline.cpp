#include "engine/pipeline/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "engine/backends/mask_plans.h"

namespace scatterscope {
namespace {

void require_backward(const Backend& backend, const StepDefinition& step) {
    const auto has_backward = [&](const Backend& each) {
        return each.lacks(step).empty() && each.implementation(step).has_backward;
    };
    if (!has_backward(backend)) {
        const std::string others = list_backends(has_backward);
        throw Refusal(others.empty() ? step.name + " has no backward pass"
                                     : fmt::format("{} has no backward pass on the {} back end; use {}",
                                                   step.name, backend.name, others));
    }
}

/// The number of leading axes that count through the items.
Index batch_axes(const Request& request) {
    if (ends_in_network(request.steps)) {
        return 0;
    }
    return request.layout == Layout::ChannelsFirst && !transform_of(request.steps).couples_channels ? 2 : 1;
}

/// An image that fits in one tile is computed whole.
std::optional<Tiling> tiling_of(const Step& step, const Shape& input) {
    if (!step.traits().tiled) {
        return {};
    }
    Tiling tiling = Tiling::of(step, input);
    return tiling.count() > 1 ? std::optional(std::move(tiling)) : std::nullopt;
}

/// The lists of paths in signatures and results, and their description in a file. With small maps they
/// outweigh the values, so they are counted before they are made.
constexpr double bytes_of_a_path = 2600;

void require_timeable(const Request& request) {
    const Index position = position_of(StepRole::Rival, request.steps);
    if (position == std::ssize(request.steps)) {
        return;
    }
    const StepDefinition& rival = *request.steps[position].definition;
    if (!rival.trains && (request.steps.size() > 1 || request.layout != Layout::ChannelsFirst)) {
        throw Refusal(
            fmt::format("{} is timed alone and with {} nchw", rival.name, wording.option("layout")));
    }
    if (position + 1 < std::ssize(request.steps)) {
        throw Refusal(rival.name + " must be the last step");
    }
}

std::vector<Signature> checked_signatures(const Request& request, const Signature& input) {
    if (request.indices && std::ranges::none_of(request.steps, &Step::selects)) {
        throw Refusal("indices come from max pooling; add a step such as pool:mode=max,kernel=2");
    }
    if (request.masked && input.is_signal()) {
        throw Refusal("a mask is for images, and these are signals",
                      Remedy{"non_finite", {"zero", "mean"}, " to fill their gaps"});
    }
    require_timeable(request);
    require_maskable(request);
    std::vector<Signature> signatures =
        request.tiles ? request.tiles->signatures(request.steps.front(), input) : trace(request.steps, input);
    if (signatures.front().shape() != input.shape() || (request.tiles && !request.comes_in_parts())) {
        throw std::logic_error("some tiles were given other steps, or other pixels, than theirs");
    }
    return signatures;
}

std::string label_of(std::span<const Step> steps, std::size_t position) {
    const StepDefinition* const definition = steps[position].definition;
    const auto earlier = std::ranges::count(steps.first(position), definition, &Step::definition);
    return earlier == 0 ? definition->name : fmt::format("{} {}", definition->name, earlier + 1);
}

/// A step as it will run.
struct Chained {
    Step step;
    std::string label;
    Shape input;
    Shape output;
    bool masked = false;
    bool makes_mask = false;
};

/// The request's steps, with those that a mask needs among them.
std::vector<Chained> chain_of(const Request& request, const std::vector<Signature>& signatures) {
    const std::vector<Step> steps = request.masked ? honouring_mask(request, signatures) : request.steps;
    const MaskSteps& of_masks = mask_steps();
    const StepTraits transform = transform_of(steps);
    const Index honouring = request.masked && transform.global ? position_of(StepRole::Transform, steps) : -1;
    std::vector<Chained> chain;
    Shape shape = signatures.front().shape();
    for (Index position = 0; const Step& step : steps) {
        const Shape next = request.masked ? step.definition->output(step.settings, shape).shape()
                                          : signatures[position + 1].shape();
        if (position == honouring) {
            const MaskSteps::Entry& flag = transform.scatters() ? of_masks.flag : of_masks.flag_unpadded;
            chain.push_back({.step = {&flag.definition, step.settings},
                             .label = "mask",
                             .input = shape,
                             .output = shape,
                             .makes_mask = true});
        } else if (position < honouring && step.definition->masks == MaskPolicy::Follows) {
            chain.push_back(
                {.step = step, .label = "mask", .input = shape, .output = next, .makes_mask = true});
        }
        chain.push_back({step, label_of(steps, position), shape, next, position == honouring});
        shape = next;
        ++position;
    }
    if (request.masked) {
        // A logarithm, say, comes first, since it would make spikes of the filling's undershoots.
        const auto needs_filling = std::ranges::find_if(
            chain, [](const Chained& each) { return each.step.definition->masks != MaskPolicy::Ignores; });
        shape = signatures.front().shape();
        chain.insert(needs_filling, {Step{&of_masks.fill.definition}.with("periodic", transform.periodic),
                                     "mask", shape, shape, true});
        chain.insert(chain.begin(),
                     {Step{&of_masks.find.definition}.with("shared", transform.couples_channels), "mask",
                      shape, shape, true, true});
    }
    return chain;
}

Shape item_of(Shape shape, const Request& request) {
    std::fill_n(shape.begin(), batch_axes(request), 1);
    return shape;
}

Outline::Link link_of(const Chained& each, const Request& request, const Backend& backend) {
    const auto& [step, label, before, after, masked, makes_mask] = each;
    // Tiles need the mask to themselves, for their margins.
    const std::optional<Tiling> tiling = request.tiles || masked ? request.tiles : tiling_of(step, before);
    const StepImplementation& implementation = backend.implementation(*step.definition);
    if (request.backward) {
        require_backward(backend, *step.definition);
    }
    if (request.dtype == DType::Float64 && !implementation.has_float64) {
        throw Refusal(fmt::format("{} computes in float32 only", step.definition->name));
    }
    const PlanKey key{
        .definition = step.definition,
        .settings = step.settings,
        .input = item_of(before, request),
        .dtype = request.dtype,
        .layout = implementation.channels_last || tiling ? request.layout : Layout::ChannelsFirst,
        .device = request.device,
        .backward = request.backward,
        .masked = masked};
    // A part has no count of operations of its own, and as the only step it needs none.
    const double flops = request.tiles || makes_mask ? 0 : step.definition->flops(step.settings, key.input);
    return {.implementation = &implementation,
            .key = key,
            .output = item_of(after, request),
            .linear = step.traits().linear,
            .flops = flops,
            .tiling = tiling,
            .label = label,
            .makes_mask = makes_mask};
}

MemoryEstimate estimate_of(const Outline::Link& link, const Shape& input, const Batch& batch) {
    return link.tiling ? tiled_estimate(*link.implementation, link.planned(),
                                        input[0] * input[1] * link.tiling->count(), batch.threads)
                       : link.implementation->estimate(link.key, batch.count, batch.threads);
}

}  // namespace

PlanKey Outline::Link::planned() const {
    return tiling ? tile_key(key, *tiling) : key;
}

Outline::Outline(const Request& request, const Signature& given)
    : backend(&find_backend(request.backend)), layout(request.layout) {
    request.require_backend();
    const StepTraits transform = transform_of(request.steps);
    bytes = bytes_of_a_path * static_cast<double>(transform.path_count);
    require_memory(bytes, request.memory_limit, "this job, for its list of paths alone,",
                   transform.scatters_signals ? "lower Q, Q2, J or the order" : "lower L, J or the order");
    signatures = checked_signatures(request, given);
    bytes = std::max(bytes, bytes_of_a_path * static_cast<double>(signatures.back().paths.size()));
    const Shape input = given.shape();
    const auto bytes_of = [&](const Shape& shape) {
        return element_count(shape) * dtype_bytes(request.dtype);
    };
    batch = {.count = element_count({input.begin(), input.begin() + batch_axes(request)}),
             .input_bytes = bytes_of(item_of(input, request)),
             .output_bytes = bytes_of(item_of(signatures.back().shape(), request)),
             .backward = request.backward,
             .backward_input =
                 request.masked ||
                 std::ranges::any_of(request.steps, [](const Step& step) { return !step.traits().linear; }),
             .threads = request.threads,
             .device = request.device};

    // Between steps lie values, and in a backward pass their gradients too. The steps share the rest.
    const double copies = request.backward ? 2 : 1;
    double between = 0;
    double shared = 0;
    const std::vector<Chained> chain = chain_of(request, signatures);
    const auto reversed = std::views::reverse(chain);
    const auto last_selecting = std::ranges::find_if(
        reversed, [](const Chained& each) { return each.step.selects() && !each.makes_mask; });
    for (const Chained& each : chain) {
        Link& link = links.emplace_back(link_of(each, request, *backend));
        const MemoryEstimate memory = estimate_of(link, each.input, batch);
        link.table_bytes = memory.tables;
        link.gives_indices = last_selecting != reversed.end() && &*last_selecting == &each;
        if (link.gives_indices) {
            indices = each.output;
            batch.index_bytes = request.indices ? element_count(link.output) * Index{sizeof(Index)} : 0;
        }
        const auto ends =
            static_cast<double>(bytes_of(each.input) * (each.masked ? 2 : 1) + bytes_of(each.output));
        const double rearranged = link.key.layout == layout ? 0 : copies * ends;
        between += &each != &chain.back() ? copies * static_cast<double>(bytes_of(each.output)) : 0;
        shared = std::max(shared, memory.workspace + rearranged);
        bytes += memory.tables;
    }
    const auto count = static_cast<double>(batch.count);
    batch.workspace_bytes = (between + shared) / count;

    // Each end may have a gradient, and a copy in the other layout.
    const auto ends = static_cast<double>(batch.input_bytes + batch.output_bytes);
    bytes += count * (ends * (copies + (layout == Layout::ChannelsLast ? 1 : 0)) +
                      static_cast<double>(batch.index_bytes)) +
             backend->runner_bytes(batch, between + shared);
    const bool could_tile =
        transform.scatters_images() && !transform.tiled && !(request.masked && transform.global);
    const std::string advice =
        std::array{"raise T, or lower the length, the batch, Q or the oversampling",
                   "lower the size, the batch, L or the oversampling", "lower the size or the batch"}
            .at(transformed_axes(request.steps) - 1);
    require_memory(bytes, request.memory_limit, "this job",
                   transform.tiled ? "choose a smaller tile, or " + advice : advice,
                   could_tile ? remedy_in_transform(request.steps, "tile", "auto") : Remedy());
}

}  // namespace scatterscope
