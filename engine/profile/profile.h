#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/shape.h"
#include "engine/core/timing.h"
#include "engine/profile/machine.h"

namespace scatterscope {

struct Statistics {
    /// `samples` must not be empty. Quartiles interpolate linearly, as NumPy's do.
    explicit Statistics(std::vector<double> samples);

    [[nodiscard]] double interquartile_range() const { return upper_quartile - lower_quartile; }

    /// Whether the middle half of the samples spreads over more than a tenth of the median.
    [[nodiscard]] bool noisy() const { return interquartile_range() > 0.1 * median; }

    Index count;
    double minimum;
    double lower_quartile;
    double median;
    double upper_quartile;
    double maximum;
    double mean;
    double standard_deviation = 0;  ///< With n − 1, and zero for one sample.
    Index outliers;                 ///< More than 1.5 interquartile ranges beyond a quartile.
};

/// What is computed. It is all text and numbers, so that a profile opens even if it names what is unknown
/// here.
struct Workload {
    Shape shape;
    std::vector<std::string> steps;
    std::string dtype = "float32";
    bool backward = false;
    bool with_indices = false;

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

    double setup_ms = 0;
    double first_ms = 0;
    std::vector<double> samples_ms;
    std::vector<double> compute_samples_ms;
    std::vector<double> upload_samples_ms;  ///< These two are empty except on a GPU.
    std::vector<double> download_samples_ms;
    Breakdown breakdown;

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

    // These need a run that was timed.
    [[nodiscard]] Statistics statistics() const { return Statistics(samples_ms); }
    [[nodiscard]] double median_ms() const { return statistics().median; }
    [[nodiscard]] double compute_ms() const { return Statistics(compute_samples_ms).median; }
    [[nodiscard]] double ms_per_image() const {
        return median_ms() / static_cast<double>(workload.shape.front());
    }
    [[nodiscard]] double gflops_per_second() const { return flops / compute_ms() / 1e6; }
    [[nodiscard]] double gigabytes_per_second() const { return bytes / compute_ms() / 1e6; }

    bool operator==(const Run&) const = default;
};

struct Profile {
    Machine machine;
    std::vector<Run> runs;

    bool operator==(const Profile&) const = default;
};

}  // namespace scatterscope
