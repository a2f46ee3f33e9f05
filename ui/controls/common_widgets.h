#pragma once

#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <initializer_list>

class QCheckBox;
class QComboBox;

namespace scatterscope::ui {

/// A wrapping label that never takes its text for markup, so it is safe for users' file names.
class PlainLabel : public QLabel {
public:
    enum class Tone : std::uint8_t { Normal, Strong, Quiet, Alert };

    explicit PlainLabel(Tone tone = Tone::Normal, const QString& text = {});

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

/// Widgets side by side. A null one stands for a gap that takes the spare room.
QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets);

/// Widgets one above another. The last takes the spare room.
QWidget* stack_of(std::initializer_list<QWidget*> widgets, int margin = 0);

QWidget* widget_of(QLayout* layout);
QWidget* scrolling(QWidget* widget);

// Each is named for tests and screen readers.
QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items = {});
QCheckBox* make_switch(const QString& name, const QString& text, const QString& help);

/// Keeps the chosen text, if it is still among them.
void replace_items(QComboBox& box, const QStringList& items);

}  // namespace scatterscope::ui
