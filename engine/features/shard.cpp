#include "engine/features/shard.h"

#include <fmt/format.h>

#include "engine/core/errors.h"
#include "engine/core/text.h"

namespace scatterscope {

Shard Shard::parse(std::string_view text) {
    constexpr Index most = 1'000'000;
    const std::vector<std::string_view> parts = split(text, '/');
    const Shard shard{parse_number<Index>(parts.front()).value_or(0),
                      parse_number<Index>(parts.back()).value_or(0)};
    if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count || shard.count > most) {
        throw Refusal(fmt::format("--shard must be K/N with K from 1 to N, as in 1/8, not '{}'", text));
    }
    return shard;
}

std::vector<std::string> Shard::of(const std::vector<std::string>& files) const {
    return {files.begin() + std::ssize(files) * (number - 1) / count,
            files.begin() + std::ssize(files) * number / count};
}

}  // namespace scatterscope
