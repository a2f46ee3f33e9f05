#include "engine/profile/stages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

std::vector<std::string> words_of(const StageKey& part) {
    std::vector<std::string> words;
    if (!part.step.empty()) {
        words.push_back(part.step);
    }
    if (part.order != StageKey::none) {
        words.push_back(fmt::format("order {}", part.order));
    }
    if (part.scale != StageKey::none) {
        words.push_back(fmt::format("scale {}", part.scale));
    }
    if (!part.name.empty() && part.name != part.step) {
        words.push_back(part.name);
    }
    return words.empty() ? std::vector<std::string>{"all stages"} : words;
}

std::vector<Stage> for_one_image(std::vector<Stage> stages, double images) {
    for (Stage& stage : stages) {
        stage.ms /= images;
        std::ranges::for_each(stage.samples_ms, [images](double& ms) { ms /= images; });
    }
    return stages;
}

/// The most that any stage's share of the work varies between calls, as an interquartile range.
double widest_share_spread(const std::vector<Stage>& stages) {
    std::vector<Stage> work = summed_by_kind(stages);
    std::erase_if(work, [](const Stage& stage) { return !stage.key.is_work(); });
    const Stage total = total_of(work);
    double widest = 0;
    for (Stage& stage : work) {
        std::ranges::transform(stage.samples_ms, total.samples_ms, stage.samples_ms.begin(),
                               [](double ms, double all) { return all > 0 ? ms / all : 0; });
        widest = std::max(widest, Statistics(stage.samples_ms).interquartile_range());
    }
    return widest;
}

}  // namespace

std::vector<Stage> summed_by(const std::vector<Stage>& stages,
                             const std::function<StageKey(const Stage&)>& key_of) {
    std::vector<Stage> sums;
    for (const Stage& stage : stages) {
        const StageKey key = key_of(stage);
        const auto sum = std::ranges::find(sums, key, &Stage::key);
        if (sum == sums.end()) {
            sums.emplace_back(stage).key = key;
            continue;
        }
        sum->ms += stage.ms;
        std::ranges::transform(sum->samples_ms, stage.samples_ms, sum->samples_ms.begin(), std::plus());
        sum->shape.clear();
        sum->flops += stage.flops;
        sum->bytes += stage.bytes;
        sum->shares_count = sum->shares_count || stage.shares_count;
    }
    return sums;
}

std::vector<Stage> summed_by_name(const std::vector<Stage>& stages) {
    return summed_by(stages, [](const Stage& stage) { return StageKey{stage.key.name}; });
}

std::string kind_of(const Stage& stage) {
    return stage.shape.empty() ? stage.key.name : stage.key.name.substr(stage.key.name.find(' ') + 1);
}

std::vector<Stage> summed_by_kind(const std::vector<Stage>& stages) {
    return summed_by(stages, [](const Stage& stage) { return StageKey{kind_of(stage)}; });
}

std::vector<Stage> summed_by_layer(const std::vector<Stage>& stages) {
    return summed_by(stages, [](const Stage& stage) {
        StageKey key = stage.key;
        key.name = key.step.empty() ? key.name : "";
        return key;
    });
}

bool covers(const StageKey& part, const StageKey& key) {
    return (part.name.empty() || part.name == key.name) && (part.step.empty() || part.step == key.step) &&
           (part.order == StageKey::none || part.order == key.order) &&
           (part.scale == StageKey::none || part.scale == key.scale);
}

std::vector<Stage> stages_in(const std::vector<Stage>& stages, const StageKey& part) {
    std::vector<Stage> found;
    std::ranges::copy_if(stages, std::back_inserter(found),
                         [&](const Stage& stage) { return covers(part, stage.key); });
    return found;
}

Stage total_of(const std::vector<Stage>& stages, const StageKey& part) {
    const std::vector<Stage> sums =
        summed_by(stages_in(stages, part), [&](const Stage& /*stage*/) { return part; });
    return sums.empty() ? Stage{part} : sums.front();
}

std::vector<Stage> parts_of(const std::vector<Stage>& stages, const StageKey& part) {
    if (!part.name.empty()) {
        return {};
    }
    std::vector<Stage> parts = summed_by(stages_in(stages, part), [&](const Stage& stage) {
        StageKey key = part;
        if (key.step != stage.key.step) {
            key.step = stage.key.step;
        } else if (key.order != stage.key.order) {
            key.order = stage.key.order;
        } else if (key.scale != stage.key.scale) {
            key.scale = stage.key.scale;
        } else {
            key.name = stage.key.name;
        }
        return key;
    });
    const bool undivided = parts.size() == 1 && title_of(parts.front().key) == title_of(part);
    return undivided ? std::vector<Stage>() : parts;
}

std::string title_of(const StageKey& part) {
    return fmt::to_string(fmt::join(words_of(part), ", "));
}

std::string short_title_of(const StageKey& part) {
    return words_of(part).back();
}

std::string whole_of(const Run& run) {
    return run.on_gpu() ? "the sum of the stages, which may overlap" : "a call";
}

std::pair<double, double> spread_of(const Stage& stage) {
    if (stage.samples_ms.empty()) {
        return {stage.ms, stage.ms};
    }
    const Statistics times(stage.samples_ms);
    return {std::min(times.lower_quartile, stage.ms), std::max(times.upper_quartile, stage.ms)};
}

double share_of(const Run& run, const std::string& stage) {
    const double total = total_of(run.stages).ms;
    return total > 0 ? total_of(run.stages, {stage}).ms / total : 0;
}

bool lacked_cores(const Run& run) {
    return share_of(run, scheduling_stage) > 0.1;
}

std::string doubt_about_stages(const Run& run) {
    constexpr Index fewest_calls = 3;
    constexpr double widest_spread = 0.1;
    if (run.stages.empty()) {
        return {};
    }
    if (const Index calls = std::ssize(run.stages.front().samples_ms); calls < fewest_calls) {
        return fmt::format("The stages come from only {}, so their spread is unknown.",
                           counted(calls, "call"));
    }
    if (const double spread = widest_share_spread(run.stages); spread > widest_spread) {
        return fmt::format(
            "This run is too noisy to explain: a stage's share varies by {:.0f} points between calls.",
            100 * spread);
    }
    const bool has_layers =
        std::ranges::any_of(run.stages, [](const Stage& stage) { return !stage.shape.empty(); });
    if (has_layers && run.target.threads > 1 && lacked_cores(run)) {
        return "This run is too noisy to explain: a layer's time includes the waits of its library's "
               "threads.";
    }
    return {};
}

std::vector<StagePair> pair_stages(const Run& ours, const Run& theirs,
                                   std::vector<Stage> (*sum)(const std::vector<Stage>&)) {
    std::vector<StagePair> pairs;
    for (const Stage& stage : for_one_image(sum(ours.stages), ours.images())) {
        pairs.push_back({stage, {stage.key}});
    }
    for (const Stage& stage : for_one_image(sum(theirs.stages), theirs.images())) {
        const auto found =
            std::ranges::find(pairs, stage.key, [](const StagePair& pair) { return pair.ours.key; });
        (found != pairs.end() ? *found : pairs.emplace_back(StagePair{{stage.key}})).theirs = stage;
    }
    return pairs;
}

}  // namespace scatterscope
