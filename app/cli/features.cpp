#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/features/features.h"
#include "engine/io/description.h"

namespace scatterscope::cli {
namespace {

void say_written(const FeatureReport& report, const std::string& table) {
    say_doubts(report);
    say(fmt::format(
        "wrote {} ({} rows of {} features) and {}{}{}", table, report.rows, report.columns,
        description_path(table).string(), from_voxels(report.voxel_size),
        report.resumed_files > 0 ? fmt::format("; {} files were already done", report.resumed_files) : ""));
}

}  // namespace

void say_doubts(const FeatureReport& report) {
    for (const std::string& reason : report.skipped) {
        say_error("skipped: " + reason);
    }
    std::ranges::for_each(report.notes, say_error);
}

void features(const Arguments& arguments, const Job& job) {
    FeatureReport report;
    try {
        report = extract_features(arguments.feature_request(), job);
    } catch (const Cancelled&) {
        throw std::runtime_error("interrupted; the same command goes on from here");
    }
    say_written(report, arguments.output);
    if (!report.skipped.empty()) {
        throw std::runtime_error(fmt::format(
            "{} file{} skipped{}", report.skipped.size(), report.skipped.size() == 1 ? " was" : "s were",
            report.worth_resuming ? "; the same command tries just those again" : ""));
    }
}

void merge(const Arguments& arguments, const Job& job) {
    say_written(merge_features(arguments.provenance().inputs, arguments.output, job), arguments.output);
}

}  // namespace scatterscope::cli
