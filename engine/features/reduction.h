#pragma once

#include <array>
#include <functional>

#include "engine/pipeline/executor.h"

namespace scatterscope {

enum class Reduction : std::uint8_t { Mean, Log, Isotropic, None };

/// In the order of the enumerators.
inline constexpr std::array reduction_names{"mean", "log", "isotropic", "none"};

/// `Reduction::Log` raises a smaller mean to this, since a blank image has means of zero. It drops for a
/// faint image.
constexpr double default_log_floor = 1e-12;

/// Channels, maps for each channel, rows and columns. The last two are 1 unless whole maps are kept.
using RowShape = std::array<Index, 4>;

/// The values in a row. Refuses a number that would overflow.
inline Index row_length(const RowShape& shape) {
    return element_count({shape.begin(), shape.end()});
}

/// One file's features: a row for each of its pages.
struct FeatureRows {
    [[nodiscard]] std::span<const double> row(Index number) const {
        const Index width = std::ssize(values) / count;
        return std::span(values).subspan(number * width, width);
    }

    RowShape shape{};
    Index count = 0;
    std::vector<double> values;
};

/// Refuses a reduction that the steps cannot feed.
void require_reducible(const std::vector<Step>& steps, Reduction reduction,
                       double log_floor = default_log_floor);

/// Of the rows that `reduce` makes from the steps' output.
RowShape row_shape(const Signature& output, const std::vector<Step>& steps, Reduction reduction);
/// The isotropic summaries of one channel.
Index isotropic_count(const PathOrder& paths);

FeatureRows reduce(const Result& result, Reduction reduction, double log_floor = default_log_floor);

/// Refuses rows that are not finite in `dtype`. `first_page` is given if they are from a stack.
void require_finite(const FeatureRows& rows, DType dtype, std::optional<Index> first_page);

/// Calls `visit` with each column's name, since whole maps can have millions.
void for_each_column(const std::vector<Step>& steps, Reduction reduction, const RowShape& shape,
                     const std::function<void(const std::string&)>& visit);

}  // namespace scatterscope
