#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/job.h"
#include "engine/features/reduction.h"
#include "engine/io/array_export.h"
#include "engine/profile/measure.h"
#include "engine/render/map_export.h"
#include "engine/study/trials.h"
#include "engine/synthesis/synthesizer.h"

namespace scatterscope::cli {

/// The command line's words, checked for form but not yet for meaning.
struct Arguments {
    std::vector<std::string> inputs;
    std::vector<std::string> steps;
    std::string output;
    InputOptions input_options;
    std::vector<std::string> reading_keys;  ///< Those of the options above that were given.

    /// Only `bench` takes more than one of each.
    std::vector<std::string> backends{"cpu"};
    std::vector<int> threads{available_threads()};
    std::vector<std::string> layouts{layout_names[0]};

    int device = 0;
    std::string indices;
    std::string output_gradient;
    bool with_indices = false;
    bool backward = false;

    MapFormat format = MapFormat::ColourPng;
    Reduction reduction = Reduction::Mean;
    double log_floor = default_log_floor;
    std::string shard = "1/1";
    Index folds = default_folds;
    LabelOptions labels;
    std::string predictions;

    bool anomaly = false;
    std::string strokes;
    Index patch = 0;
    std::string model;
    bool map = false;
    Index stride = 0;

    std::optional<Index> iterations;
    std::uint32_t seed = 0;
    std::optional<std::string> size;
    Index count = 1;
    bool fill_gaps = false;
    std::vector<std::string> noise;
    std::optional<std::string> noise_sigma;

    std::string shape;
    std::string preset;
    std::vector<std::string> sweeps;
    std::string trace;
    Sampling sampling;
    std::vector<std::string> rivals;
    std::vector<std::string> names;
    Index baseline = 0;
    double budget_ms = 0;
    bool stages = false;
    bool try_advice = false;
    std::optional<double> fail_above;

    std::vector<std::string> tested_steps;

    /// With the first of each list.
    [[nodiscard]] Request request() const;

    [[nodiscard]] FeatureRequest feature_request() const;

    [[nodiscard]] Provenance provenance() const;
};

/// Parses the command line and runs its command. Returns the exit status, unless that throws.
int run_program(int argc, char** argv);

void run(const Arguments& arguments, const Job& job);
void export_images(const Arguments& arguments, const Job& job);
void features(const Arguments& arguments, const Job& job);
void score(const Arguments& arguments, const Job& job);
void train(const Arguments& arguments, const Job& job);
void predict(const Arguments& arguments, const Job& job);
void synthesize(const Arguments& arguments, const Job& job);
void denoise(const Arguments& arguments, const Job& job);
void merge(const Arguments& arguments, const Job& job);
void bench(const Arguments& arguments, const Job& job);
void compare(const Arguments& arguments, const Job& job);
void selftest(const Arguments& arguments, const Job& job);
void devices(const Arguments& arguments, const Job& job);

/// Its score, and when it is `alone`, its confusion matrix and its worst mistakes.
void say_trial(const Trial& trial, bool alone);

/// Its notes and the files that it skipped.
void say_doubts(const FeatureReport& report);

/// Puts each input through the request's steps, one by one, and joins the results along the batch axis. It
/// notes their voxels in `provenance`.
Result compute_stacked(const Request& request, Provenance& provenance, const Job& job);

/// As in ", from voxels of 0.7mm", or empty if their size is.
inline std::string from_voxels(const std::string& size) {
    return size.empty() ? "" : ", from voxels of " + size;
}

/// A job that Ctrl-C or a hang-up stops, and that shows its progress on a terminal once it has run for a
/// while.
Job terminal_job();

/// Prints a line on standard output, or on standard error after the program's name. Control characters from
/// users' files and names are shown as question marks, so that a terminal does not obey them.
void say(std::string_view line);
void say_error(std::string_view message);

}  // namespace scatterscope::cli
