#pragma once

#include "engine/core/shape.h"

namespace scatterscope {

/// Consecutive indices.
struct Interval {
    Index first = 0;
    Index count = 0;

    [[nodiscard]] Index end() const { return first + count; }
    [[nodiscard]] bool holds(Index index) const { return index >= first && index < end(); }

    bool operator==(const Interval&) const = default;
};

/// A piece of [B,C,H,W] images, with all their channels. Of [B,C,N] signals, the columns are the samples.
struct Region {
    Interval pages;
    Interval rows;
    Interval columns;

    bool operator==(const Region&) const = default;
};

}  // namespace scatterscope
