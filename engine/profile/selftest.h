#pragma once

#include <string>
#include <vector>

#include "engine/pipeline/request.h"

namespace scatterscope {

struct SelfTestCase {
    Shape shape;
    std::vector<std::string> steps;  ///< Here "net" is the small network.
    Layout layout = Layout::ChannelsFirst;
    bool masked = false;  ///< A few pixels are then missing.

    [[nodiscard]] std::vector<Step> parsed_steps() const;
    [[nodiscard]] std::string description() const;
};

/// Every step, mode and layout over a grid of shapes. All back ends are held to this one list.
std::vector<SelfTestCase> selftest_cases();

/// How far one pass of one case is from `reference` in float64.
struct Discrepancy {
    std::string pass;  ///< As in "pool" or "pool backward".
    double error;      ///< Relative; NaN if either side is.
    double tolerance;
    std::string method;  ///< Which kernels served it, where the back end has a choice.

    [[nodiscard]] bool acceptable() const { return error <= tolerance; }
};

/// Runs the case forward and, where its steps allow, with indices and backward, in each type that a tuned
/// back end has. `target` says where.
std::vector<Discrepancy> check_case(const SelfTestCase& tested_case, const Request& target, const Job& job);

}  // namespace scatterscope
