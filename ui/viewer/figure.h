#pragma once

#include <QEvent>
#include <QWidget>
#include <functional>
#include <optional>

#include "engine/core/uncopyable.h"
#include "engine/io/csv.h"

namespace scatterscope::ui {

/// The room that an export gives a figure. Lengths are in the window's pixels, in which text has its size on
/// screen.
struct FigureFrame {
    int width;
    int page_height;
    double pixel_ratio;  ///< The pixels of a picture for each of those.
    QPalette palette;
    QStringList omitted;  ///< Among the figure's parts.
};

struct FigurePage {
    QSize size;  ///< Wider than the frame, if it cannot be laid out in that.

    /// In the frame that it was laid out for, whose pixel ratio alone may have changed.
    std::function<void(QPainter&, const FigureFrame&)> draw;
};

/// A view that can be exported, with its labels and colour bars.
class Figure : public Interface {
public:
    /// Those that can be left out.
    [[nodiscard]] virtual QStringList figure_parts() const { return {}; }

    /// At least one. The size of the window has no say in them.
    [[nodiscard]] virtual std::vector<FigurePage> figure_pages(const FigureFrame& frame) = 0;

    /// Whether its pages hold all that they draw. Otherwise they must be drawn at once, on the window's
    /// thread.
    [[nodiscard]] virtual bool pages_stand_alone() const { return false; }

    /// Its numbers, if they make a table.
    [[nodiscard]] virtual std::optional<Table> figure_table() const { return std::nullopt; }
};

/// A widget whose figure is what it shows, laid out anew for the frame. Its pictures and charts say by
/// `heightForWidth` how tall they want to be there.
class FigureWidget : public QWidget, public Figure {
public:
    /// Is sent to it and to all within it, as an export starts and as it ends.
    static constexpr auto export_changed = static_cast<QEvent::Type>(QEvent::User + 1);

    /// Null unless `part` is being laid out or painted for an export.
    static const FigureFrame* export_frame(const QWidget& part);

    void add_part(const QString& name, const QList<QWidget*>& widgets) { parts_.emplace_back(name, widgets); }

    [[nodiscard]] QStringList figure_parts() const override;
    [[nodiscard]] std::vector<FigurePage> figure_pages(const FigureFrame& frame) override;
    [[nodiscard]] std::optional<Table> figure_table() const override {
        return numbers ? std::optional(numbers()) : std::nullopt;
    }

    std::function<Table()> numbers;  ///< Unset if they make no table.

private:
    class ExportLayout;

    std::vector<std::pair<QString, QList<QWidget*>>> parts_;
    const FigureFrame* frame_ = nullptr;
};

/// The figure that is `widget` or holds it, or null.
Figure* figure_around(QWidget* widget);

}  // namespace scatterscope::ui
