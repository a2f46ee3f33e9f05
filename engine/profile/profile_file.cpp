#include "engine/profile/profile_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/io/json.h"

namespace scatterscope {
namespace {

constexpr auto format_name = "scatterscope-profile";
constexpr int format_version = 1;

Json describe_stage(const Stage& stage) {
    Json json{{"name", stage.name}, {"ms", stage.ms}};
    if (!stage.shape.empty()) {
        json["shape"] = stage.shape;
        json["flops"] = stage.flops;
    }
    return json;
}

Json describe_run(const Run& run) {
    Json json{{"backend", run.target.backend},
              {"threads", run.target.threads},
              {"device", run.device},
              {"shape", run.workload.shape},
              {"steps", run.workload.steps},
              {"layout", run.target.layout},
              {"dtype", run.workload.dtype},
              {"backward", run.workload.backward},
              {"with_indices", run.workload.with_indices}};
    if (run.external) {
        json["external"] = true;
    }
    if (!run.timed()) {
        json["skipped"] = run.skipped;
        return json;
    }
    if (!run.method.empty()) {
        json["method"] = run.method;
    }
    json.update({{"setup_ms", run.setup_ms},
                 {"first_ms", run.first_ms},
                 {"samples_ms", run.samples_ms},
                 {"compute_samples_ms", run.compute_samples_ms}});
    if (!run.upload_samples_ms.empty()) {
        json.update({{"upload_samples_ms", run.upload_samples_ms},
                     {"download_samples_ms", run.download_samples_ms},
                     {"device_memory_bytes", run.device_memory_bytes}});
    }
    if (run.gpu_roof.peak_gflops > 0) {
        json.update({{"device_peak_gflops", run.gpu_roof.peak_gflops},
                     {"device_bandwidth_gbps", run.gpu_roof.bandwidth_gbps}});
    }
    json.update({{"flops", run.flops}, {"bytes", run.bytes}, {"peak_memory_bytes", run.peak_memory_bytes}});
    if (run.reference_difference) {
        json["reference_difference"] = *run.reference_difference;
    }
    json["stages"] = Json::array();
    std::ranges::transform(run.breakdown.stages, std::back_inserter(json["stages"]), describe_stage);
    if (!run.breakdown.order_ms.empty()) {
        json["order_ms"] = run.breakdown.order_ms;
    }
    return json;
}

void require_range(double value, double least, double most, const char* key) {
    if (value < least || value > most) {
        throw Refusal(fmt::format("it is damaged: '{}' holds {}, which is impossible", key, value));
    }
}

/// Zero if it is left out.
double amount(const Json& json, const char* key, double most = 1e40) {
    const auto value = field_or<double>(json, key, 0);
    require_range(value, 0, most, key);
    return value;
}

std::vector<double> numbers(const Json& json, const char* key, double least) {
    auto values = field_or<std::vector<double>>(json, key, {});
    for (const double value : values) {
        require_range(value, least, 1e15, key);
    }
    return values;
}

Shape shape_of(const Json& json) {
    const std::vector<double> lengths = numbers(json, "shape", 1);
    return {lengths.begin(), lengths.end()};
}

void read_timings(const Json& json, Run& run) {
    constexpr double shortest_ms = 1e-9;
    run.method = field_or<std::string>(json, "method", "");
    run.setup_ms = amount(json, "setup_ms");
    run.first_ms = amount(json, "first_ms");
    run.samples_ms = numbers(json, "samples_ms", shortest_ms);
    if (run.samples_ms.empty()) {
        throw Refusal("it is damaged: a run has neither 'samples_ms' nor 'skipped'");
    }
    run.compute_samples_ms = numbers(json, "compute_samples_ms", shortest_ms);
    if (run.compute_samples_ms.empty()) {
        run.compute_samples_ms = run.samples_ms;
    }
    run.upload_samples_ms = numbers(json, "upload_samples_ms", 0);
    run.download_samples_ms = numbers(json, "download_samples_ms", 0);
    run.flops = amount(json, "flops");
    run.bytes = amount(json, "bytes");
    run.peak_memory_bytes = amount(json, "peak_memory_bytes");
    run.device_memory_bytes = amount(json, "device_memory_bytes");
    run.gpu_roof = {amount(json, "device_peak_gflops"), amount(json, "device_bandwidth_gbps")};
    if (json.contains("reference_difference")) {
        run.reference_difference = amount(json, "reference_difference", std::numeric_limits<double>::max());
    }
    for (const Json& stage : items(json, "stages")) {
        run.breakdown.stages.push_back({field<std::string>(stage, "name"), amount(stage, "ms"),
                                        shape_of(stage), amount(stage, "flops")});
    }
    run.breakdown.order_ms = numbers(json, "order_ms", 0);
}

Run read_run(const Json& json) {
    Run run{.workload = {shape_of(json), field<std::vector<std::string>>(json, "steps"),
                         field_or<std::string>(json, "dtype", "float32"), field_or(json, "backward", false),
                         field_or(json, "with_indices", false)},
            .target = {field<std::string>(json, "backend"),
                       static_cast<int>(amount(json, "threads", most_threads)),
                       field_or<std::string>(json, "layout", "nchw")},
            .device = field_or<std::string>(json, "device", ""),
            .skipped = field_or<std::string>(json, "skipped", ""),
            .external = field_or(json, "external", false)};
    require_range(run.target.threads, 1, most_threads, "threads");
    if (run.workload.shape.size() < 4) {
        throw Refusal("it is damaged: a 'shape' has fewer than four axes");
    }
    if (run.timed()) {
        read_timings(json, run);
    }
    return run;
}

Machine read_machine(const Json& json) {
    const auto text = [&](const char* key) { return field_or<std::string>(json, key, ""); };
    return {text("processor"),
            static_cast<int>(amount(json, "cores", 1e6)),
            text("simd"),
            static_cast<Index>(amount(json, "memory_bytes", 1e18)),
            text("system"),
            text("compiler"),
            amount(json, "peak_gflops"),
            amount(json, "bandwidth_gbps")};
}

}  // namespace

void stage_profile(StagedFiles& files, const std::filesystem::path& path, const Profile& profile) {
    const Machine& machine = profile.machine;
    Json json = versioned_json(format_name, format_version);
    json["machine"] = {{"processor", machine.processor},
                       {"cores", machine.cores},
                       {"simd", machine.simd},
                       {"memory_bytes", machine.memory_bytes},
                       {"system", machine.system},
                       {"compiler", machine.compiler},
                       {"peak_gflops", machine.peak_gflops},
                       {"bandwidth_gbps", machine.bandwidth_gbps}};
    json["runs"] = Json::array();
    std::ranges::transform(profile.runs, std::back_inserter(json["runs"]), describe_run);
    stage_json(files, path, json);
}

Profile read_profile(const std::filesystem::path& path) {
    Profile profile;
    read_versioned_json(path, format_name, format_version, [&](const Json& json) {
        profile.machine = read_machine(field_or(json, "machine", Json::object()));
        std::ranges::transform(field<Json::array_t>(json, "runs"), std::back_inserter(profile.runs),
                               read_run);
    });
    return profile;
}

}  // namespace scatterscope
