#include "engine/profile/run_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/core/text.h"
#include "engine/pipeline/request.h"

namespace scatterscope {
namespace {

using Facets = std::vector<RunSet::Facet>;

std::string step_name(const std::string& text) {
    return text.substr(0, text.find(':'));
}

/// A text leaves some keys out at their defaults. A step that is unknown here has only its text.
void add_step_keys(const std::string& text, Facets& facets) {
    const std::string name = step_name(text);
    try {
        const Step step = parse_step(text);
        for (const Parameter& parameter : step.definition->parameters) {
            if (step.settings.applies(parameter.key)) {
                const std::string value = format_value(step.settings.value(parameter.key));
                facets.push_back({name + "." + parameter.key, value.empty() ? "unset" : value});
            }
        }
    } catch (const Refusal&) {
        for (const std::string_view assignment :
             split(std::string_view(text).substr(std::min(name.size() + 1, text.size())), ',')) {
            if (const std::size_t equals = assignment.find('='); equals != std::string_view::npos) {
                facets.push_back({fmt::format("{}.{}", name, assignment.substr(0, equals)),
                                  std::string(assignment.substr(equals + 1))});
            }
        }
    }
}

/// After the first `count` steps. Empty if they are unknown here, or do not fit, or are not as `wanted`.
Shape shape_after(const Workload& work, Index count, bool (*wanted)(const std::vector<Step>&) = nullptr) {
    try {
        element_count(work.shape);
        const std::vector<Step> steps = parse_steps({work.steps.begin(), work.steps.begin() + count});
        return wanted == nullptr || wanted(steps) ? trace(steps, work.shape).back().shape() : Shape();
    } catch (const Refusal&) {
        return {};
    }
}

std::string size_of(const Shape& shape) {
    const Shape size(shape.begin() + 2, shape.end());
    return size.size() == 2 && size[0] == size[1] ? std::to_string(size[0]) : format_shape(size, "×");
}

/// A resize before other steps counts as part of the input, so that "size" is what those steps work on.
Facets facets_of(const Run& run) {
    const Workload& work = run.workload;
    const Shape resized = work.steps.size() > 1 ? shape_after(work, 1, starts_with_resize) : Shape();
    Facets keys;
    std::vector<std::string> names;
    for (const std::string& step : work.steps) {
        add_step_keys(step, keys);
        if (resized.empty() || &step != work.steps.data()) {
            names.push_back(step_name(step));
        } else {
            std::erase_if(keys, [](const RunSet::Facet& facet) {
                return facet.key == "resize.size" || facet.key == "resize.scale";
            });
        }
    }
    Facets facets{{"profile", run.source}, {"pipeline", fmt::to_string(fmt::join(names, "+"))}};
    facets.insert(facets.end(), keys.begin(), keys.end());
    const std::string size = work.shape.size() == 3 ? "length" : "size";
    facets.insert(facets.end(), {{size, size_of(resized.empty() ? work.shape : resized)},
                                 {"input " + size, resized.empty() ? "" : size_of(work.shape)},
                                 {"channels", std::to_string(work.shape[1])},
                                 {"batch", std::to_string(work.shape[0])},
                                 {"backend", run.target.backend},
                                 {"threads", std::to_string(run.target.threads)},
                                 {"layout", run.target.layout},
                                 {"dtype", work.dtype},
                                 {"pass", work.backward ? "with backward" : "forward"},
                                 {"indices", work.with_indices ? "with indices" : "no indices"},
                                 {"mask", work.masked ? "masked" : ""}});
    return facets;
}

/// Such a facet is never the axis of a sweep.
bool is_essential(const std::string& key) {
    return key == "profile" || key == "backend" || key == "pipeline" || key == "channels";
}

/// Without these, a time would say nothing.
bool is_always_named(const RunSet::Facet& facet) {
    static const std::set<std::string> keys{"pipeline", "scatter.J",    "scatter1d.J", "scatter1d.Q",
                                            "length",   "covariance.J", "net.model",   "size",
                                            "batch",    "backend",      "mask"};
    return keys.contains(facet.key) || facet.value == "with backward" ||
           (facet.key == "net.stride" && facet.value != "whole");
}

std::string in_words(const RunSet::Facet& facet) {
    static const std::set<std::string> self_explaining{"profile", "backend", "pipeline", "layout",   "mask",
                                                       "dtype",   "pass",    "indices",  "net.model"};
    const auto& [key, value] = facet;
    if (self_explaining.contains(key) || value.empty() || value == "whole") {
        return value == "net" ? "" : value;  // The model says more.
    }
    if (key == "net.stride") {
        return "front to stride " + value;
    }
    if (key == "size" || key == "input size") {
        return (key == "size" ? "" : "from ") + value + (parse_number<Index>(value) ? "×" + value : "");
    }
    const std::size_t dot = key.find('.');
    return dot == std::string::npos ? key + " " + value : key.substr(dot + 1) + "=" + value;
}

std::string named_by(const Facets& facets, const std::function<bool(const RunSet::Facet&)>& is_named) {
    std::vector<std::string> words;
    for (const RunSet::Facet& facet : facets) {
        if (is_named(facet) && !in_words(facet).empty()) {
            words.push_back(in_words(facet));
        }
    }
    return fmt::to_string(fmt::join(words, ", "));
}

}  // namespace

double RunSet::Entry::output_bytes() const {
    const DType dtype = run->workload.value_type();
    return output.empty()
               ? 0
               : static_cast<double>(element_count(output)) * static_cast<double>(dtype_bytes(dtype));
}

std::string RunSet::Entry::facet(const std::string& key) const {
    const auto found = std::ranges::find(facets, key, &Facet::key);
    return found != facets.end() ? found->value : "";
}

RunSet::RunSet(const Profile& profile, const std::function<bool(const Run&)>& wanted)
    : budget_ms_(profile.budget_ms) {
    const Run* const chosen = profile.baseline();
    baseline_id_ = chosen != nullptr ? chosen->id : 0;
    for (const Run& run : profile.runs) {
        if (wanted && !wanted(run)) {
            continue;
        }
        has_batches_ = has_batches_ || run.images() > 1;
        noun_ = entries_.empty() ? run.workload.noun() : common_noun(noun_, run.workload.noun());
        const Index steps = std::ssize(run.workload.steps);
        Entry& entry = entries_.emplace_back(
            Entry{&run, facets_of(run), steps > 0 ? shape_after(run.workload, steps) : Shape()});
        if (run.timed() && chosen != nullptr && &run != chosen) {
            entry.ratio.emplace(run, *chosen);
        }
    }
    find_varying_keys();
    for (Entry& entry : entries_) {
        entry.description = named_by(
            entry.facets, [this](const Facet& facet) { return is_always_named(facet) || varies(facet.key); });
        entry.label =
            entry.run->number() + " " + (entry.run->name.empty() ? entry.description : entry.run->name);
    }
}

std::vector<const RunSet::Entry*> RunSet::shown() const {
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_) {
        if (!entry.run->hidden) {
            found.push_back(&entry);
        }
    }
    return found;
}

