#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

/// Part `number` of `count`, from 1. Each is an unbroken stretch of the listing, so that merging is joining.
struct Shard {
    Index number = 1;
    Index count = 1;

    /// Reads "K/N".
    static Shard parse(std::string_view text);

    [[nodiscard]] std::vector<std::string> of(const std::vector<std::string>& files) const;
};

}  // namespace scatterscope
