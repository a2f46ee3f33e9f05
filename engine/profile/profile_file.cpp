#include "engine/profile/profile_file.h"

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/io/json.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/stage_file.h"

namespace scatterscope {
namespace {

constexpr auto format_name = "scatterscope-profile";
constexpr int format_version = 2;

Json describe_machine(const Machine& machine) {
    return {{"processor", machine.processor},
            {"cores", machine.cores},
            {"simd", machine.simd},
            {"memory_bytes", machine.memory_bytes},
            {"system", machine.system},
            {"compiler", machine.compiler},
            {"peak_gflops", machine.peak_gflops},
            {"bandwidth_gbps", machine.bandwidth_gbps}};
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
    json.update({{"id", run.id}, {"started_us", run.started_us}, {"group", run.group}});
    put_unless_default(json, "masked", run.workload.masked);
    put_unless_default(json, "external", run.external);
    put_unless_default(json, "name", run.name);
    put_unless_default(json, "source", run.source);
    put_unless_default(json, "hidden", run.hidden);
    if (!run.timed()) {
        json["skipped"] = run.skipped;
        return json;
    }
    put_unless_default(json, "method", run.method);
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
    describe_stages(run, json);
    return json;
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
    read_stages(json, run);
}

Run read_run(const Json& json) {
    Run run{.workload = {lengths(json, "shape"), whole_texts(field<std::vector<std::string>>(json, "steps")),
                         field_or<std::string>(json, "dtype", "float32"), field_or(json, "backward", false),
                         field_or(json, "with_indices", false), field_or(json, "masked", false)},
            .target = {field<std::string>(json, "backend"),
                       static_cast<int>(amount(json, "threads", most_threads)),
                       field_or<std::string>(json, "layout", "nchw")},
            .device = field_or<std::string>(json, "device", ""),
            .skipped = field_or<std::string>(json, "skipped", ""),
            .external = field_or(json, "external", false),
            .id = static_cast<Index>(amount(json, "id", 1e9)),
            .name = field_or<std::string>(json, "name", ""),
            .source = field_or<std::string>(json, "source", ""),
            .hidden = field_or(json, "hidden", false),
            .started_us = static_cast<Index>(amount(json, "started_us", 9e15)),
            .group = static_cast<Index>(amount(json, "group", 1e9))};
    require_range(run.target.threads, 1, most_threads, "threads");
    if (run.workload.shape.size() < 3) {
        throw Refusal("it is damaged: a 'shape' has fewer than three axes");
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
    const Machine machine = profile.runs.empty() ? Machine() : profile.runs.front().machine;
    Json json = versioned_json(format_name, format_version);
    json["machine"] = describe_machine(machine);
    put_unless_default(json, "baseline", profile.baseline_id);
    put_unless_default(json, "budget_ms", profile.budget_ms);
    Json& runs = json["runs"] = Json::array();
    for (const Run& run : profile.runs) {
        runs.push_back(describe_run(run));
        if (run.machine != machine) {
            runs.back()["machine"] = describe_machine(run.machine);
        }
    }
    stage_json(files, path, std::move(json), -1);  // A timeline would take 100,000 lines.
}

Profile read_profile(const std::filesystem::path& path) {
    Profile profile;
    read_versioned_json(path, format_name, format_version, [&](const Json& json) {
        const Json machine = field_or(json, "machine", Json::object());
        for (const Json& run : field<Json::array_t>(json, "runs")) {
            profile.add(read_run(run)).machine = read_machine(field_or(run, "machine", machine));
        }
        profile.baseline_id = static_cast<Index>(amount(json, "baseline", 1e9));
        profile.budget_ms = amount(json, "budget_ms");
    });
    return profile;
}

}  // namespace scatterscope
