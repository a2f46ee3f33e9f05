#include "engine/core/memory.h"

#include <fmt/format.h>
#include <array>

namespace scatterscope {

double default_memory_limit() {
    static const double limit = 0.8 * std::min(os::installed_bytes(), os::allowed_bytes());
    return limit;
}

std::string format_bytes(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
        bytes /= 1000;
    }
    return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

void require_memory(double bytes, double limit, std::string_view subject, std::string_view advice,
                    Remedy remedy) {
    if (bytes > limit) {
        const std::string cause = fmt::format("{} needs about {}, over the memory limit of {}", subject,
                                              format_bytes(bytes), format_bytes(limit));
        remedy.purpose = fmt::format(", or {}", advice);
        throw Refusal(remedy.key.empty() ? fmt::format("{}; {}", cause, advice) : cause, remedy,
                      memory_limit_key);
    }
}

}  // namespace scatterscope
