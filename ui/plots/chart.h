#pragma once

#include <QColor>
#include <QStringList>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/io/csv.h"

namespace scatterscope::ui {

/// What a chart says, apart from how it is drawn. All its text is plain.
struct Chart {
    /// Bars lie on their sides, one row for each of the key axis's names.
    enum class Kind : std::uint8_t { Bars, StackedBars, Curves, Histogram };

    /// A `Line` marks its points, and a `Trace` does not.
    enum class Style : std::uint8_t { Line, Dots, Guide, Mark, Cloud, Trace };

    struct Axis {
        QString label;
        bool log = false;
        QStringList names;  ///< If there are any, positions count through them.
    };

    struct Point {
        double key;
        double value;
        QString tip;
        std::optional<std::pair<double, double>> spread;
        bool starts_line = false;           ///< No line joins it to the point before.
        qsizetype id = -1;                  ///< What pointing and clicking report.
        QString label;                      ///< Written beside it.
        std::optional<std::size_t> colour;  ///< Of a bar, in place of its series'.
    };

    struct Series {
        QString name;
        std::vector<Point> points;
        Style style = Style::Line;
        bool band = false;                  ///< Whether the spreads are shaded.
        std::optional<std::size_t> colour;  ///< By default, its position decides.
        std::size_t variant = 0;            ///< Series of one colour differ by this in their lines and marks.
    };

    QString title;
    Kind kind = Kind::Bars;
    Axis keys;
    Axis values;
    std::vector<Series> series;
    QStringList remarks;  ///< Beside each row of bars.
    bool has_legend = true;
    QString placeholder;      ///< Stands in for a chart with nothing in it.
    double budget_ms = 0;     ///< If it is above zero, a line crosses the values there.
    qsizetype selected = -1;  ///< The id of a curve's point to ring.

    [[nodiscard]] bool has_rows() const { return kind == Kind::Bars || kind == Kind::StackedBars; }
    [[nodiscard]] Series& series_named(const QString& name);

    /// A row for each point.
    [[nodiscard]] Table table() const;
};

constexpr std::size_t series_colour_count = 11;

/// They come round again after the last.
QColor series_colour(std::size_t number);

/// Counts the finite `values` into equal bins.
Chart histogram_of(const std::vector<double>& values, const QString& axis, const QString& counted);

}  // namespace scatterscope::ui
