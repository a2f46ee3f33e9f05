#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "engine/core/text.h"
#include "engine/profile/compare.h"
#include "engine/profile/profile_file.h"
#include "engine/profile/report.h"

namespace scatterscope::cli {
namespace {

std::string describe(const Run& run) {
    const Workload& work = run.workload;
    return fmt::format("{}, {}, {}, {}{}{}{}  {}  {}", run.target.backend,
                       counted(run.target.threads, "thread"), run.target.layout, work.dtype,
                       work.backward ? ", backward" : "", work.with_indices ? ", indices" : "",
                       work.masked ? ", masked" : "", format_shape(work.shape), fmt::join(work.steps, " "));
}

/// Empty if they can be compared.
std::string why_not_compared(const RunPair& pair) {
    if (pair.before == nullptr || pair.after == nullptr) {
        return pair.before == nullptr ? "only in the new profile" : "only in the old profile";
    }
    if (!pair.before->timed() || !pair.after->timed()) {
        return pair.after->timed() ? "skipped in the old profile" : "skipped in the new profile";
    }
    return {};
}

}  // namespace

void compare(const Arguments& arguments, const Job& /*job*/) {
    const Profile before = read_profile(arguments.inputs[0]);
    const Profile after = read_profile(arguments.inputs[1]);
    Index compared = 0;
    Index failures = 0;
    Index lost = 0;
    std::string processors;
    for (const RunPair& pair : pair_runs(before, after)) {
        const std::string name = describe(*(pair.after != nullptr ? pair.after : pair.before));
        if (const std::string reason = why_not_compared(pair); !reason.empty()) {
            say(fmt::format("{:<41} {}", reason, name));
            lost += arguments.fail_above && pair.before != nullptr && pair.before->timed() ? 1 : 0;
            continue;
        }
        const Change change(pair.before->statistics(), pair.after->statistics());
        say(fmt::format("{:<9} {:>+7.1f}% {:>9} -> {:<9} {}", name_of(change.verdict, verdict_names),
                        change.percent, format_duration(pair.before->median_ms()),
                        format_duration(pair.after->median_ms()), name));
        if (arguments.stages) {
            for (const std::string& line :
                 report_stages_beside(*pair.after, *pair.before, "the new", "the old")) {
                say("    " + line);
            }
        }
        if (pair.before->machine.processor != pair.after->machine.processor) {
            processors = pair.before->machine.processor + " and " + pair.after->machine.processor;
        }
        ++compared;
        failures += arguments.fail_above && change.slower_by_more_than(*arguments.fail_above) ? 1 : 0;
    }
    if (compared == 0) {
        throw Refusal(
            "the profiles have no timed run in common; bench both with equal shapes, steps, back ends and "
            "threads");
    }
    if (!processors.empty()) {
        say_error("the profiles are from different processors: " + processors);
    }
    if (lost > 0) {
        throw std::runtime_error(
            fmt::format("the new profile skipped or lacks {} that the old one timed", counted(lost, "run")));
    }
    if (failures > 0) {
        throw std::runtime_error(fmt::format("{} of {} runs slowed by more than {}%", failures, compared,
                                             arguments.fail_above.value_or(0)));
    }
}

}  // namespace scatterscope::cli
