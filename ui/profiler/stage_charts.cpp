#include <QPalette>
#include <algorithm>
#include <set>

#include "engine/profile/stages.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"

namespace scatterscope::ui {
namespace {

Chart::Point stage_point(const Stage& stage, double row, const QString& owner) {
    const auto [low, high] = spread_of(stage);
    Chart::Point point{row, stage.ms, owner + qt(title_of(stage.key)) + ": " + duration(stage.ms)};
    if (stage.samples_ms.size() > 1) {
        point.spread = {low, high};
        point.tip += QString("\nhalf of the calls from %1 to %2").arg(duration(low), duration(high));
    }
    return point;
}

}  // namespace

StageColours::StageColours(const std::vector<const Run*>& runs) {
    static const std::map<std::string, std::size_t> usual{{"FFT", 0},
                                                          {"filter and periodize", 1},
                                                          {"low-pass", 2},
                                                          {"modulus", 3},
                                                          {"FFT and modulus", 4},
                                                          {"pad", 7},
                                                          {"filter and FFT", 8},
                                                          {"modulus and low-pass", 9}};
    numbers_ = {{idle_stage, 6}, {scheduling_stage, 5}};
    std::map<std::string, double> shares;
    for (const Run* const run : runs) {
        const double total = total_of(run->stages).ms;
        for (const Stage& stage : summed_by_kind(run->stages)) {
            shares[stage.key.name] += total > 0 ? stage.ms / total : 0;
        }
    }
    std::vector<std::pair<std::string, double>> kinds(shares.begin(), shares.end());
    std::erase_if(kinds, [this](const auto& kind) { return numbers_.contains(kind.first); });
    std::ranges::sort(kinds, std::greater(), [](const auto& kind) { return kind.second; });
    std::set<std::size_t> free{0, 1, 2, 3, 4, 7, 8, 9};  // The last colour is for all the rest.
    kinds.resize(std::min(kinds.size(), free.size()));
    for (const auto& [kind, share] : kinds) {
        if (usual.contains(kind)) {
            numbers_[kind] = free.extract(usual.at(kind)).value();
        }
    }
    for (const auto& [kind, share] : kinds) {
        if (!numbers_.contains(kind)) {
            numbers_[kind] = free.extract(std::prev(free.end())).value();
        }
    }
}

std::optional<std::size_t> StageColours::number(const std::string& kind) const {
    return numbers_.contains(kind) ? std::optional(numbers_.at(kind)) : std::nullopt;
}

QColor StageColours::of(const Stage& stage) const {
    return series_colour(number(kind_of(stage)).value_or(series_colour_count - 1));
}

QColor layer_colour(const StageKey& part, const QPalette& palette) {
    const int step = 15 * static_cast<int>(std::clamp<Index>(part.order + 1, 0, 4));
    return QColor::fromHsl(215, 50, palette.base().color().lightness() > 128 ? 225 - step : 65 + step);
}

Chart stage_chart(const Run& run, const StageKey& part) {
    Chart chart{.title = part == StageKey() ? "Stages" : "Stages of " + qt(title_of(part)),
                .values = {"Time (ms): median, with quartiles"},
                .placeholder = "This run has no stages."};
    std::vector<Stage> stages = summed_by_name(stages_in(run.stages, part));
    std::ranges::sort(stages, std::greater(), &Stage::ms);
    const StageColours colours({&run});
    const double total = total_of(run.stages).ms;
    for (const Stage& stage : stages) {
        Chart::Point& point = chart.series_named("stage").points.emplace_back(
            stage_point(stage, static_cast<double>(chart.remarks.size()), {}));
        point.colour = colours.number(kind_of(stage)).value_or(series_colour_count - 1);
        chart.keys.names += qt(stage.key.name);
        chart.remarks +=
            QString("%1, %2%").arg(duration(stage.ms)).arg(total > 0 ? 100 * stage.ms / total : 0, 0, 'f', 0);
    }
    return chart;
}

Chart stage_pair_chart(const RunSet::Entry& ours, const RunSet::Entry& theirs,
                       std::vector<Stage> (*sum)(const std::vector<Stage>&)) {
    Chart chart{
        .values = {worded_for(input_kind_of(*ours.run), "Time for one image (ms): median, with quartiles")},
        .series = {{qt(ours.label)}, {qt(theirs.label)}}};
    std::vector<StagePair> pairs = pair_stages(*ours.run, *theirs.run, sum);
    std::ranges::sort(pairs, std::greater(),
                      [](const StagePair& pair) { return std::abs(pair.ours.ms - pair.theirs.ms); });
    for (const auto& [own, other] : pairs) {
        const auto row = static_cast<double>(chart.remarks.size());
        chart.series[0].points.push_back(stage_point(own, row, qt(ours.label) + "\n"));
        chart.series[1].points.push_back(stage_point(other, row, qt(theirs.label) + "\n"));
        chart.keys.names += qt(title_of(own.key));
        const bool overlap = spread_of(own).first <= spread_of(other).second &&
                             spread_of(other).first <= spread_of(own).second;
        chart.remarks += QString("%1 %2 in %3%4")
                             .arg(duration(std::abs(own.ms - other.ms)), own.ms >= other.ms ? "more" : "less",
                                  qt(ours.run->number()), overlap ? ", within the spread" : "");
    }
    return chart;
}

}  // namespace scatterscope::ui
