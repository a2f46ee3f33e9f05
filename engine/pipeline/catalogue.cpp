#include "engine/pipeline/catalogue.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/covariance/covariance_plan.h"
#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/mask_plans.h"
#include "engine/backends/pointwise_plan.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/backends/signal_plan.h"
#include "engine/backends/volume/volume_plan.h"
#include "engine/core/text.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/log/log_step.h"
#include "engine/steps/pool/pool_step.h"
#include "engine/steps/resize/resize_step.h"
#include "engine/steps/scatter/scatter_step.h"
#include "engine/steps/signal/scatter1d_step.h"
#include "engine/steps/volume/scatter3d_step.h"

namespace scatterscope {
namespace {

struct Listed {
    const StepDefinition* definition;
    Implementations implementations;
};

Implementations tuned_on_cpu(Implementations all, const StepImplementation& tuned) {
    all.cpu = tuned;
    return all;
}

Implementations signal_scattering() {
    return tuned_on_cpu(scatter1d_at_every_site(), cpu::scatter1d());
}

/// Every step that a user can name, in the order that the window chains them.
const std::vector<Listed>& list_of_steps() {
    static const std::vector<Listed> list{
        {&resize_step(), {reference::resize(), cpu::resize(), cuda::resize()}},
        {&scatter_step(), {reference::scatter(), cpu::scatter(), cuda::scatter()}},
        {&scatter1d_step(), signal_scattering()},
        {&scatter3d_step(), tuned_on_cpu(scatter3d_at_every_site(), cpu::scatter3d())},
        {&pool_step(), {reference::pool(), cpu::pool(), cuda::pool()}},
        {&covariance_step(), tuned_on_cpu(covariance_at_every_site(), cpu::covariance())},
        {&log_step(), pointwise<logarithm_of>()},
        {&fft_step(), {.reference = fft_on_fftw(), .cuda = fft_on_cufft()}},
        {&net_step(), {.cpu = net_on_onednn(), .cuda = net_on_cudnn()}},
    };
    return list;
}

/// A back end takes the first of `Ways` that a step has.
template <Backend (*Make)(), auto... Ways>
const Backend& with_steps() {
    static const Backend backend = [] {
        std::vector<Listed> all = list_of_steps();
        all.push_back({&small_net_step(), {net_in_plain_loops(), net_on_onednn(), net_on_cudnn()}});
        all.push_back({&scatter1d_block_step(), signal_scattering()});
        for (const MaskSteps::Entry* const step :
             {&mask_steps().find, &mask_steps().fill, &mask_steps().flag, &mask_steps().flag_unpadded}) {
            all.push_back({&step->definition, step->implementations});
        }
        Backend made = Make();
        for (const auto& [definition, implementations] : all) {
            for (const std::optional<StepImplementation>& way : {implementations.*Ways...}) {
                if (way) {
                    made.steps.emplace(definition, *way);
                }
            }
        }
        return made;
    }();
    return backend;
}

constexpr std::array makers{with_steps<cpu::backend, &Implementations::cpu, &Implementations::reference>,
                            with_steps<reference::backend, &Implementations::reference>,
                            with_steps<cuda::backend, &Implementations::cuda>};

}  // namespace

std::vector<const StepDefinition*> step_definitions() {
    std::vector<const StepDefinition*> definitions;
    std::ranges::transform(list_of_steps(), std::back_inserter(definitions), &Listed::definition);
    return definitions;
}

Step parse_step(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view name = trim(text.substr(0, colon));
    const std::string_view assignments = colon == std::string_view::npos ? "" : text.substr(colon + 1);
    const std::vector definitions = step_definitions();
    const auto found = std::ranges::find(definitions, name, &StepDefinition::name);
    if (found == definitions.end()) {
        std::vector<std::string> names;
        std::ranges::transform(definitions, std::back_inserter(names), &StepDefinition::name);
        throw Refusal(fmt::format("there is no step '{}'; use {}, as in scatter:J=3,L=8", name,
                                  list_alternatives(names)));
    }
    try {
        return {*found, Settings::parse((*found)->parameters, assignments)};
    } catch (const Refusal& refusal) {
        throw refusal.after(fmt::format("{}: ", name));
    }
}

std::vector<Step> parse_steps(const std::vector<std::string>& texts) {
    std::vector<Step> steps;
    std::ranges::transform(texts, std::back_inserter(steps), parse_step);
    return steps;
}

std::string migrated_step(std::string text) {
    const std::size_t colon = text.find(':');
    if (trim(std::string_view(text).substr(0, colon)) == covariance_step().name &&
        text.find("border") == std::string::npos) {
        text += colon == std::string::npos ? ":border=periodic" : ",border=periodic";
    }
    return text;
}

std::vector<std::string> whole_texts(std::vector<std::string> saved) {
    for (std::string& text : saved) {
        text = migrated_step(text);
        try {
            text = parse_step(text).text();
        } catch (const Refusal&) {
            continue;  // A run that was skipped keeps the value that was refused.
        }
    }
    return saved;
}

const std::vector<std::reference_wrapper<const Backend>>& backends() {
    static const auto all =
        std::apply([](auto... make) { return std::vector{std::cref(make())...}; }, makers);
    return all;
}

const Backend& find_backend(std::string_view name) {
    for (const auto make : makers) {
        if (make().name == name) {
            return make();
        }
    }
    throw Refusal(fmt::format("there is no backend '{}'; use {}", name, list_backends()));
}

std::string list_backends(const std::function<bool(const Backend&)>& suits) {
    std::vector<std::string> names;
    for (const Backend& backend : backends()) {
        if (backend.available() && suits(backend)) {
            names.push_back(backend.name);
        }
    }
    return list_alternatives(names);
}

}  // namespace scatterscope
