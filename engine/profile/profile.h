#pragma once

#include <fmt/format.h>
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/stage.h"
#include "engine/core/text.h"
#include "engine/profile/machine.h"

namespace scatterscope {

struct Statistics {
    /// `samples` must not be empty. Quantiles interpolate linearly, as NumPy's do.
    explicit Statistics(std::vector<double> samples);

    [[nodiscard]] double interquartile_range() const { return upper_quartile - lower_quartile; }

    /// Whether the middle half of the samples spreads over more than a tenth of the median.
    [[nodiscard]] bool noisy() const { return interquartile_range() > 0.1 * median; }

    Index count;
    double minimum;
    double lower_quartile;
    double median;
    double upper_quartile;
    std::optional<double> p95;  ///< These two need 20 and 100 samples, so that one lies beyond them.
    std::optional<double> p99;
    double maximum;
    double mean;
    double standard_deviation = 0;  ///< With n − 1, and zero for one sample.
    Index outliers;                 ///< More than 1.5 interquartile ranges beyond a quartile.
};

/// What is computed. It is all text and numbers, so that a profile opens even if it names what is unknown
/// here.
struct Workload {
    [[nodiscard]] const char* noun() const { return input_noun(std::ssize(shape) - 2); }
    [[nodiscard]] DType value_type() const { return dtype == "float64" ? DType::Float64 : DType::Float32; }

    /// Of a value, beside one of float32. A vector holds that many times fewer.
    [[nodiscard]] int width() const { return value_type() == DType::Float64 ? 2 : 1; }

    Shape shape;
    std::vector<std::string> steps;
    std::string dtype = "float32";
    bool backward = false;
    bool with_indices = false;
    bool masked = false;

    bool operator==(const Workload&) const = default;
};

/// Where it is computed.
struct Target {
    std::string backend;
    int threads = 1;
    std::string layout = "nchw";

    bool operator==(const Target&) const = default;
};

/// The timings of one workload on one target.
struct Run {
    Workload workload;
    Target target;
    std::string device;
    std::string skipped;    ///< Why there are no timings, if there are none.
    std::string method;     ///< How it was computed, where a back end has more than one way.
    bool external = false;  ///< Whether it timed other code than ours, which `target.backend` then names.
    Machine machine;

    Index id = 0;
    std::string name;    ///< The user's.
    std::string source;  ///< The name of the profile that it was opened from.
    bool hidden = false;

    Index started_us = 0;  ///< When its benchmark began, since 1970. Zero if that is not known.
    Index group = 0;       ///< The runs of a benchmark that share this were timed in turns.

    double setup_ms = 0;
    double first_ms = 0;
    std::vector<double> samples_ms;
    std::vector<double> compute_samples_ms;
    std::vector<double> upload_samples_ms;  ///< These two are empty except on a GPU.
    std::vector<double> download_samples_ms;

    std::vector<Stage> stages;     ///< All have as many samples, and at least one.
    std::vector<double> order_ms;  ///< Their time by the order of scattering; empty without scattering.
    Timeline timeline;

    double flops = 0;
    double bytes = 0;
    double peak_memory_bytes = 0;
    double device_memory_bytes = 0;
    std::optional<double> reference_difference;
    Roof gpu_roof;

    [[nodiscard]] bool timed() const { return skipped.empty(); }
    [[nodiscard]] bool on_gpu() const {
        return !external && (!upload_samples_ms.empty() || target.backend == "cuda");
    }

    [[nodiscard]] bool on_processor() const { return external ? device.empty() : !on_gpu(); }
    [[nodiscard]] double images() const { return static_cast<double>(workload.shape.front()); }

    /// Whether it is a network's, which was faster on fewer threads than its target has.
    [[nodiscard]] bool took_fewer_threads() const { return on_processor() && method.starts_with("net on "); }

    [[nodiscard]] bool outnumbers_cores() const {
        return machine.cores > 0 && target.threads > machine.cores;
    }

    /// As in "#3".
    [[nodiscard]] std::string number() const { return std::to_string(id).insert(0, 1, '#'); }

    /// Of its GPU, or of all the cores of its machine. An external call's device has none.
    [[nodiscard]] Roof roof() const {
        return on_processor() ? Roof{machine.peak_gflops / workload.width(), machine.bandwidth_gbps}
                              : gpu_roof;
    }

    // These need a run that was timed.
    [[nodiscard]] Statistics statistics() const { return Statistics(samples_ms); }
    [[nodiscard]] double median_ms() const { return statistics().median; }
    [[nodiscard]] double compute_ms() const { return Statistics(compute_samples_ms).median; }
    [[nodiscard]] double ms_per_image() const { return median_ms() / images(); }
    [[nodiscard]] double gflops_per_second() const { return flops / compute_ms() / 1e6; }
    [[nodiscard]] double gigabytes_per_second() const { return bytes / compute_ms() / 1e6; }

    /// Of what its threads or its GPU could do, if that was measured.
    [[nodiscard]] std::optional<double> percent_of_peak(double gflops) const {
        const double share_of_cores =
            static_cast<double>(std::min(target.threads, machine.cores)) / std::max(machine.cores, 1);
        const double peak = roof().peak_gflops * (on_gpu() ? 1 : share_of_cores);
        return peak > 0 && gflops > 0 ? std::optional(100 * gflops / peak) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> percent_of_bandwidth(double gigabytes) const {
        const double bandwidth = roof().bandwidth_gbps;
        return bandwidth > 0 && gigabytes > 0 ? std::optional(100 * gigabytes / bandwidth) : std::nullopt;
    }

    bool operator==(const Run&) const = default;
};

/// A list of runs, which may come from several machines.
struct Profile {
    std::vector<Run> runs;
    Index baseline_id = 0;
    double budget_ms = 0;  ///< What the user can afford for one call, or zero.

    /// The run keeps its id if that is above all the others, and otherwise takes the next.
    Run& add(Run run) {
        run.id = std::max(run.id, runs.empty() ? 1 : runs.back().id + 1);
        return runs.emplace_back(std::move(run));
    }

    /// Null if there is none.
    [[nodiscard]] const Run* find(Index id) const {
        const auto found = std::ranges::find(runs, id, &Run::id);
        return found != runs.end() ? &*found : nullptr;
    }

    /// Refuses if there is none.
    [[nodiscard]] Run& at(Index id) {
        const auto found = std::ranges::find(runs, id, &Run::id);
        if (found == runs.end()) {
            throw Refusal(fmt::format("there is no run #{}", id));
        }
        return *found;
    }

    /// The chosen run, or else the first that was timed. Null if none was.
    [[nodiscard]] const Run* baseline() const {
        if (const Run* const chosen = find(baseline_id); chosen != nullptr && chosen->timed()) {
            return chosen;
        }
        const auto first = std::ranges::find_if(runs, &Run::timed);
        return first != runs.end() ? &*first : nullptr;
    }

    /// Refuses a run that is not there, or was not timed.
    void set_baseline(Index id) {
        if (const Run& run = at(id); !run.timed()) {
            throw Refusal(
                fmt::format("run #{} cannot be the baseline, because it was skipped: {}", id, run.skipped));
        }
        baseline_id = id;
    }

    bool operator==(const Profile&) const = default;
};

}  // namespace scatterscope
