#include "engine/profile/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/profile/advice.h"
#include "engine/profile/curves.h"
#include "engine/profile/findings.h"
#include "engine/profile/stages.h"
#include "engine/profile/summary.h"

namespace scatterscope {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Lines aligned(const Rows& rows) {
    std::vector<std::ptrdiff_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
            widths[column] = std::max(widths[column], std::ranges::count_if(row[column], starts_character));
        }
    }
    Lines lines;
    for (const auto& row : rows) {
        std::string& line = lines.emplace_back();
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += fmt::format("{:<{}}", row[column], widths[column] + 2);
        }
        line.erase(line.find_last_not_of(' ') + 1);
    }
    return lines;
}

Lines grid_of(const RunSet& run_set, const std::string& key) {
    const SweepCurves sweep(run_set, key);
    Rows rows{{key}};
    std::ranges::copy(sweep.values, std::back_inserter(rows[0]));
    for (const Curve& curve : sweep.curves) {
        auto& row = rows.emplace_back(sweep.values.size() + 1, "–");
        row[0] = curve.label;
        for (const Curve::Point& point : curve.points) {
            const Run& run = *point.entry->run;
            row[point.column + 1] = format_duration(run.median_ms()) + fit_mark(run, run_set.budget_ms());
        }
    }
    return aligned(rows);
}

std::string with_spread(const Stage& stage) {
    if (stage.samples_ms.size() < 2) {
        return stage.samples_ms.empty() ? "–" : format_duration(stage.ms);
    }
    const auto [low, high] = spread_of(stage);
    return fmt::format("{:.3g} ms ({:.3g}–{:.3g})", stage.ms, low, high);
}

void add_parts(const Run& run, const Stage& part, std::size_t depth, double total_ms, Rows& rows) {
    const double rate = part.ms > 0 ? part.flops / part.ms / 1e6 : 0;
    const std::optional<double> percent = run.percent_of_peak(rate);
    const bool is_layer = part.key.name.empty() && !part.ffts.empty() &&
                          (part.key.order == 0 || part.key.scale != StageKey::none);
    rows.push_back({std::string(2 * depth, ' ') + short_title_of(part.key), with_spread(part),
                    fmt::format("{:.1f}%", 100 * part.ms / total_ms),
                    part.flops > 0 ? fmt::format("{:.1f}", part.flops / 1e6) : "",
                    part.bytes > 0 ? format_bytes(part.bytes) : "",
                    percent ? fmt::format("{:.0f}%", *percent) : "",
                    is_layer ? fmt::format("{} of {}", part.ffts[0],
                                           format_shape({part.ffts.begin() + 1, part.ffts.end()}, "×"))
                             : format_shape(part.shape, "×")});
    for (const Stage& each : parts_of(run.stages, part.key)) {
        add_parts(run, each, depth + 1, total_ms, rows);
    }
}

}  // namespace

Lines report_runs(const RunSet& run_set) {
    Rows rows;
    for (const RunSet::Entry* const entry : run_set.shown()) {
        const std::vector<ListCell> cells = list_row(run_set, *entry);
        if (rows.empty()) {
            std::ranges::transform(cells, std::back_inserter(rows.emplace_back()), &ListCell::heading);
        }
        std::ranges::transform(cells, std::back_inserter(rows.emplace_back()), &ListCell::text);
    }
    Lines lines = aligned(rows);
    if (const RunSet::Entry* const baseline = run_set.baseline(); baseline != nullptr && rows.size() > 2) {
        lines.push_back(fmt::format("Ratios are of the time for {}, with 95% intervals. The baseline is {}.",
                                    with_article(run_set.noun()), baseline->label));
    }
    if (const std::vector<std::string> keys = run_set.swept_keys();
        keys.size() > 1 && run_set.timed().size() > 3) {
        lines.emplace_back();
        std::ranges::move(grid_of(run_set, keys.back()), std::back_inserter(lines));
    }
    if (const std::optional<Finding> gpu = gpu_finding(run_set)) {
        lines.push_back("GPU: " + gpu->text);
    }
    return lines;
}

Lines report_findings(const RunSet& run_set, const RunSet::Entry& entry) {
    Lines lines{entry.label};
    for (const auto& [topic, text] : findings_on(run_set, entry)) {
        lines.push_back(fmt::format("    {:<11} {}", topic, text));
    }
    for (const Advice& advice : advice_on(*entry.run)) {
        const Run* const trial = trial_of(advice, *entry.run, run_set);
        lines.push_back(fmt::format("    {:<11} Try {}. {}{}", "Advice", advice.change, advice.text(),
                                    trial != nullptr ? " " + outcome_of(*trial, *entry.run) : ""));
    }
    return lines;
}

Lines report_parts(const Run& run) {
    const Stage whole = total_of(run.stages);
    if (whole.ms <= 0) {
        return {};
    }
    Rows rows{{"part", "time (quartiles)", "share", "MFLOP", "bytes", "of peak", "signals or output"}};
    add_parts(run, whole, 0, whole.ms, rows);
    return aligned(rows);
}

Lines report_stages_beside(const Run& run, const Run& baseline, const std::string& name,
                           const std::string& baseline_name) {
    const Ratio ratio(run, baseline);
    Rows rows{{fmt::format("stage, for one {}", ratio.noun), name, baseline_name, "difference"}};
    for (const auto& [ours, theirs] : pair_stages(run, baseline)) {
        rows.push_back({title_of(ours.key), with_spread(ours), with_spread(theirs),
                        fmt::format("{:+.3g} ms", ours.ms - theirs.ms)});
    }
    Lines lines = aligned(rows);
    lines.push_back(ratio.in_words(baseline_name));
    for (const auto& [each, its_name] : {std::pair(&run, name), {&baseline, baseline_name}}) {
        if (const std::string doubt = doubt_about_stages(*each); !doubt.empty()) {
            lines.push_back(fmt::format("{}: {}", its_name, doubt));
        }
    }
    return lines;
}

}  // namespace scatterscope
