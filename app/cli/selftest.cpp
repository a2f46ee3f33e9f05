#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "app/cli/commands.h"
#include "engine/profile/selftest.h"

namespace scatterscope::cli {

void selftest(const Arguments& arguments, const Job& job) {
    struct Worst {
        Index count = 0;
        Discrepancy discrepancy{};
        std::string where;
    };
    const Request target = arguments.request();
    const Backend& backend = find_backend(target.backend);
    target.require_backend();
    const std::vector<SelfTestCase> cases = selftest_cases();
    std::map<std::string, Worst> by_pass;
    std::set<std::string> skipped;
    Index failures = 0;
    Index checks = 0;
    for (const SelfTestCase& each : cases) {
        job.report(fraction_done(&each - cases.data(), cases.size()));
        if (const std::string reason = backend.lacks(*each.parsed_steps().back().definition);
            !reason.empty()) {
            skipped.insert(reason);
            continue;
        }
        for (const Discrepancy& found : check_case(each, target, job.quiet())) {
            Worst& worst = by_pass[found.pass];
            if (worst.count++ == 0 || found.error > worst.discrepancy.error || std::isnan(found.error)) {
                worst = {worst.count, found, each.description()};
            }
            ++checks;
            if (!found.acceptable()) {
                ++failures;
                say(fmt::format("FAILED {}: error {:.2g} in {}", found.pass, found.error,
                                each.description()));
            }
        }
    }
    say(fmt::format("{} against reference in float64", target.backend));
    say(fmt::format("{:<18} {:>5} {:>14} {:>8}  {}", "pass", "cases", "largest error", "allowed", "in"));
    for (const auto& [pass, worst] : by_pass) {
        say(fmt::format("{:<18} {:>5} {:>14.2g} {:>8.2g}  {}", pass, worst.count, worst.discrepancy.error,
                        worst.discrepancy.tolerance, worst.where));
    }
    for (const std::string& reason : skipped) {
        say("not checked: " + reason);
    }
    say(fmt::format("selftest: {} passed, {} failed", checks - failures, failures));
    if (failures > 0) {
        throw std::runtime_error(fmt::format("the {} back end failed its self-test", target.backend));
    }
}

}  // namespace scatterscope::cli
