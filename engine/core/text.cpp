#include "engine/core/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace scatterscope {

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(trim(text.substr(0, end)));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(trim(text));
    return pieces;
}

std::string list_alternatives(const std::vector<std::string>& words) {
    if (words.size() < 2) {
        return words.empty() ? "" : words.front();
    }
    return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_duration(double milliseconds) {
    if (milliseconds >= 999.5) {
        return fmt::format("{:.2f} s", milliseconds / 1000);
    }
    return fmt::format("{:.3g} ms", milliseconds);
}

std::string format_time_left(double elapsed_ms, double fraction_done) {
    if (elapsed_ms < 1000 || fraction_done <= 0) {
        return {};
    }
    const double seconds = elapsed_ms / 1000 * (1 - fraction_done) / fraction_done;
    if (seconds < 90) {
        return fmt::format("about {:.0f} s left", std::max(seconds, 1.0));
    }
    return seconds < 5400 ? fmt::format("about {:.0f} min left", seconds / 60)
                          : fmt::format("about {:.1f} h left", seconds / 3600);
}

}  // namespace scatterscope
