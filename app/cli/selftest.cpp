#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "app/cli/commands.h"
#include "engine/profile/selftest.h"

namespace scatterscope::cli {
namespace {

class Tally {
public:
    void fail(std::string_view what) {
        ++failures_;
        say(fmt::format("FAILED {}", what));
    }

    void add(const std::string& tested, const std::vector<Discrepancy>& passes) {
        const std::string& method = passes.front().method;
        const std::string where = method.empty() ? tested : fmt::format("{} ({})", tested, method);
        const Index failures_before = failures_;
        for (const Discrepancy& found : passes) {
            Worst& worst = by_pass_[found.pass];
            if (worst.count++ == 0 || found.error > worst.discrepancy.error || std::isnan(found.error)) {
                worst = {worst.count, found, tested};
            }
            if (found.acceptable()) {
                ++passed_;
            } else {
                fail(fmt::format("{}: error {:.2g} in {}", found.pass, found.error, where));
            }
        }
        if (failures_ == failures_before && !method.empty()) {
            say("passed " + where);
        }
    }

    void conclude(const std::string& backend) const {
        say(fmt::format("{} against reference in float64", backend));
        say(fmt::format("{:<27} {:>5} {:>14} {:>8}  {}", "pass", "cases", "largest error", "allowed", "in"));
        for (const auto& [pass, worst] : by_pass_) {
            say(fmt::format("{:<27} {:>5} {:>14.2g} {:>8.2g}  {}", pass, worst.count, worst.discrepancy.error,
                            worst.discrepancy.tolerance, worst.where));
        }
        for (const std::string& reason : skipped) {
            say("not checked: " + reason);
        }
        say(fmt::format("selftest: {} passed, {} failed", passed_, failures_));
        if (failures_ > 0) {
            throw std::runtime_error(fmt::format("the {} back end failed its self-test", backend));
        }
    }

    std::set<std::string> skipped;

private:
    struct Worst {
        Index count = 0;
        Discrepancy discrepancy{};
        std::string where;
    };

    std::map<std::string, Worst> by_pass_;
    Index passed_ = 0;
    Index failures_ = 0;
};

std::vector<SelfTestCase> chosen_cases(const std::vector<std::string>& steps) {
    std::vector<SelfTestCase> cases = selftest_cases();
    std::erase_if(cases, [&](const SelfTestCase& each) {
        return !steps.empty() && std::ranges::none_of(steps, [&](const std::string& start) {
            return each.steps.back().starts_with(start);
        });
    });
    if (cases.empty()) {
        throw Refusal(
            fmt::format("no case ends in a step that starts with '{}'; try scatter or pool", steps.front()));
    }
    return cases;
}

}  // namespace

void selftest(const Arguments& arguments, const Job& job) {
    const Request target = arguments.request();
    const Backend& backend = find_backend(target.backend);
    target.require_backend();
    const std::vector<SelfTestCase> cases = chosen_cases(arguments.tested_steps);
    Tally tally;
    for (const std::string& fault : backend.faults(target.device)) {
        tally.fail("at first use: " + fault);
    }
    for (const SelfTestCase& each : cases) {
        job.report(fraction_done(&each - cases.data(), cases.size()));
        if (const std::string reason = backend.lacks(*each.parsed_steps().back().definition);
            !reason.empty()) {
            tally.skipped.insert(reason);
            continue;
        }
        try {
            tally.add(each.description(), check_case(each, target, job.quiet()));
        } catch (const std::runtime_error& error) {
            tally.fail(fmt::format("{}: {}", each.description(), error.what()));
        }
    }
    tally.conclude(target.backend);
}

}  // namespace scatterscope::cli
