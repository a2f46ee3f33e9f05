#pragma once

// Sums over a run's stages. A part of a call is a key in which what is empty matches anything.

#include <functional>

#include "engine/profile/profile.h"

namespace scatterscope {

/// Stages that `key_of` gives the same key add up, and keep the place of the first.
std::vector<Stage> summed_by(const std::vector<Stage>& stages,
                             const std::function<StageKey(const Stage&)>& key_of);
std::vector<Stage> summed_by_name(const std::vector<Stage>& stages);

/// The same, except that a network's layers add up by their kinds, as in "conv 3x3".
std::vector<Stage> summed_by_kind(const std::vector<Stage>& stages);
std::string kind_of(const Stage& stage);

/// Down to each step's orders and scales.
std::vector<Stage> summed_by_layer(const std::vector<Stage>& stages);

bool covers(const StageKey& part, const StageKey& key);
std::vector<Stage> stages_in(const std::vector<Stage>& stages, const StageKey& part);
Stage total_of(const std::vector<Stage>& stages, const StageKey& part = {});

/// What a part divides into: steps, then orders, then scales, then stages. Empty for a stage.
std::vector<Stage> parts_of(const std::vector<Stage>& stages, const StageKey& part);

/// As in "scatter, order 2, scale 1, FFT".
std::string title_of(const StageKey& part);

/// The last of those words.
std::string short_title_of(const StageKey& part);

/// What a run's stages add up to: "a call", except on a GPU, where copies overlap with computing.
std::string whole_of(const Run& run);

/// The quartiles of its samples. A sum of medians can lie beyond those of the sums, and then widens them.
std::pair<double, double> spread_of(const Stage& stage);

/// Of a call's time, from 0 to 1.
double share_of(const Run& run, const std::string& stage);

/// Whether its threads often had no core.
bool lacked_cores(const Run& run);

/// Why its stages cannot be trusted, as a sentence. Empty if they can.
std::string doubt_about_stages(const Run& run);

/// A stage of one run beside the same of another, in milliseconds for an image.
struct StagePair {
    Stage ours;
    Stage theirs;
};

/// `sum` is one of the functions above. A stage that one of the runs lacks takes no time there.
std::vector<StagePair> pair_stages(const Run& ours, const Run& theirs,
                                   std::vector<Stage> (*sum)(const std::vector<Stage>&) = summed_by_kind);

}  // namespace scatterscope
