#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/npy.h"
#include "engine/io/time_columns.h"

namespace scatterscope {
namespace {

using Column = NumberTable::Column;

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

std::string quoted_name(const Column& column) {
    return column.name.empty() ? "one with no heading" : "'" + as_text(column.name) + "'";
}

/// Leaves only the signal's values in the table, and tells `image` what the rest said.
void choose_channels(NumberTable& table, const InputOptions& options, bool time_runs_down, Image& image) {
    const TimeColumns times(table);
    std::vector<std::string> doubts(table.warning.empty() ? 0 : 1, table.warning);
    image.sample_rate = time_runs_down ? times.sample_rate : 0;
    if (time_runs_down && times.tell_time && image.sample_rate == 0 && options.sample_rate > 0) {
        doubts.push_back(fmt::format("has times that give no sample rate, and was taken to be at {:g} Hz",
                                     options.sample_rate));
    }
    if (time_runs_down && times.uneven_row > 0 && options.columns.empty()) {
        throw Refusal(fmt::format(
            "its times do not rise evenly at row {}, as where samples were lost or their times rounded; "
            "resample it, or to take the rows as even, name its channels with {}",
            times.uneven_row, wording.option("columns")));
    }
    std::vector<Column> kept =
        options.columns.empty() ? std::vector<Column>() : chosen_columns(table.columns, options.columns);
    for (Index number = 0; options.columns.empty() && number < std::ssize(table.columns); ++number) {
        Column& column = table.columns[number];
        const bool is_axis =
            std::ranges::count(times.numbers, number) > 0 && (time_runs_down || !times.tell_time);
        if (column.numbers == 0 && !column.fault.empty() && !column.has_grouped_digits) {
            doubts.push_back("has a column of text, which was left out: " + quoted_name(column));
        } else if (!is_axis && (column.numbers > 0 || column.has_grouped_digits)) {
            if (time_runs_down && only_rises(column)) {
                doubts.push_back("has a channel that only rises, as times do: " + quoted_name(column));
            }
            kept.push_back(std::move(column));
        }
    }
    table.columns = std::move(kept);
    doubts.resize(std::min<std::size_t>(doubts.size(), 4));
    image.warning = fmt::to_string(fmt::join(doubts, "; it "));
    if (time_runs_down) {
        std::ranges::transform(table.columns, std::back_inserter(image.channel_names), &Column::name);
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
