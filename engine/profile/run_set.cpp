#include "engine/profile/run_set.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <set>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

using Facets = std::vector<RunSet::Facet>;

Facets facets_of(const Run& run, const std::string& profile) {
    const Workload& work = run.workload;
    Facets keys;
    std::vector<std::string_view> names;
    for (const std::string_view step : work.steps) {
        const std::size_t colon = std::min(step.find(':'), step.size());
        names.push_back(step.substr(0, colon));
        for (const std::string_view assignment : split(step.substr(std::min(colon + 1, step.size())), ',')) {
            if (const std::size_t equals = assignment.find('='); equals != std::string_view::npos) {
                keys.push_back({fmt::format("{}.{}", names.back(), assignment.substr(0, equals)),
                                std::string(assignment.substr(equals + 1))});
            }
        }
    }
    const Shape size(work.shape.begin() + 2, work.shape.end());
    Facets facets{{"profile", profile},
                  {"backend", run.target.backend},
                  {"pipeline", fmt::to_string(fmt::join(names, "+"))}};
    facets.insert(facets.end(), keys.begin(), keys.end());
    facets.insert(facets.end(), {{"batch", std::to_string(work.shape[0])},
                                 {"channels", std::to_string(work.shape[1])},
                                 {"size", size.size() == 2 && size[0] == size[1] ? std::to_string(size[0])
                                                                                 : format_shape(size)},
                                 {"threads", std::to_string(run.target.threads)},
                                 {"layout", run.target.layout},
                                 {"dtype", work.dtype},
                                 {"pass", work.backward ? "with backward" : "forward"},
                                 {"indices", work.with_indices ? "with indices" : "no indices"}});
    return facets;
}

/// Such a facet is named wherever it differs, and is never the axis of a sweep.
bool is_essential(const std::string& key) {
    return key == "profile" || key == "backend" || key == "pipeline";
}

std::string in_words(const RunSet::Facet& facet) {
    static const std::set<std::string> self_explaining{"profile", "backend", "pipeline", "layout",
                                                       "dtype",   "pass",    "indices",  "net.model"};
    if (self_explaining.contains(facet.key)) {
        return facet.value;
    }
    const std::size_t dot = facet.key.find('.');
    return dot == std::string::npos ? facet.key + " " + facet.value
                                    : facet.key.substr(dot + 1) + "=" + facet.value;
}

}  // namespace

std::string RunSet::Entry::facet(const std::string& key) const {
    const auto found = std::ranges::find(facets, key, &Facet::key);
    return found != facets.end() ? found->value : "";
}

RunSet::RunSet(const std::vector<NamedProfile>& profiles) {
    for (const auto& [name, profile] : profiles) {
        for (const Run& run : profile.runs) {
            entries_.push_back({&run, &profile.machine, facets_of(run, name)});
        }
    }
    find_varying_keys();
    for (Entry& entry : entries_) {
        entry.label = label_without(entry, {});
    }
    find_ratios();
}

std::vector<const RunSet::Entry*> RunSet::timed() const {
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_) {
        if (entry.run->timed()) {
            found.push_back(&entry);
        }
    }
    return found;
}

std::vector<std::string> RunSet::swept_keys() const {
    std::vector<std::string> keys = varying_;
    std::erase_if(keys, is_essential);
    return keys;
}

std::string RunSet::label_without(const Entry& entry, const std::string& key) const {
    std::vector<std::string> words;
    for (const Facet& facet : entry.facets) {
        if (facet.key != key && !facet.value.empty() &&
            (facet.key == "backend" || std::ranges::count(varying_, facet.key) > 0)) {
            words.push_back(in_words(facet));
        }
    }
    return fmt::to_string(fmt::join(words, ", "));
}

bool RunSet::decides(const std::string& cause, const std::string& effect) const {
    std::map<std::string, std::string> seen;
    return std::ranges::all_of(entries_, [&](const Entry& entry) {
        const std::string value = entry.facet(effect);
        return !entry.run->timed() || seen.try_emplace(entry.facet(cause), value).first->second == value;
    });
}

void RunSet::find_varying_keys() {
    std::vector<std::string> keys;
    // A step that comes twice gives a run two values of a key, and that alone is no difference between runs.
    using Values = std::vector<std::string>;
    std::map<std::string, std::set<Values>> values;
    for (const Entry& entry : entries_) {
        std::map<std::string, Values> own;
        for (const Facet& facet : entry.facets) {
            if (std::ranges::count(keys, facet.key) == 0) {
                keys.push_back(facet.key);
            }
            own[facet.key].push_back(facet.value);
        }
        for (auto& [key, list] : own) {
            values[key].insert(std::move(list));
        }
    }
    for (const std::string& key : keys) {
        // What only follows a step's key, as the stride follows the kernel, would add nothing.
        const auto leads = [&](const std::string& earlier) {
            return earlier.find('.') != std::string::npos && decides(earlier, key);
        };
        if (values[key].size() > 1 && (is_essential(key) || std::ranges::none_of(varying_, leads))) {
            varying_.push_back(key);
        }
    }
}

void RunSet::find_ratios() {
    std::vector<double> times;
    const std::vector<const Entry*> runs = timed();
    times.reserve(runs.size());
    for (const Entry* const entry : runs) {
        times.push_back(entry->run->ms_per_image());
    }
    const auto rivals = [&](std::size_t a, std::size_t b) {
        return runs[a]->run->workload == runs[b]->run->workload;
    };
    std::vector<double> least = times;
    bool any_rivals = false;
    for (std::size_t a = 0; a < runs.size(); ++a) {
        for (std::size_t b = 0; b < runs.size(); ++b) {
            if (a != b && rivals(a, b)) {
                least[a] = std::min(least[a], times[b]);
                any_rivals = true;
            }
        }
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        entries_[runs[index] - entries_.data()].ratio =
            times[index] / (any_rivals ? least[index] : std::ranges::min(times));
    }
}

}  // namespace scatterscope
