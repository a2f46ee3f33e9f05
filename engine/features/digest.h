#pragma once

#include <cstdint>
#include <string_view>

namespace scatterscope {

/// FNV-1a, which unlike `std::hash` is the same everywhere. `earlier` is the digest of what came before.
inline std::uint64_t digest(std::string_view bytes, std::uint64_t earlier = 0xCBF29CE484222325) {
    for (const unsigned char byte : bytes) {
        earlier = (earlier ^ byte) * 0x100000001B3;
    }
    return earlier;
}

}  // namespace scatterscope
