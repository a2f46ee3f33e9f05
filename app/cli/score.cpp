#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "app/cli/commands.h"
#include "engine/core/text.h"

namespace scatterscope::cli {
namespace {

void say_confusion(const Score& score, const std::vector<std::string>& classes) {
    constexpr std::size_t most_classes = 20;
    if (classes.size() > most_classes) {
        return;
    }
    const std::size_t width = std::ranges::max(classes, {}, &std::string::size).size();
    say("A row for each true class, and a column for each predicted one:");
    for (std::size_t label = 0; label < classes.size(); ++label) {
        say(fmt::format("  {:<{}}{:>7}", classes[label], width, fmt::join(score.confusion[label], "")));
    }
}

void say_mistakes(std::span<const Mistake> mistakes) {
    constexpr std::size_t most_named = 5;
    if (!mistakes.empty()) {
        say("The most confident mistakes, which are often wrong labels:");
    }
    for (const auto& [file, label, predicted, confidence] :
         mistakes.first(std::min(most_named, mistakes.size()))) {
        say(fmt::format("  {} is labelled '{}', and was taken for '{}' ({:.0f}%)", file, label, predicted,
                        100 * confidence));
    }
}

}  // namespace

void say_trial(const Trial& trial, bool alone) {
    const std::string name = trial.swept.empty() ? "" : trial.swept + ": ";
    if (!trial.score) {
        say(fmt::format("{}skipped: {}", name, trial.skipped));
        return;
    }
    const std::string noun = input_noun(parse_steps(trial.steps_run));
    say(fmt::format("{}{}; {}, {} features, {} {}", name, trial.score->text(), counted(trial.images, noun),
                    trial.features, format_duration(trial.ms_per_image), with_article(noun)));
    if (alone) {
        say_confusion(*trial.score, trial.classes);
        say_mistakes(trial.mistakes);
    }
}

void score(const Arguments& arguments, const Job& job) {
    FeatureRequest wanted = arguments.feature_request();
    wanted.table.clear();
    if (!arguments.output.empty()) {
        std::vector<std::filesystem::path> others = wanted.sources();
        others.emplace_back(arguments.predictions);
        require_json_target(arguments.output, others);
    }
    std::vector<Sweep> sweeps;
    std::ranges::transform(arguments.sweeps, std::back_inserter(sweeps), Sweep::parse);
    std::vector<Trial> trials;
    std::set<std::string> skipped;
    std::set<std::string> notes;
    run_trials(wanted, sweeps, {arguments.folds, !arguments.output.empty(), arguments.predictions}, job,
               [&](Trial trial) {
                   skipped.insert(trial.report.skipped.begin(), trial.report.skipped.end());
                   notes.insert(trial.report.notes.begin(), trial.report.notes.end());
                   say_trial(trials.emplace_back(std::move(trial)), sweeps.empty());
               });
    std::vector<std::string> best;
    for (const Trial& trial : trials) {
        if (trials.size() > 1 && is_best_trade_off(trial, trials)) {
            best.push_back(trial.swept);
        }
    }
    if (!best.empty()) {
        say(fmt::format("The best trade-offs of accuracy and time: {}", fmt::join(best, "; ")));
    }
    std::ranges::for_each(notes, say_error);
    std::ranges::for_each(skipped, [](const std::string& reason) { say_error("skipped: " + reason); });
    if (!arguments.output.empty()) {
        StagedFiles files(job);
        stage_json(files, arguments.output, describe_trials(wanted, arguments.folds, trials));
        files.commit();
    }
    if (!skipped.empty()) {
        throw std::runtime_error("files were skipped, so the scores are of the rest");
    }
}

}  // namespace scatterscope::cli
