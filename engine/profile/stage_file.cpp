#include "engine/profile/stage_file.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/profile/stages.h"

namespace scatterscope {
namespace {

Json describe_key(const StageKey& key) {
    Json json{{"name", key.name}};
    put_unless_default(json, "step", key.step);
    for (const auto& [name, number] : {std::pair("order", key.order), {"scale", key.scale}}) {
        if (number != StageKey::none) {
            json[name] = number;
        }
    }
    return json;
}

StageKey read_key(const Json& json) {
    const auto number = [&](const char* key) {
        return json.contains(key) ? static_cast<Index>(amount(json, key, 100)) : StageKey::none;
    };
    return {field<std::string>(json, "name"), field_or<std::string>(json, "step", ""), number("order"),
            number("scale")};
}

Json describe_stage(const Stage& stage) {
    Json json = describe_key(stage.key);
    json["ms"] = stage.ms;
    put_unless_default(json, "shape", stage.shape);
    if (stage.flops > 0 || !stage.shape.empty()) {
        json["flops"] = stage.flops;
    }
    return json;
}

Stage read_stage(const Json& json) {
    Stage stage{read_key(json),
                amount(json, "ms"),
                numbers(json, "samples_ms", 0),
                lengths(json, "shape"),
                lengths(json, "ffts"),
                amount(json, "flops"),
                amount(json, "bytes"),
                field_or(json, "shares_count", false)};
    if (stage.samples_ms.empty()) {
        stage.samples_ms = {stage.ms};
    }
    if (!stage.ffts.empty()) {
        require_range(static_cast<double>(stage.ffts.size()), 2, 3, "ffts");
        require_range(static_cast<double>(std::max(stage.ffts[1], stage.ffts.back())), 1, 1e10, "ffts");
    }
    return stage;
}

/// A span is three numbers: its key, and in nanoseconds the gap before it and its length.
Json describe_timeline(const Timeline& timeline) {
    Json json{{"ms", timeline.ms},
              {"complete", timeline.complete},
              {"keys", Json::array()},
              {"tracks", Json::array()}};
    std::ranges::transform(timeline.keys, std::back_inserter(json["keys"]), describe_key);
    for (const auto& [name, spans] : timeline.tracks) {
        std::vector<Index> flat;
        for (Index end = 0; const Timeline::Span& span : spans) {
            const Index start = std::llround(span.start_ms * 1e6);
            const Index gap = start - std::exchange(end, std::llround(span.end_ms * 1e6));
            flat.insert(flat.end(), {span.key, gap, end - start});
        }
        json["tracks"].push_back({{"name", name}, {"spans", flat}});
    }
    return json;
}

Timeline read_timeline(const Json& json) {
    Timeline timeline{.ms = amount(json, "ms"), .complete = field_or(json, "complete", true)};
    require_range(timeline.ms, 1e-6, 1e15, "ms");
    std::ranges::transform(items(json, "keys"), std::back_inserter(timeline.keys), read_key);
    for (const Json& track : items(json, "tracks")) {
        auto& spans = timeline.tracks.emplace_back(Timeline::Track{field<std::string>(track, "name")}).spans;
        const std::vector<double> flat = numbers(track, "spans", 0);
        if (flat.size() % 3 != 0) {
            throw Refusal("it is damaged: 'spans' does not come in threes");
        }
        double end = 0;
        for (std::size_t at = 0; at < flat.size(); at += 3) {
            require_range(flat[at], 0, static_cast<double>(timeline.keys.size()) - 1, "spans");
            const double start = end + flat[at + 1];
            end = start + flat[at + 2];
            spans.push_back({static_cast<Index>(flat[at]), start / 1e6, end / 1e6});
        }
    }
    return timeline;
}

}  // namespace

void describe_stages(const Run& run, Json& json) {
    json["stages"] = Json::array();
    for (const Stage& stage : summed_by_name(run.stages)) {
        const auto [low, high] = spread_of(stage);
        json["stages"].emplace_back(describe_stage(stage)).update({{"low_ms", low}, {"high_ms", high}});
    }
    put_unless_default(json, "order_ms", run.order_ms);
    json["parts"] = Json::array();
    for (const Stage& stage : run.stages) {
        Json& part = json["parts"].emplace_back(describe_stage(stage));
        put_unless_default(part, "bytes", stage.bytes);
        put_unless_default(part, "shares_count", stage.shares_count);
        put_unless_default(part, "ffts", stage.ffts);
        part["samples_ms"] = stage.samples_ms;
    }
    if (!run.timeline.tracks.empty()) {
        json["timeline"] = describe_timeline(run.timeline);
    }
}

void read_stages(const Json& json, Run& run) {
    const bool version_1 = !json.contains("parts");
    for (const Json& item : items(json, version_1 ? "stages" : "parts")) {
        Stage& stage = run.stages.emplace_back(read_stage(item));
        if (stage.samples_ms.size() != run.stages.front().samples_ms.size() || stage.key.name.empty()) {
            throw Refusal("it is damaged: a stage has no name, or not as many 'samples_ms' as the others");
        }
        // There, that was the name of the rest of a scattering's time.
        if (version_1 && stage.key.name == scheduling_stage) {
            stage.key.name = phase_names.front();
        }
    }
    run.order_ms = numbers(json, "order_ms", 0);
    if (json.contains("timeline")) {
        run.timeline = read_timeline(json["timeline"]);
    }
}

void require_range(double value, double least, double most, const char* key) {
    if (value < least || value > most) {
        throw Refusal(fmt::format("it is damaged: '{}' holds {}, which is impossible", key, value));
    }
}

double amount(const Json& json, const char* key, double most) {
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

Shape lengths(const Json& json, const char* key) {
    auto values = field_or<Shape>(json, key, {});
    for (const Index value : values) {
        require_range(static_cast<double>(value), 1, 1e15, key);
    }
    return values;
}

}  // namespace scatterscope
