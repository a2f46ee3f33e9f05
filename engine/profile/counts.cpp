#include "engine/profile/counts.h"

#include <algorithm>

#include "engine/backends/mask_plans.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// The phases that do each of the three parts of `CascadeWork::of`.
const std::array<std::vector<Phase>, 3>& phases_of_work() {
    using enum Phase;
    static const std::array<std::vector<Phase>, 3> phases{
        {{Filter, FilterAndFft},
         {Fft, FilterAndFft, Modulus, FftAndModulus, ModulusAndLowPass},
         {LowPass, ModulusAndLowPass}}};
    return phases;
}

/// Divides some work among the stages that do it, by their times.
void share_out(const WorkCount& work, double repeats, std::vector<Stage>& stages,
               const std::function<bool(const StageKey&)>& does_it) {
    double total_ms = 0;
    for (const Stage& stage : stages) {
        total_ms += does_it(stage.key) ? stage.ms : 0;
    }
    for (Stage& stage : stages) {
        if (does_it(stage.key) && stage.ms > 0) {
            stage.flops += repeats * work.flops * stage.ms / total_ms;
            stage.bytes += repeats * work.bytes * stage.ms / total_ms;
            stage.shares_count = stage.shares_count || stage.ms < total_ms;
        }
    }
}

void count_scattering(std::vector<Stage>& stages, const Outline::Link& link, Index planes, Pass pass) {
    const PlanKey key = link.planned();
    const CascadeWork whole = key.definition->work(key.settings, key.input);
    planes *= link.tiling ? link.tiling->count() : 1;
    for (const Layer& layer : whole.cascade.layers) {
        const auto in_layer = [&](const StageKey& stage) {
            return stage.step == link.label && stage.order == layer.order && stage.scale == layer.scale;
        };
        for (std::size_t part = 0; const WorkCount& work : whole.of(layer)) {
            const std::vector<Phase>& phases = phases_of_work().at(part++);
            share_out(work, static_cast<double>(planes), stages, [&](const StageKey& stage) {
                return in_layer(stage) && std::ranges::any_of(phases, [&](Phase phase) {
                           return stage.name == name_of(phase, phase_names) + suffix_of(pass);
                       });
            });
        }
        for (Stage& stage : stages) {
            if (pass == Pass::Forward && in_layer(stage.key)) {
                const Index earlier = stage.ffts.empty() ? 0 : stage.ffts[0];
                stage.ffts = whole.lengths(layer.level);
                stage.ffts.insert(stage.ffts.begin(), earlier + planes * layer.signal_count);
            }
        }
    }
}

}  // namespace

double counted_flops(const Request& request, const Shape& input) {
    const std::vector<Signature> signatures = trace(request.steps, input);
    double forward = 0;
    double last = 0;
    for (std::size_t position = 0; position < request.steps.size(); ++position) {
        const Step& step = request.steps[position];
        forward += last = step.definition->flops(step.settings, signatures[position].shape());
    }
    const double to_weights = ends_in_network(request.steps) ? last : 0;
    return request.backward ? 2 * forward + to_weights : forward;
}

double counted_bytes(const Request& request, const Shape& input) {
    const std::vector<Signature> signatures = trace(request.steps, input);
    Index total = 0;
    Index last_indices = 0;
    Index all_indices = 0;
    for (std::size_t position = 0; position < request.steps.size(); ++position) {
        const Index outputs = element_count(signatures[position + 1].shape());
        total += (element_count(signatures[position].shape()) + outputs) * dtype_bytes(request.dtype);
        if (request.steps[position].selects()) {
            last_indices = outputs * dtype_bytes(DType::Int64);
            all_indices += last_indices;
        }
    }
    if (request.backward) {
        total += all_indices;
    } else if (request.indices) {
        total += last_indices;
    }
    if (ends_in_network(request.steps)) {
        total += network_of(request.steps.back().settings, signatures.end()[-2].shape()).parameter_count() *
                 dtype_bytes(request.dtype);
    }
    return static_cast<double>(total) * (request.backward ? 2 : 1);
}

void count_stages(std::vector<Stage>& stages, const Outline& outline) {
    const Shape input = outline.signatures.front().shape();
    for (const Outline::Link& link : outline.links) {
        if (link.label == mask_steps().fill.definition.name ||
            std::ranges::any_of(stages, [&](const Stage& stage) {
                return stage.key.step == link.label && !stage.shape.empty();
            })) {
            continue;
        }
        for (const Pass pass : {Pass::Forward, Pass::Backward}) {
            if (link.key.definition->work != nullptr) {
                count_scattering(stages, link, input[0] * input[1], pass);
                continue;
            }
            const auto bytes = static_cast<double>(
                (element_count(link.key.input) + element_count(link.output)) * dtype_bytes(link.key.dtype));
            share_out({link.flops, bytes}, static_cast<double>(outline.batch.count), stages,
                      [&](const StageKey& stage) {
                          return stage.step == link.label &&
                                 stage.name.ends_with(suffix_of(Pass::Backward)) ==
                                     (pass == Pass::Backward) &&
                                 !stage.name.starts_with(name_of(Phase::LayoutCopy, phase_names));
                      });
        }
    }
}

}  // namespace scatterscope
