// Which columns of a table of numbers are its times, and which its channels.

#include <regex>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/npy.h"
#include "engine/io/number_table.h"

namespace scatterscope {
namespace {

using Column = NumberTable::Column;

bool is_named_as_time(const Column& column) {
    // A capital T is more often a temperature.
    static const std::regex names(R"(^\W*(time\w*|date\w*|elapsed\w*|sec(ond)?s?|ms|millis\w*)\b)",
                                  std::regex::icase);
    static const std::regex letter(R"(^\W*t(\b|_))");
    const std::string heading = column.heading.substr(0, 200);
    return column.first_time || std::regex_search(heading, names) || std::regex_search(heading, letter);
}

bool counts_rows(const Column& column) {
    static const std::regex names(R"(^\W*((samples?|index|idx|frame|row|no|n|i|x|unnamed)(\b|_)|$))",
                                  std::regex::icase);
    return std::regex_search(column.heading.substr(0, 200), names);
}

/// The first place where a column does not rise by its usual step, or its length. Rounding to a few digits
/// moves times a little, and a lost row by a whole step.
std::size_t first_uneven(const std::vector<double>& times) {
    const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
    const auto uneven = std::ranges::adjacent_find(times, [step](double before, double after) {
        return !(std::abs(after - before - step) < 0.6 * step);
    });
    return uneven == times.end() ? times.size() : uneven - times.begin() + 1;
}

/// 0 if their unit is not known: times with none are in seconds only if they are not all whole.
double rate_of(const Column& times) {
    static const std::array<std::pair<std::regex, double>, 6> units{
        {{std::regex(R"([\W_](ms(ec)?|millis[a-z]*)($|[\W_]))", std::regex::icase), 1e-3},
         {std::regex(R"([\W_](us(ec)?|µs|micros[a-z]*)($|[\W_]))", std::regex::icase), 1e-6},
         {std::regex(R"([\W_](ns|nanos[a-z]*)($|[\W_]))", std::regex::icase), 1e-9},
         {std::regex(R"([\W_](s|secs?|seconds?)($|[\W_]))", std::regex::icase), 1},
         {std::regex(R"([\W_](min(ute)?s?)($|[\W_]))", std::regex::icase), 60},
         {std::regex(R"([\W_](h|hours?)($|[\W_]))", std::regex::icase), 3600}}};
    const std::vector<double>& values = times.values;
    const auto* const named = std::ranges::find_if(
        units, [&](const auto& unit) { return std::regex_search(times.heading.substr(0, 200), unit.first); });
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    double seconds = step < 0.9 ? 1 : 0;
    if (times.first_time || named != units.end()) {
        seconds = times.first_time ? 1 : named->second;
    }
    const double rate = seconds > 0 && step * seconds > 1e-12 ? 1 / (step * seconds) : 0;
    // The last digit of the times must not make 360 Hz into 360.002.
    return std::abs(rate - std::round(rate)) < 2e-4 * rate ? std::round(rate) : rate;
}

/// Takes the leading columns that count the rows or give their times out of `columns`, and returns the rate.
double take_times(std::vector<Column>& columns, Index first_row) {
    double rate = 0;
    bool is_first = true;
    for (auto column = columns.begin(); column != columns.end() && columns.size() > 1;) {
        const bool named = column->fault.empty() && column->numbers > 0 && is_named_as_time(*column);
        const bool leads = column == columns.begin() && (named || (is_first && counts_rows(*column)));
        is_first = false;
        const std::size_t count = column->values.size();
        const std::size_t uneven = count > 2 && (named || leads) ? first_uneven(column->values) : 0;
        if (uneven < count && (!named || !leads || count <= 2)) {
            ++column;
            continue;
        }
        if (uneven < count) {
            throw Refusal(fmt::format(
                "its times do not rise evenly at row {}, as where samples were lost or their times rounded; "
                "resample it, or to take the rows as even, name the other columns with {}",
                first_row + static_cast<Index>(uneven), wording.option("columns")));
        }
        rate = rate > 0 || (!named && !column->heading.empty()) ? rate : rate_of(*column);
        column = columns.erase(column);
    }
    return rate;
}

std::vector<Column> chosen_columns(const std::vector<Column>& all, std::string_view names) {
    std::vector<Column> chosen;
    for (const std::string_view name : split(names, ',')) {
        const auto named = std::ranges::find(all, name, &Column::name);
        const Index number =
            named != all.end() ? named - all.begin() + 1 : parse_number<Index>(name).value_or(0);
        if (number < 1 || number > std::ssize(all)) {
            std::vector<std::string> known;
            std::ranges::transform(all, std::back_inserter(known),
                                   [](const Column& each) { return as_text(each.name); });
            std::erase(known, "");
            known.push_back(fmt::format("a number from 1 to {}", all.size()));
            throw Refusal(fmt::format("it has no column '{}'; use {}", name, list_alternatives(known)));
        }
        chosen.push_back(all[number - 1]);
    }
    return chosen;
}

/// Leaves only the channels in the table.
void choose_channels(NumberTable& table, const InputOptions& options, bool time_runs_down, Image& image) {
    std::vector<Column> chosen =
        options.columns.empty() ? std::vector<Column>() : chosen_columns(table.columns, options.columns);
    try {
        image.sample_rate = time_runs_down ? take_times(table.columns, table.first_row) : 0;
    } catch (const Refusal&) {
        if (chosen.empty()) {
            throw;
        }
    }
    if (!chosen.empty()) {
        table.columns = std::move(chosen);
        return;
    }
    std::vector<std::string> left_out;
    std::erase_if(table.columns, [&](const Column& column) {
        if (column.numbers == 0 && !column.fault.empty()) {
            left_out.push_back(column.name.empty() ? "one with no heading"
                                                   : "'" + as_text(column.name) + "'");
        }
        return column.numbers == 0;
    });
    if (!left_out.empty()) {
        image.warning =
            fmt::format("has columns of text, which were left out: {}", fmt::join(left_out, ", "));
    }
}

}  // namespace

Image read_signal_table(const std::filesystem::path& path, const InputOptions& options) {
    constexpr Index most_unnamed_channels = 16;
    NumberTable table = NumberTable::read(path, options.memory_limit);
    const Index rows = std::ssize(table.columns.front().values);
    const bool named = !table.columns.back().name.empty() && !parse_number<Index>(table.columns.back().name);
    const bool wide = std::ssize(table.columns) > std::max(most_unnamed_channels, named ? rows : 0);
    if (options.axes.empty() && options.columns.empty() && wide && rows > 1) {
        throw Refusal(fmt::format("its {} rows of {} columns could each be a signal, or each a sample", rows,
                                  table.columns.size()),
                      Remedy{"axes", {"bt", "ct", "tc"}});
    }
    const std::string usual = rows == 1 ? "ct" : "tc";
    const AxisOrder order =
        image_axes({rows, std::ssize(table.columns)}, options.axes.empty() ? usual : options.axes);
    if (order.size() != 3) {
        throw Refusal("a table is read as signals", Remedy{"axes", {"tc", "ct", "bt"}});
    }
    Image image{.encoding = "CSV", .storage = float_storage};
    choose_channels(table, options, order[2] == 0, image);
    if (table.columns.empty()) {
        throw Refusal("it has no column of numbers, so it holds no signal");
    }
    const Shape stored{rows, std::ssize(table.columns)};
    const Index samples = stored[order[2]];
    image.values = Tensor(
        {order[0] == new_axis ? 1 : stored[order[0]], order[1] == new_axis ? 1 : stored[order[1]], samples},
        options.dtype);
    Magnitude magnitude;
    with_type(options.dtype, [&]<class T>(T) {
        for (Index number = 0; const Column& column : table.columns) {
            if (!column.fault.empty()) {
                throw Refusal(column.fault);
            }
            for (Index row = 0; row < rows; ++row) {
                magnitude.include(column.values[row]);
                image.values.values<T>()[order[2] == 0 ? number * samples + row : row * samples + number] =
                    static_cast<T>(column.values[row]);
            }
            ++number;
        }
    });
    magnitude.require_fits(options);
    return image;
}

}  // namespace scatterscope
