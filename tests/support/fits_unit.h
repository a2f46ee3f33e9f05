#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope::test {

/// A header and its data, each padded to whole blocks.
inline std::string fits_unit(const std::vector<std::pair<std::string, std::string>>& cards,
                             std::string data) {
    std::string header;
    for (const auto& [key, value] : cards) {
        header +=
            fmt::format("{:<8}= {:<70}", key, value.starts_with('\'') ? value : fmt::format("{:>20}", value));
    }
    data.resize(round_up(std::ssize(data), 2880));
    return fmt::format("{:<2880}", header + "END") + data;
}

}  // namespace scatterscope::test
