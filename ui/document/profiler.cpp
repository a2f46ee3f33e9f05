#include "ui/document/profiler.h"

#include <QFileInfo>

#include "engine/profile/measure.h"
#include "engine/profile/profile_file.h"
#include "ui/document/samples.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr auto gpu_example = "H200 at commit 3dd8aa3";

}  // namespace

void Profiler::start(const Benchmark& benchmark, bool keep_earlier) {
    require_any_runnable(benchmark);
    runner_.start([this, benchmark, keep_earlier](const Job& job, const TaskRunner::Deliver& deliver) {
        const Machine& machine = measured_machine();
        bool first = !keep_earlier;
        measure(benchmark, {.budget_ms = 1000}, job, [&](Run run) {
            deliver([this, machine, run = std::move(run), replaces = std::exchange(first, false)] {
                Profile& profile = profiles_.front().profile;
                if (replaces || profile.runs.empty()) {
                    profile = {machine};
                }
                profile.runs.push_back(run);
                emit changed();
            });
        });
    });
}

void Profiler::open(const QString& path) {
    Profile profile = read_profile(native(path));
    const std::string stem = QFileInfo(path).completeBaseName().toStdString();
    std::string name = stem;
    for (int copy = 2; std::ranges::count(profiles_, name, &NamedProfile::name) > 0; ++copy) {
        name = stem + " " + std::to_string(copy);
    }
    profiles_.push_back({name, std::move(profile)});
    emit changed();
}

void Profiler::open_gpu_example() {
    profiles_.push_back({gpu_example, read_profile(sample_path("h200-3dd8aa3.json").toStdString())});
    emit changed();
}

bool Profiler::shows_gpu_example() const {
    return std::ranges::count(profiles_, gpu_example, &NamedProfile::name) > 0;
}

void Profiler::close_opened() {
    profiles_.resize(1);
    emit changed();
}

}  // namespace scatterscope::ui
