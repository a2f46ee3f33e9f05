#pragma once

#include "engine/profile/benchmark.h"
#include "engine/study/score.h"

namespace scatterscope {

struct Mistake {
    std::string file;
    std::string label;
    std::string predicted;
    double confidence;
};

/// One choice of steps, scored on a data set.
struct Trial {
    /// Takes in the score of a data set, without what it holds for each row.
    void record(const DataSet& data, Score found);

    /// One of the `runs` of a `scatterscope-scores` document or, with no score, one of its `skipped`.
    [[nodiscard]] Json describe() const;

    std::vector<std::string> steps;      ///< As they were asked for.
    std::vector<std::string> steps_run;  ///< A mask can change them.
    std::string swept;                   ///< As in "scatter.J=3".
    std::string skipped;                 ///< Why there is no score, if there is none.
    std::optional<Score> score;
    std::vector<std::string> classes;
    Index images = 0;
    Index features = 0;
    double ms_per_image = 0;
    FeatureReport report;
    std::vector<Mistake> mistakes;  ///< Only the most confident, and those first.
};

struct Scoring {
    Index folds = default_folds;
    bool described = false;             ///< Whether `describe_trials` will follow, and needs room.
    std::filesystem::path predictions;  ///< A CSV file for each image's prediction, if they are wanted.
};

/// Computes a data set, unless its score can already be told to pass the memory limit. `kept_bytes` is what
/// the caller will hold meanwhile, for a number of classes.
DataSet data_set_to_score(const FeatureSource& source, const Job& job,
                          const std::function<double(double classes)>& kept_bytes);

/// Scores every combination of the sweeps' values, and hands over each as it is done. A sweep's key is a
/// step's, as in scatter.J; J will do where only one step has it. Sweeping the size or the pooling adds its
/// step if need be. Refuses if none could be scored.
void run_trials(const FeatureRequest& wanted, std::vector<Sweep> sweeps, const Scoring& scoring,
                const Job& job, const std::function<void(Trial)>& take);

/// Whether no other trial is as accurate and as quick, and better in one of the two.
bool is_best_trade_off(const Trial& trial, const std::vector<Trial>& all);

/// A `scatterscope-scores` document.
Json describe_trials(const FeatureRequest& wanted, Index folds, const std::vector<Trial>& trials);

}  // namespace scatterscope
