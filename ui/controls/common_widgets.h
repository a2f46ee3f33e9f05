#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <optional>

#include "ui/document/input_kind.h"

namespace scatterscope::ui {

/// A wrapping label that never takes its text for markup, so it is safe for users' file names.
class PlainLabel : public QLabel {
public:
    enum class Tone : std::uint8_t { Normal, Strong, Quiet, Alert };

    explicit PlainLabel(Tone tone = Tone::Normal, const QString& text = {});

    [[nodiscard]] Tone tone() const { return tone_; }

    /// Hides the label while it has nothing to say.
    void show_text(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
};

/// Text that is secondary, and text that warns, each legible on the palette's window colour.
QColor quiet_colour(const QPalette& palette);
QColor alert_colour(const QPalette& palette);

inline QFont in_bold(QFont font) {
    font.setBold(true);
    return font;
}

/// Writes in a box of this colour, in black or white, as much of the text as is worth reading.
void paint_caption(QPainter& painter, const QRectF& box, const QString& text, const QColor& background);

/// A message that belongs to no control. It stays until it is dismissed or no longer true.
class MessageBanner : public QFrame {
    Q_OBJECT

public:
    /// `actions`, if given, goes under the message.
    MessageBanner(const QString& name, PlainLabel::Tone tone, QWidget* actions = nullptr);

    /// An empty message hides the banner.
    void show_message(const QString& message);

private:
    PlainLabel* label_;
};

/// A part of a row or a column. Null stands for a gap that takes the spare room.
struct BoxItem {
    BoxItem(QObject* widget_or_layout, int share = 0, Qt::Alignment side = {})
        : object(widget_or_layout), stretch(share), alignment(side) {}

    QObject* object;
    int stretch;
    Qt::Alignment alignment;
};

// Margins and spacing that are not given are the style's.
QHBoxLayout* row_of(std::initializer_list<BoxItem> items, std::optional<QMargins> margins = {},
                    int spacing = -1);
QVBoxLayout* column_of(std::initializer_list<BoxItem> items, std::optional<QMargins> margins = {},
                       int spacing = -1);

/// Widgets one above another. The last takes the spare room.
QWidget* stack_of(std::initializer_list<BoxItem> widgets, int margin = 0);

QWidget* widget_of(QLayout* layout);
QWidget* scrolling(QWidget* widget);

/// Tests find widgets by their names.
template <class Widget>
Widget* named(const QString& name, Widget* widget, const QString& tool_tip = {}) {
    widget->setObjectName(name);
    widget->setToolTip(tool_tip);
    return widget;
}

// Each is named for tests and screen readers.
QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items = {});
QCheckBox* make_switch(const QString& name, const QString& text, const QString& help);

/// It triggers the action, and is enabled while that is. With no `text`, it has the action's.
QPushButton* button_for(QAction* action, const QString& text = {});

/// Makes a button stand out as the next step.
QPushButton* emphasised(QPushButton* button);

/// A sentence above a row of buttons, in the middle of an empty tab.
QLayout* invitation(const QString& words, const QList<QPushButton*>& buttons);

/// Has labels, buttons or actions whose fixed texts are about images speak of this kind of input.
void reword(const QList<QObject*>& objects, InputKind kind);

/// Keeps the chosen text, if it is still among them.
void replace_items(QComboBox& box, const QStringList& items);

}  // namespace scatterscope::ui
