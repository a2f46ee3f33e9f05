#include "engine/pipeline/catalogue.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/reference/reference_backend.h"
#include "engine/core/text.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/pool/pool_step.h"
#include "engine/steps/resize/resize_step.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope {
namespace {

/// Also adds the masked form of its scattering, so a back end must have `scatter`.
Backend with_baselines(Backend backend, std::initializer_list<StepImplementation> baselines) {
    backend.steps.insert(backend.steps.end(), baselines);
    StepImplementation masked = backend.implementation(scatter_step());
    masked.definition = &masked_scatter_step();
    backend.steps.push_back(masked);
    return backend;
}

const Backend& cpu_backend() {
    static const Backend backend = with_baselines(
        cpu::backend(), {fft_on_fftw(), net_on_onednn(net_step()), net_on_onednn(small_net_step())});
    return backend;
}

const Backend& reference_backend() {
    static const Backend backend =
        with_baselines(reference::backend(), {fft_on_fftw(), net_in_plain_loops()});
    return backend;
}

const Backend& cuda_backend() {
    static const Backend backend = with_baselines(
        cuda::backend(), {fft_on_cufft(), net_on_cudnn(net_step()), net_on_cudnn(small_net_step())});
    return backend;
}

constexpr std::array makers{cpu_backend, reference_backend, cuda_backend};

}  // namespace

const std::vector<const StepDefinition*>& step_definitions() {
    static const std::vector definitions{&resize_step(),     &scatter_step(), &pool_step(),
                                         &covariance_step(), &fft_step(),     &net_step()};
    return definitions;
}

Step parse_step(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view name = trim(text.substr(0, colon));
    const std::string_view assignments = colon == std::string_view::npos ? "" : text.substr(colon + 1);
    const auto& definitions = step_definitions();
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
        throw Refusal(fmt::format("{}: {}", name, refusal.what()), refusal.key());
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

std::vector<std::string> migrated_steps(std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), migrated_step);
    return texts;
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
