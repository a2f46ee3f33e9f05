#pragma once

#include <array>
#include <cstdint>

#include "engine/profile/profile.h"

namespace scatterscope {

enum class Verdict : std::uint8_t { Faster, Slower, Same, Ambiguous };

/// In the order of the enumerators.
inline constexpr std::array verdict_names{"faster", "slower", "same", "ambiguous"};

/// How the samples of a later run stand to those of an earlier one.
struct Change {
    Change(const Statistics& before, const Statistics& after);

    double percent;  ///< Of the median; positive is slower.
    bool clear;      ///< Each has at least three samples, and their middle halves do not overlap.
    Verdict verdict = Verdict::Ambiguous;

    [[nodiscard]] bool slower_by_more_than(double limit_percent) const {
        return clear && percent > limit_percent;
    }
};

/// One of the two is null for a run that has no partner.
struct RunPair {
    const Run* before;
    const Run* after;
};

/// Pairs runs of the same workload and target, in the order of `after` and then of what is left of `before`.
std::vector<RunPair> pair_runs(const Profile& before, const Profile& after);

}  // namespace scatterscope