std::vector<const RunSet::Entry*> RunSet::timed() const {
    std::vector<const Entry*> found = shown();
    std::erase_if(found, [](const Entry* entry) { return !entry->run->timed(); });
    return found;
}

const RunSet::Entry* RunSet::find(Index id) const {
    const auto found = std::ranges::find(entries_, id, [](const Entry& entry) { return entry.run->id; });
    return found != entries_.end() ? &*found : nullptr;
}

std::vector<std::string> RunSet::swept_keys() const {
    std::vector<std::string> keys = varying_;
    std::erase_if(keys, is_essential);
    return keys;
}

std::string RunSet::label_without(const Entry& entry, const std::string& key) const {
    const std::string label =
        named_by(entry.facets, [&](const Facet& facet) { return facet.key != key && varies(facet.key); });
    return label.empty() ? entry.run->target.backend : label;
}

bool RunSet::varies(const std::string& key) const {
    return std::ranges::count(varying_, key) > 0;
}

/// As a pool's stride follows its kernel, until it is set.
bool RunSet::only_follows(const std::string& key) const {
    for (const StepDefinition* const step : step_definitions()) {
        for (const Parameter& parameter : step->parameters) {
            if (!parameter.default_from.empty() && key == step->name + "." + parameter.key) {
                return std::ranges::all_of(entries_, [&](const Entry& entry) {
                    return entry.facet(key) == entry.facet(step->name + "." + parameter.default_from);
                });
            }
        }
    }
    return false;
}

void RunSet::find_varying_keys() {
    std::vector<std::string> keys;
    // A step that comes twice gives a run two values of a key, and that alone is no difference between runs.
    using Values = std::vector<std::string>;
    std::map<std::string, std::set<Values>> values;
    for (const Entry& entry : entries_) {
        std::map<std::string, Values> own;
        for (const Facet& facet : entry.facets) {
            if (!values.contains(facet.key) && !own.contains(facet.key)) {
                keys.push_back(facet.key);
            }
            own[facet.key].push_back(facet.value);
        }
        for (auto& [key, list] : own) {
            values[key].insert(std::move(list));
        }
    }
    std::ranges::copy_if(keys, std::back_inserter(varying_), [&](const std::string& key) {
        return values[key].size() > 1 && !only_follows(key);
    });
}

}  // namespace scatterscope
