#include "engine/pipeline/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/steps/covariance/covariance_step.h"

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
    return request.layout == Layout::ChannelsFirst ? 2 : 1;
}

/// An image that fits in one tile is computed whole.
std::optional<Tiling> tiling_of(const Step& step, const Shape& input) {
    if (!asks_for_tiles(step)) {
        return {};
    }
    Tiling tiling = Tiling::of(step, input);
    return tiling.count() > 1 ? std::optional(std::move(tiling)) : std::nullopt;
}

std::string memory_remedy(const Request& request) {
    const Index position = steps_before_scattering(request.steps);
    std::string lower = "lower the size, the batch, L or the oversampling";
    if (position == std::ssize(request.steps)) {
        return lower;
    }
    return (asks_for_tiles(request.steps[position]) ? "choose a smaller tile, or "
                                                    : "give scatter tile=auto, or ") +
           lower;
}

/// The lists of paths in signatures and results, and their description in a file. With small maps they
/// outweigh the values, so they are counted before they are made.
double path_bytes(const std::vector<Step>& steps) {
    constexpr double each = 2600;
    const auto covariance = std::ranges::find(steps, &covariance_step(), &Step::definition);
    return each * static_cast<double>(covariance != steps.end()
                                          ? CovarianceLayout(covariance->settings).entry_count()
                                          : paths_of(steps).count());
}

std::vector<Signature> checked_signatures(const Request& request, const Shape& input) {
    if (request.indices && std::ranges::none_of(request.steps, &Step::selects)) {
        throw Refusal("indices come from max pooling; add a step such as pool:mode=max,kernel=2");
    }
    require_timeable(request.steps, request.layout);
    std::vector<Signature> signatures =
        request.tiles ? request.tiles->signatures(request.steps.front(), input) : trace(request.steps, input);
    if (signatures.front().shape != input || (request.tiles && !request.comes_in_parts())) {
        throw std::logic_error("some tiles were given other steps, or other pixels, than theirs");
    }
    return signatures;
}

std::string label_of(std::span<const Step> steps, std::size_t position) {
    const StepDefinition* const definition = steps[position].definition;
    const auto earlier = std::ranges::count(steps.first(position), definition, &Step::definition);
    return earlier == 0 ? definition->name : fmt::format("{} {}", definition->name, earlier + 1);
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

Outline::Outline(const Request& request, const Shape& input)
    : backend(&find_backend(request.backend)), layout(request.layout) {
    request.require_backend();
    bytes = path_bytes(request.steps);
    require_memory(bytes, request.memory_limit, "this job, for its list of paths alone,",
                   "lower L, J or the order");
    signatures = checked_signatures(request, input);

    const Index axes = batch_axes(request);
    const auto item_of = [axes](Shape shape) {
        std::fill_n(shape.begin(), axes, 1);
        return shape;
    };
    const auto bytes_of = [&](const Shape& shape) {
        return element_count(shape) * dtype_bytes(request.dtype);
    };
    batch = {.count = element_count({input.begin(), input.begin() + axes}),
             .input_bytes = bytes_of(item_of(input)),
             .output_bytes = bytes_of(item_of(signatures.back().shape)),
             .backward = request.backward,
             .backward_input = !std::ranges::all_of(request.steps, &Step::is_linear),
             .threads = request.threads,
             .device = request.device};

    // Between steps lie values, and in a backward pass their gradients too. The steps share the rest.
    const double copies = request.backward ? 2 : 1;
    double between = 0;
    double shared = 0;
    for (std::size_t position = 0; position < request.steps.size(); ++position) {
        const Step& step = request.steps[position];
        const Shape& before = signatures[position].shape;
        const Shape& after = signatures[position + 1].shape;
        const std::optional<Tiling> tiling = request.tiles ? request.tiles : tiling_of(step, before);
        const StepImplementation& implementation =
            backend->implementation(*(tiling ? tiling->step : step).definition);
        if (request.backward) {
            require_backward(*backend, *step.definition);
        }
        const PlanKey key{step.definition,
                          step.settings,
                          item_of(before),
                          request.dtype,
                          implementation.channels_last || tiling ? layout : Layout::ChannelsFirst,
                          request.device,
                          request.backward};
        const bool gives_indices =
            step.selects() &&
            std::ranges::none_of(std::span(request.steps).subspan(position + 1), &Step::selects);
        // A part has no count of operations of its own, and as the only step it needs none.
        Link& link =
            links.emplace_back(Link{&implementation, key, item_of(after), step.is_linear(), gives_indices,
                                    request.tiles ? 0 : step.definition->flops(step.settings, key.input), 0,
                                    tiling, label_of(request.steps, position)});
        const MemoryEstimate memory = estimate_of(link, before, batch);
        link.table_bytes = memory.tables;
        if (gives_indices) {
            indices = after;
            batch.index_bytes = request.indices ? element_count(item_of(after)) * Index{sizeof(Index)} : 0;
        }
        const double rearranged =
            key.layout == layout ? 0 : copies * static_cast<double>(bytes_of(before) + bytes_of(after));
        between += position > 0 ? copies * static_cast<double>(bytes_of(before)) : 0;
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
    require_memory(bytes, request.memory_limit, "this job", memory_remedy(request));
}

}  // namespace scatterscope
