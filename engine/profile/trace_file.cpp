#include <cmath>

#include "engine/io/json.h"
#include "engine/profile/profile_file.h"
#include "engine/profile/stages.h"

namespace scatterscope {
namespace {

Json naming_event(const char* kind, Index process, Index thread, const std::string& name) {
    return {{"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

Json complete_event(const Timeline::Span& span, const StageKey& key, Index process, Index thread) {
    // A nanosecond short, so that a reader's rounding cannot make neighbours overlap.
    const double ns = std::max(std::round((span.end_ms - span.start_ms) * 1e6) - 1, 0.0);
    return {{"ph", "X"},
            {"name", key.name.empty() ? title_of(key) : key.name},
            {"pid", process},
            {"tid", thread},
            {"ts", std::round(span.start_ms * 1e6) / 1000},
            {"dur", ns / 1000},
            {"args", {{"part", title_of(key)}}}};
}

}  // namespace

void stage_trace(StagedFiles& files, const std::filesystem::path& path, const RunSet& run_set) {
    Json json = versioned_json("scatterscope-trace", 2);
    json["displayTimeUnit"] = "ms";
    Json& events = json["traceEvents"] = Json::array();
    Index thread = 0;
    for (const RunSet::Entry* const entry : run_set.timed()) {
        const Timeline& timeline = entry->run->timeline;
        const Index process = entry->run->id;
        if (!timeline.tracks.empty()) {
            events.push_back(naming_event("process_name", process, thread + 1,
                                          entry->label + (timeline.complete ? "" : " (cut short)")));
        }
        for (const auto& [name, spans] : timeline.tracks) {
            events.push_back(naming_event("thread_name", process, ++thread, name));
            for (const Timeline::Span& span : spans) {
                events.push_back(complete_event(span, timeline.keys[span.key], process, thread));
            }
        }
    }
    if (events.empty()) {
        throw Refusal("none of these runs has a timeline; time a back end or a PyTorch module first");
    }
    stage_json(files, path, std::move(json), -1);
}

}  // namespace scatterscope
