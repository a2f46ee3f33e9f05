#include "engine/profile/ratio.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace scatterscope {
namespace {

/// Student's t at 97.5%, for three blocks and more.
constexpr std::array student{4.30, 3.18, 2.78, 2.57, 2.45, 2.36};
constexpr Index fewest_blocks = 3;

/// Half the width of an interval for the logarithm of the median. Neighbouring samples share their noise, so
/// the evidence is the medians of a few long blocks. Against a run of another time, the whole run counts as
/// only one block.
double half_width(const std::vector<double>& samples, bool apart) {
    const Index count = std::ssize(samples);
    const Index blocks = std::min(count, fewest_blocks + std::ssize(student) - 1);
    std::vector<double> medians;
    medians.reserve(blocks);
    for (Index block = 0; block < blocks; ++block) {
        medians.push_back(std::log(Statistics({samples.begin() + block * count / blocks,
                                               samples.begin() + (block + 1) * count / blocks})
                                       .median));
    }
    constexpr double median_over_mean = 1.25;  // Of their standard errors.
    return student.at(blocks - fewest_blocks) * Statistics(medians).standard_deviation *
           (apart ? 1 : median_over_mean / std::sqrt(blocks));
}

std::string three_digits(double ratio) {
    return ratio < 99.5 ? fmt::format("{:#.3g}", ratio) : fmt::format("{:.0f}", ratio);
}

}  // namespace

Ratio::Ratio(const Run& run, const Run& baseline)
    : value(run.ms_per_image() / baseline.ms_per_image()),
      timed_apart(run.started_us == 0 || run.started_us != baseline.started_us ||
                  run.group != baseline.group),
      noun(common_noun(run.workload.noun(), baseline.workload.noun())) {
    if (std::min(std::ssize(run.samples_ms), std::ssize(baseline.samples_ms)) >= fewest_blocks) {
        // Equal plans differ by where their memory lies, and a machine drifts. No samples show either.
        const double unseen = timed_apart ? 0.05 : 0.02;
        const double factor = std::exp(std::hypot(half_width(run.samples_ms, timed_apart),
                                                  half_width(baseline.samples_ms, timed_apart), unseen));
        interval = {value / factor, value * factor};
    }
}

std::string Ratio::figures() const {
    return three_digits(value) + "× " +
           (interval ? fmt::format("({}–{})", three_digits(interval->first), three_digits(interval->second))
                     : "(too few calls)");
}

std::string Ratio::in_words(const std::string& baseline) const {
    const bool unclear = interval && interval->first <= 1 && interval->second >= 1;
    std::string subject = with_article(noun);
    subject.front() = 'A';
    return fmt::format(
        "{} takes {} as long as in {}.{}{}", subject, figures(), baseline,
        unclear ? " That is no clear difference." : "",
        timed_apart ? " The two are not known to have taken turns, so the machine may have changed." : "");
}

}  // namespace scatterscope
