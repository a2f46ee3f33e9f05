#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "engine/io/csv.h"

namespace scatterscope::ui {

/// A view that can be exported, with its labels and colour bars.
class Figure {
public:
    Figure() = default;
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;
    virtual ~Figure() = default;

    [[nodiscard]] virtual QSize figure_size() const = 0;
    virtual void draw_figure(QPaintDevice& device) = 0;

    /// Its numbers, if they make a table.
    [[nodiscard]] virtual std::optional<Table> figure_table() const { return std::nullopt; }
};

/// A widget whose figure is just what it shows.
class FigureWidget : public QWidget, public Figure {
public:
    [[nodiscard]] QSize figure_size() const override { return size(); }
    void draw_figure(QPaintDevice& device) override;

    [[nodiscard]] std::optional<Table> figure_table() const override {
        return numbers ? std::optional(numbers()) : std::nullopt;
    }

    std::function<Table()> numbers;  ///< Unset if they make no table.

    /// Whether `part` is being painted for an export, where a selection's mark does not belong.
    static bool is_exporting(QWidget& part);

private:
    bool exporting_ = false;
};

/// The figure that is `widget` or holds it, or null.
Figure* figure_around(QWidget* widget);

/// At twice the size on screen, unless that would be huge.
QImage figure_image(Figure& figure);

/// A file's content for the suffix png, svg, pdf or csv. Refuses any other.
QByteArray encode_figure(Figure& figure, const QString& suffix);

}  // namespace scatterscope::ui
