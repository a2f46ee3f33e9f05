#include "engine/profile/benchmark.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/text.h"
#include "engine/pipeline/catalogue.h"

namespace scatterscope {
namespace {

constexpr std::size_t most_cases = 10'000;
constexpr Index most_swept_length = 1'000'000'000;

bool picks_target(const Sweep& sweep) {
    return sweep.key == "backend" || sweep.key == "threads" || sweep.key == "layout";
}

std::string sweep_key(const Step& step, const Parameter& parameter) {
    return step.definition->name + "." + parameter.key;
}

Index whole_number(const std::string& key, std::string_view text, Index most) {
    const Index number = parse_number<Index>(text).value_or(0);
    if (number < 1 || number > most) {
        throw Refusal(fmt::format("{} must be a whole number from 1 to {}, not '{}'", key, most, text));
    }
    return number;
}

/// One number sets the sides that the transform takes, and at least the rows and columns.
void set_size(Shape& shape, const std::string& value, Index transformed) {
    const std::vector<std::string_view> sides = split(value, 'x');
    if (sides.size() > shape.size() - 2) {
        throw Refusal(
            fmt::format("size must be one number or rows x columns, as in 224x160, not '{}'", value));
    }
    const Index axes = std::max<Index>(
        std::ssize(sides),
        std::min<Index>(std::ssize(shape) - 2, sides.size() == 1 ? std::max<Index>(transformed, 2) : 2));
    for (Index axis = 0; axis < axes; ++axis) {
        shape.end()[axis - axes] = whole_number("size", sides[axis % std::ssize(sides)], most_swept_length);
    }
}

void set_step_key(BenchmarkCase& timed, const std::string& name, const std::string& key,
                  const std::string& value) {
    for (std::size_t position = 0; position < timed.request.steps.size(); ++position) {
        Step& step = timed.request.steps[position];
        if (step.definition->name != name) {
            continue;
        }
        std::string& text = timed.step_texts[position];
        // The settings cannot hold a refused value, so a text that has one is only added to.
        const bool has_refused_value = text != step.text();
        std::string spelled = fmt::format("{}:{}={}", name, key, value);
        try {
            step.settings.set_text(key, value);
            spelled = step.text();
        } catch (const Refusal& refusal) {
            timed.refused = name + ": " + refusal.what();
        }
        text = has_refused_value ? fmt::format("{},{}={}", text, key, value) : spelled;
    }
}

void apply(BenchmarkCase& timed, const std::string& key, const std::string& value) {
    Request& request = timed.request;
    if (key == "batch") {
        timed.shape[0] = whole_number(key, value, most_swept_length);
    } else if (key == "size") {
        set_size(timed.shape, value, transformed_axes(timed.request.steps));
    } else if (key == "threads") {
        request.threads = static_cast<int>(whole_number(key, value, most_threads));
    } else if (key == "layout") {
        request.layout = parse_layout(value);
    } else if (key == "backend") {
        request.backend = find_backend(value).name;
    } else {
        set_step_key(timed, key.substr(0, key.find('.')), key.substr(key.find('.') + 1), value);
    }
}

/// Only once every sweep is applied, since one key can decide whether another applies.
void refuse_unused_values(BenchmarkCase& timed, const std::vector<Sweep>& sweeps) {
    for (const Step& step : timed.request.steps) {
        for (const Parameter& parameter : step.definition->parameters) {
            const std::string key = sweep_key(step, parameter);
            if (std::ranges::count(sweeps, key, &Sweep::key) > 0 && !step.settings.applies(parameter.key) &&
                !is_default(parameter, step.settings.stored(parameter.key))) {
                timed.refused = fmt::format("{} applies only {}", key, parameter.applies.wording);
            }
        }
    }
}

void require_known_keys(const Benchmark& benchmark) {
    std::vector<Step> steps;
    for (const Benchmark::BaseCase& base_case : benchmark.base_cases) {
        steps.insert(steps.end(), base_case.steps.begin(), base_case.steps.end());
    }
    const std::vector<std::string> keys = sweep_keys(steps);
    std::set<std::string> seen;
    for (const Sweep& sweep : benchmark.sweeps) {
        if (std::ranges::count(keys, sweep.key) == 0) {
            throw Refusal(fmt::format("cannot sweep '{}'; use {}", sweep.key, list_alternatives(keys)));
        }
        if (!seen.insert(sweep.key).second) {
            throw Refusal(fmt::format("{} is swept twice; give its values in one list", sweep.key));
        }
    }
}

}  // namespace

Run BenchmarkCase::blank_run() const {
    return {.workload = {shape, step_texts, std::string(dtype_name(request.dtype)), request.backward,
                         request.indices, request.masked},
            .target = {external ? external->name : request.backend, request.threads,
                       name_of(request.layout, layout_names)},
            .device = external ? external->device : find_backend(request.backend).device_name(request.device),
            .skipped = refused,
            .external = external.has_value()};
}

Sweep Sweep::parse(std::string_view text) {
    const std::size_t equals = text.find('=');
    Sweep sweep{std::string(trim(text.substr(0, equals)))};
    for (const std::string_view value :
         split(equals == std::string_view::npos ? "" : text.substr(equals + 1), ',')) {
        if (!value.empty()) {
            sweep.values.emplace_back(value);
        }
    }
    if (sweep.values.empty()) {
        throw Refusal(fmt::format("the sweep '{}' has no values; write it as in batch=1,4,16", text));
    }
    return sweep;
}

void Benchmark::add_rival(const Step& step) {
    BaseCase rival = base_cases.at(0);
    rival.steps.erase(
        std::ranges::find_if(rival.steps, [](const Step& each) { return !each.definition->resizes; }),
        rival.steps.end());
    rival.steps.push_back(step);
    rival.shape[1] = ends_in_network(rival.steps) ? 3 : rival.shape[1];
    rival.is_rival = true;
    base_cases.push_back(std::move(rival));
}

Benchmark Benchmark::of(const Workload& workload, const Target& target) const {
    Benchmark other{.base_cases = {{workload.shape, parse_steps(workload.steps)}},
                    .base = {.backend = find_backend(target.backend).name,
                             .threads = target.threads,
                             .dtype = workload.value_type(),
                             .memory_limit = base.memory_limit,
                             .layout = parse_layout(target.layout),
                             .indices = workload.with_indices,
                             .backward = workload.backward,
                             .device = target.backend == "cuda" ? base.device : 0,
                             .masked = workload.masked},
                    .input = workload.masked == base.masked ? input : nullptr,
                    .machine = machine};
    if (workload.masked && !other.input) {
        throw Refusal(
            "that run had a mask, which a profile does not keep; open its image, and time it there");
    }
    return other;
}

std::vector<BenchmarkCase> Benchmark::cases() const {
    require_known_keys(*this);
    std::vector<BenchmarkCase> all;
    for (const BaseCase& base_case : base_cases) {
        BenchmarkCase& timed =
            all.emplace_back(BenchmarkCase{base, base_case.shape, {}, step_texts(base_case.steps)});
        timed.request.steps = base_case.steps;
        timed.request.indices = (base.indices || base_case.indices) && !base_case.is_rival;
        timed.request.masked = base.masked && !base_case.is_rival;
    }
    std::vector<BenchmarkCase> external;
    for (const ExternalCall& call : external_calls) {
        external.emplace_back(all.front()).external = call;
    }
    std::vector<Sweep> ordered;
    std::ranges::remove_copy_if(sweeps, std::back_inserter(ordered), picks_target);
    std::ranges::copy_if(sweeps, std::back_inserter(ordered), picks_target);
    for (const Sweep& sweep : ordered) {
        if (all.size() * sweep.values.size() > most_cases) {
            throw Refusal(fmt::format("the sweeps make over {} runs; give fewer values", most_cases));
        }
        for (const BenchmarkCase& timed : std::exchange(all, {})) {
            if (std::ranges::count(sweep_keys(timed.request.steps), sweep.key) == 0) {
                all.push_back(timed);  // It lacks that step, so every value would time the same.
                continue;
            }
            for (const std::string& value : sweep.values) {
                apply(all.emplace_back(timed), sweep.key, value);
            }
        }
    }
    const bool any_gpu =
        std::ranges::any_of(all, [](const BenchmarkCase& each) { return each.request.backend == "cuda"; });
    for (BenchmarkCase& timed : all) {
        refuse_unused_values(timed, sweeps);
        // The device that was chosen is a GPU, and the other back ends would refuse its number.
        if (any_gpu && timed.request.backend != "cuda") {
            timed.request.device = 0;
        }
    }
    all.insert(all.end(), external.begin(), external.end());
    return all;
}

Shape parse_shape(std::string_view text) {
    Shape shape;
    for (const std::string_view piece : split(text, 'x')) {
        shape.push_back(parse_number<Index>(piece).value_or(0));
    }
    if (shape.size() < 3 || shape.size() > 5 || std::ranges::min(shape) < 1) {
        throw Refusal(fmt::format("{} must be BxCxN, BxCxHxW or BxCxDxHxW, as in 128x3x32x32, not '{}'",
                                  wording.option("shape"), text));
    }
    return shape;
}

std::vector<std::string> sweep_keys(const std::vector<Step>& steps) {
    std::vector<std::string> keys{"batch", "size", "threads", "layout", "backend"};
    for (const Step& step : steps) {
        for (const Parameter& parameter : step.definition->parameters) {
            const std::string key = sweep_key(step, parameter);
            if (std::ranges::count(keys, key) == 0) {
                keys.push_back(key);
            }
        }
    }
    return keys;
}

}  // namespace scatterscope
