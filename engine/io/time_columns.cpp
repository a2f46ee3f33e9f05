#include "engine/io/time_columns.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// Of all its headings, in lower case. "timeMs" has two.
std::vector<std::string> words_above(const NumberTable::Column& column) {
    std::vector<std::string> words(1);
    unsigned char before = ' ';
    for (const unsigned char letter : fmt::to_string(fmt::join(column.headings, " "))) {
        const bool in_word = std::isalpha(letter) != 0 || letter >= 0x80;
        words.resize(words.size() +
                     (!in_word || (std::isupper(letter) != 0 && std::islower(before) != 0) ? 1 : 0));
        words.back().append(in_word ? 1 : 0, static_cast<char>(std::tolower(before = letter)));
    }
    std::erase(words, "");
    return words;
}

bool is_named_as_time(const NumberTable::Column& column) {
    static const std::set<std::string> names{
        "t",     "ts",  "time", "times",  "timestamp", "timestamps", "date",   "datetime",     "elapsed",
        "epoch", "sec", "secs", "second", "seconds",   "ms",         "millis", "milliseconds", "micros"};
    return std::ranges::any_of(words_above(column),
                               [](const std::string& word) { return names.contains(word); });
}

double mean_step(const std::vector<double>& times) {
    return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

/// The first place where a column does not rise by about its usual step, or 0. Jitter and rounding move times
/// by part of a step, and a lost row by a whole one.
Index first_uneven(const std::vector<double>& times) {
    const double step = mean_step(times);
    const double tolerance = 0.9 - 2 / static_cast<double>(times.size());
    const auto uneven = std::ranges::adjacent_find(times, [&](double before, double after) {
        return !(std::abs(after - before - step) < tolerance * step);
    });
    return uneven == times.end() ? 0 : uneven - times.begin() + 1;
}

/// In seconds, or 0 if it is not known.
double unit_of(const NumberTable::Column& times) {
    static const std::map<std::string, double> units{
        {"ps", 1e-12},   {"ns", 1e-9},      {"nanos", 1e-9},   {"nanoseconds", 1e-9},  {"us", 1e-6},
        {"usec", 1e-6},  {"\u00B5s", 1e-6}, {"\u03BCs", 1e-6}, {"micros", 1e-6},       {"microseconds", 1e-6},
        {"ms", 1e-3},    {"msec", 1e-3},    {"millis", 1e-3},  {"milliseconds", 1e-3}, {"s", 1},
        {"sec", 1},      {"secs", 1},       {"second", 1},     {"seconds", 1},         {"min", 60},
        {"mins", 60},    {"minutes", 60},   {"h", 3600},       {"hour", 3600},         {"hours", 3600},
        {"day", 86'400}, {"days", 86'400}};
    if (times.first_time) {
        return times.could_be_minutes ? 0 : 1;
    }
    const std::vector<std::string> words = words_above(times);
    if (const auto named =
            std::ranges::find_if(words, [](const std::string& word) { return units.contains(word); });
        named != words.end()) {
        return units.at(*named);
    }
    // Only Unix time is this large, and these are its years 1985 to 2096.
    for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
        if (const double seconds = times.values.front() * unit; seconds > 5e8 && seconds < 4e9) {
            return unit;
        }
    }
    // A spreadsheet counts dates in days, and small steps are otherwise in seconds.
    const bool plain =
        words.empty() || (is_named_as_time(times) && times.name.find_first_of("[(") == std::string::npos);
    const bool could_be_days = times.values.front() > 30'000 && times.values.front() < 70'000;
    return plain && !could_be_days && mean_step(times.values) < 0.9 ? 1 : 0;
}

double rate_of(const NumberTable::Column& times) {
    const double seconds = unit_of(times) * mean_step(times.values);
    const double rate = seconds > 1e-15 ? 1 / seconds : 0;
    // The last digit of the times must not make 360 Hz into 360.002.
    return std::abs(rate - std::round(rate)) < 2e-4 * rate ? std::round(rate) : rate;
}

/// Unlike a channel that is named as a time, such as a reaction's, it hardly ever falls.
bool moves_on(const std::vector<double>& times) {
    std::size_t falls = 0;
    for (std::size_t at = 1; at < times.size(); ++at) {
        falls += times[at] < times[at - 1] ? 1 : 0;
    }
    return 10 * falls < times.size() && std::ranges::count(times, times.front()) < std::ssize(times) / 2 + 1;
}

}  // namespace

bool only_rises(const NumberTable::Column& column) {
    constexpr std::size_t fewest_rows = 12;
    return column.values.size() >= fewest_rows &&
           std::ranges::adjacent_find(column.values, [](double before, double after) {
               return !(after > before);
           }) == column.values.end();
}

TimeColumns::TimeColumns(const NumberTable& table) {
    bool any_even = false;
    for (Index number = 0; number < std::ssize(table.columns) && table.columns.size() > 1; ++number) {
        const NumberTable::Column& column = table.columns[number];
        if (!column.fault.empty() || column.numbers < 3) {
            continue;
        }
        const Index uneven = first_uneven(column.values);
        const bool named = column.first_time || (is_named_as_time(column) && moves_on(column.values));
        if (!named && (number > 0 || (uneven > 0 && !only_rises(column)))) {
            continue;
        }
        numbers.push_back(number);
        const bool counts =
            !named && uneven == 0 && mean_step(column.values) == 1 && column.values.front() <= 1;
        tell_time = tell_time || !counts;
        any_even = any_even || (uneven == 0 && !counts);
        sample_rate = sample_rate > 0 || uneven > 0 || counts ? sample_rate : rate_of(column);
        uneven_row = uneven > 0 ? table.first_row + uneven : uneven_row;
    }
    uneven_row = any_even ? 0 : uneven_row;
}

}  // namespace scatterscope
