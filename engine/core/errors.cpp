#include "engine/core/errors.h"

#include <fmt/format.h>

#include "engine/core/text.h"

namespace scatterscope {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it is constant.
constinit Wording wording{[](const std::string& key) { return key; },
                          [](const std::string& key, const std::vector<std::string>& values) {
                              return fmt::format("set {} to {}", key, list_alternatives(values));
                          }};

std::string Remedy::text() const {
    const std::size_t dot = key.find('.');  // Steps are written alike everywhere.
    return (dot == std::string::npos
                ? wording.advice(key, values)
                : fmt::format("give {} {}={}", key.substr(0, dot), key.substr(dot + 1), values.front())) +
           purpose;
}

}  // namespace scatterscope
