#include "engine/study/trials.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/io/array_export.h"

namespace scatterscope {
namespace {

/// As in scatter.J.
std::string whole_key(const std::string& key, const std::vector<Step>& steps) {
    std::vector<std::string> keys = sweep_keys(steps);
    std::erase_if(keys, [](const std::string& each) { return each.find('.') == std::string::npos; });
    std::vector<std::string> matches;
    std::ranges::copy_if(keys, std::back_inserter(matches),
                         [&](const std::string& each) { return each == key || each.ends_with("." + key); });
    if (matches.size() != 1) {
        throw Refusal(
            fmt::format("cannot sweep '{}'; use {}", key,
                        keys.empty() ? "a step first" : list_alternatives(matches.empty() ? keys : matches)));
    }
    return matches.front();
}

std::vector<BenchmarkCase> cases_of(const Request& base, std::vector<Sweep>& sweeps) {
    std::vector<Step> steps = base.steps;
    const Index dims = transformed_axes(steps);
    for (Sweep& sweep : sweeps) {
        if (sweep.key == "size" || sweep.key == "resize.size") {
            if (!starts_with_resize(steps)) {
                steps.insert(steps.begin(), parse_step("resize:antialias=true").with("dims", dims));
            }
            steps.front().settings.set("scale", {});
            sweep.key = "resize.size";
        } else if (sweep.key.starts_with("pool.") &&
                   std::ranges::count(sweep_keys(steps), "pool.size") == 0) {
            const Index transform = position_of(StepRole::Transform, steps);
            steps.insert(steps.begin() + std::min<Index>(transform + 1, std::ssize(steps)),
                         parse_step("pool:mode=avg,size=2").with("dims", dims));
        } else if (sweep.key == "resize.mode" && std::ranges::count(sweep_keys(steps), sweep.key) == 0) {
            throw Refusal("the images keep their own size, so none is interpolated; give them a size first");
        }
    }
    for (Sweep& sweep : sweeps) {
        sweep.key = whole_key(sweep.key, steps);
    }
    Benchmark benchmark;
    benchmark.base_cases = {{{}, steps}};
    benchmark.sweeps = sweeps;
    benchmark.base = base;
    return benchmark.cases();
}

/// The last sweep turns fastest.
std::string swept_values(const std::vector<Sweep>& sweeps, std::size_t number) {
    std::vector<std::string> words(sweeps.size());
    for (std::size_t at = sweeps.size(); at-- > 0; number /= sweeps[at].values.size()) {
        words[at] = sweeps[at].key + "=" + sweeps[at].values[number % sweeps[at].values.size()];
    }
    return fmt::to_string(fmt::join(words, " "));
}

/// Each of the `trials` keeps a confusion matrix, and describing one takes several times as much again.
void score(Trial& trial, const FeatureRequest& wanted, const Scoring& scoring, std::size_t trials,
           const Job& job) {
    const auto kept_bytes = [&](double classes) {
        const double each = sizeof(Index) * classes * classes;
        require_memory(scoring.described ? 6 * each * static_cast<double>(trials) : 0,
                       wanted.request.memory_limit, "writing the confusion matrices",
                       "take fewer classes or trials");
        return each * static_cast<double>(trials - 1);
    };
    const DataSet data = data_set_to_score(FeatureSource(wanted, job), job.part(0, 0.6), kept_bytes);
    Score found(data, scoring.folds, wanted.request, job.part(0.6, 1),
                kept_bytes(static_cast<double>(data.classes.size())));
    if (!scoring.predictions.empty()) {
        write_csv(found.predictions(data), scoring.predictions, job);
    }
    trial.record(data, std::move(found));
}

}  // namespace

DataSet data_set_to_score(const FeatureSource& source, const Job& job,
                          const std::function<double(double classes)>& kept_bytes) {
    if (const std::optional<UsualRow>& usual = source.surveyed.usual) {
        const auto rows = static_cast<double>(source.surveyed.least_rows);
        const auto columns = static_cast<double>(row_length(usual->shape));
        const auto classes = static_cast<double>(source.label_table ? source.label_table->label_count()
                                                                    : source.labels.count());
        ScoreSize{rows, columns, classes, 2, kept_bytes(classes)}.require_room(
            source.wanted.request.memory_limit);
    }
    return DataSet::compute(source, job);
}

void Trial::record(const DataSet& data, Score found) {
    constexpr std::size_t most_mistakes = 100;
    const std::vector<Index> wrong = found.mistakes(data);
    for (const Index row : std::span(wrong).first(std::min(most_mistakes, wrong.size()))) {
        mistakes.push_back({data.description.files[row], data.classes[data.label_of[row]],
                            data.classes[found.predicted[row]],
                            shortest(static_cast<float>(found.confidence(row)))});
    }
    steps_run = step_texts(data.steps);
    classes = data.classes;
    images = data.rows();
    features = data.columns();
    ms_per_image = data.ms_per_image;
    report = data.description.report();
    std::ranges::copy(found.notes, std::back_inserter(report.notes));
    std::exchange(found.probabilities, {});
    std::exchange(found.predicted, {});
    std::exchange(found.fold_of, {});
    score = std::move(found);
    os::release_freed_memory();
}

Json Trial::describe() const {
    if (!score) {
        return {{"steps", steps}, {"reason", skipped}};
    }
    const Score& found = *score;
    Json json{{"steps", steps_run},
              {"accuracy", found.accuracy},
              {"chance", found.chance},
              {"balanced_accuracy", found.balanced_accuracy},
              {"balanced_chance", found.balanced_chance()},
              {"spread", found.spread},
              {"fold_accuracies", found.fold_accuracies},
              {"classes", classes},
              {"confusion", nullptr},
              {"mistakes", Json::array()},
              {"images", images},
              {"features", features},
              {"ms_per_image", ms_per_image},
              {"best_trade_off", true},
              {"skipped_files", report.skipped},
              {"notes", report.notes}};
    json["confusion"] = found.confusion;  // In the list above, it would be copied.
    for (const auto& [file, label, predicted, confidence] : mistakes) {
        json["mistakes"].push_back(
            {{"file", file}, {"label", label}, {"predicted", predicted}, {"confidence", confidence}});
    }
    return json;
}

void run_trials(const FeatureRequest& wanted, std::vector<Sweep> sweeps, const Scoring& scoring,
                const Job& job, const std::function<void(Trial)>& take) {
    const std::vector<BenchmarkCase> cases = cases_of(wanted.request, sweeps);
    if (!scoring.predictions.empty() && cases.size() > 1) {
        throw Refusal(
            fmt::format("{} is for one choice of steps; leave out the sweep", wording.option("predictions")));
    }
    if (!scoring.predictions.empty()) {
        require_csv_target(scoring.predictions, wanted.sources());
    }
    std::vector<Trial> waiting;  // Those that were skipped may turn out to be all that there is.
    bool any_scored = false;
    for (std::size_t number = 0; number < cases.size(); ++number) {
        Trial trial{.steps = cases[number].step_texts, .skipped = cases[number].refused};
        trial.swept = swept_values(sweeps, number);
        FeatureRequest own = wanted;
        own.request = cases[number].request;
        try {
            if (trial.skipped.empty()) {
                score(trial, own, scoring, cases.size(), job.part(number, number + 1, cases.size()));
            }
        } catch (const Refusal& refusal) {
            if (refusal.key() == classes_key && !any_scored) {
                throw;
            }
            trial.skipped = refusal.what();
        }
        any_scored = any_scored || trial.score.has_value();
        waiting.push_back(std::move(trial));
        if (any_scored) {
            for (Trial& done : std::exchange(waiting, {})) {
                take(std::move(done));
            }
        }
    }
    if (!any_scored) {
        throw Refusal(waiting.front().skipped);
    }
}

bool is_best_trade_off(const Trial& trial, const std::vector<Trial>& all) {
    const auto merits = [](const Trial& each) {
        return std::pair(each.score ? each.score->accuracy : -1, -each.ms_per_image);
    };
    const auto own = merits(trial);
    return trial.score && std::ranges::none_of(all, [&](const Trial& other) {
               const auto others = merits(other);
               return others.first >= own.first && others.second >= own.second && others != own;
           });
}

Json describe_trials(const FeatureRequest& wanted, Index folds, const std::vector<Trial>& trials) {
    Json json = versioned_json("scatterscope-scores", 1);
    json["inputs"] = generic_strings(wanted.inputs);
    describe_reading(wanted.options, json);
    if (const auto& [table, label_column, group_column] = wanted.labels; !table.empty()) {
        json.update({{"labels", table.generic_string()},
                     {"label_column", label_column},
                     {"group_column", group_column}});
    }
    json["reduce"] = name_of(wanted.reduction, reduction_names);
    json["backend"] = wanted.request.backend;
    json["threads"] = wanted.request.threads;
    json["folds"] = folds;
    json["runs"] = Json::array();
    json["skipped"] = Json::array();
    for (const Trial& trial : trials) {
        if (!trial.score) {
            json["skipped"].push_back(trial.describe());
            continue;
        }
        json["runs"].emplace_back(trial.describe())["best_trade_off"] = is_best_trade_off(trial, trials);
    }
    return json;
}

}  // namespace scatterscope
