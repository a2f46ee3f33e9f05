#pragma once

#include <cstdint>

#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// Whether a pixel counts towards the means of paths whose last scale is `scale`, or −1 for order 0. Its
/// flags are a whole number, with a bit for each. nvcc reads this too.
template <class T>
SCATTERSCOPE_ANYWHERE constexpr bool usable_for(T flags, Index scale) {
    return (static_cast<std::uint32_t>(flags) >> (scale + 1)) % 2 == 1;
}

}  // namespace scatterscope
