#pragma once

#include <string>

#include "engine/core/shape.h"

namespace scatterscope::test {

inline std::string little(Index number, int bytes) {
    std::string text;
    for (int byte = 0; byte < bytes; ++byte) {
        text += static_cast<char>(number >> (8 * byte));
    }
    return text;
}

inline std::string big(Index number, int bytes) {
    const std::string text = little(number, bytes);
    return {text.rbegin(), text.rend()};
}

}  // namespace scatterscope::test
