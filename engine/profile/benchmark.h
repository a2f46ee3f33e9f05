#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/recording.h"
#include "engine/pipeline/request.h"
#include "engine/profile/profile.h"

namespace scatterscope {

/// Other code than ours, such as a Python function, that is timed as a back end is.
struct ExternalCall {
    std::string name;
    std::string device;                      ///< Empty for the processor.
    std::function<double()> timed_ms;        ///< Makes one call.
    std::function<void(Recording&)> record;  ///< Makes an instrumented one, if it is set.
};

/// One thing to time. Timing it gives a run, which is made of samples.
struct BenchmarkCase {
    Request request;
    Shape shape;
    std::string refused;                   ///< Why a swept value could not be applied, if it could not.
    std::vector<std::string> step_texts;   ///< As they were asked for, even then.
    std::optional<ExternalCall> external;  ///< It runs instead of the request's back end.

    /// With no timings yet.
    [[nodiscard]] Run blank_run() const;
};

struct Sweep {
    std::string key;  ///< batch, size, threads, layout, backend, or a step's key such as scatter.J.
    std::vector<std::string> values;

    /// Reads "KEY=V1,V2,...".
    static Sweep parse(std::string_view text);
};

/// Every combination of some base cases with the values of some sweeps.
struct Benchmark {
    struct BaseCase {
        Shape shape;
        std::vector<Step> steps;
        bool indices = false;
        bool is_rival = false;  ///< It takes neither the others' mask nor their indices.
    };

    std::vector<BaseCase> base_cases;
    std::vector<Sweep> sweeps;
    Request base;  ///< Whatever the base cases and the sweeps leave unsaid.

    /// Repeated as needed to fill each shape. Without it, the data is seeded and random.
    std::shared_ptr<const Tensor> input;

    /// They do the first base case's work, and come last.
    std::vector<ExternalCall> external_calls;

    Machine machine;  ///< What its runs will say of this one.

    /// Adds a case that runs `step` on the image which the first case scatters. A network gets it in colour.
    void add_rival(const Step& step);

    /// The same benchmark of one other case, with no sweeps. Throws `Refusal`.
    [[nodiscard]] Benchmark of(const Workload& workload, const Target& target) const;

    /// Those that differ only in where they run come together. Refuses a sweep that makes no sense.
    [[nodiscard]] std::vector<BenchmarkCase> cases() const;
};

/// Reads "BxCxN", "BxCxHxW" or "BxCxDxHxW".
Shape parse_shape(std::string_view text);

/// The keys that a sweep over these steps can have.
std::vector<std::string> sweep_keys(const std::vector<Step>& steps);

/// A workload that people compare by.
struct BenchmarkPreset {
    std::string name;
    std::string title;
    std::vector<Benchmark::BaseCase> base_cases;
};

const std::vector<BenchmarkPreset>& benchmark_presets();

/// Refuses an unknown name.
const BenchmarkPreset& find_benchmark_preset(std::string_view name);

}  // namespace scatterscope
