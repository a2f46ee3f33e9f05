#pragma once

#include <QEvent>
#include <QWidget>
#include <functional>
#include <map>
#include <optional>

#include "engine/core/uncopyable.h"
#include "engine/io/csv.h"

namespace scatterscope::ui {

/// A title, an axis's label or a legend's entry, which an export may word otherwise.
struct FigureText {
    static constexpr auto title_role = "Title";

    struct Place {
        const QWidget* owner = nullptr;  ///< Null for the title that is printed above the whole figure.
        QString role = title_role;

        bool operator<(const Place& other) const {
            return owner != other.owner ? std::less()(owner, other.owner) : role < other.role;
        }
        bool operator==(const Place&) const = default;
    };

    Place place;
    QString text;
};

/// How an export differs from the view.
struct FigureEdits {
    QStringList omitted;  ///< Among the figure's parts.
    std::map<FigureText::Place, QString> texts;

    [[nodiscard]] QString wording_of(const FigureText& own) const {
        return texts.contains(own.place) ? texts.at(own.place) : own.text;
    }
};

/// The room that an export gives a figure. Lengths are in the window's pixels, in which text has its size on
/// screen.
struct FigureFrame {
    int width;
    int page_height;
    double pixel_ratio;  ///< The pixels of a picture for each of those.
    QPalette palette;
    FigureEdits edits;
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

    /// Those that still show without the `omitted` parts.
    [[nodiscard]] virtual std::vector<FigureText> figure_texts(const QStringList& /*omitted*/) { return {}; }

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
    using OwnTexts = std::vector<std::pair<QString, QString*>>;

    /// Is sent to it and to all within it, as an export starts and as it ends.
    static constexpr auto export_changed = static_cast<QEvent::Type>(QEvent::User + 1);

    /// Null unless `part` is being laid out or painted for an export.
    static const FigureFrame* export_frame(const QWidget& part);

    void add_part(const QString& name, const QList<QWidget*>& widgets) { parts_.emplace_back(name, widgets); }

    [[nodiscard]] QStringList figure_parts() const override;
    /// The `own_texts` of all within it, and each strong label as a title.
    [[nodiscard]] std::vector<FigureText> figure_texts(const QStringList& omitted) override;
    [[nodiscard]] std::vector<FigurePage> figure_pages(const FigureFrame& frame) override;
    [[nodiscard]] std::optional<Table> figure_table() const override {
        return numbers ? std::optional(numbers()) : std::nullopt;
    }

    std::function<Table()> numbers;  ///< Unset if they make no table.

protected:
    /// The strings that it paints, by role. An export replaces them before `export_changed`, and puts them
    /// back.
    [[nodiscard]] virtual OwnTexts own_texts() { return {}; }

private:
    class ExportLayout;
    struct TextSlot;

    [[nodiscard]] QList<QWidget*> widgets_of(const QStringList& parts) const;
    [[nodiscard]] std::vector<TextSlot> text_slots(const QStringList& omitted);

    std::vector<std::pair<QString, QList<QWidget*>>> parts_;
    const FigureFrame* frame_ = nullptr;
};

/// The figure that is `widget` or holds it, or null.
Figure* figure_around(QWidget* widget);

}  // namespace scatterscope::ui
