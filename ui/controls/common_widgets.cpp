#include "ui/controls/common_widgets.h"

#include <QAction>
#include <QGridLayout>
#include <QPainter>
#include <QScrollArea>
#include <QToolButton>
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

template <class Box>
Box* box_of(std::initializer_list<BoxItem> items, std::optional<QMargins> margins, int spacing) {
    auto* const box = new Box;
    box->setSpacing(spacing);
    if (margins) {
        box->setContentsMargins(*margins);
    }
    for (const auto& [object, stretch, alignment] : items) {
        if (auto* const widget = qobject_cast<QWidget*>(object)) {
            box->addWidget(widget, stretch, alignment);
        } else if (auto* const layout = qobject_cast<QLayout*>(object)) {
            box->addLayout(layout, stretch);
        } else {
            box->addStretch(1);
        }
    }
    return box;
}

}  // namespace

PlainLabel::PlainLabel(Tone tone, const QString& text) : tone_(tone) {
    setTextFormat(Qt::PlainText);
    setForegroundRole(QPalette::WindowText);
    setWordWrap(true);
    setText(text);
    if (tone == Tone::Strong) {
        setFont(in_bold(font()));
    }
}

void PlainLabel::show_text(const QString& text) {
    setText(text);
    setVisible(!text.isEmpty());
}

void PlainLabel::paintEvent(QPaintEvent* event) {
    // A colour set on a widget stops following its parent's palette, so it is refreshed here.
    if (tone_ == Tone::Quiet || tone_ == Tone::Alert) {
        const QColor colour = (tone_ == Tone::Quiet ? quiet_colour : alert_colour)(parentWidget()->palette());
        if (QPalette own = palette(); own.color(QPalette::WindowText) != colour) {
            own.setColor(QPalette::WindowText, colour);
            setPalette(own);
        }
    }
    QLabel::paintEvent(event);
}

QColor quiet_colour(const QPalette& palette) {
    QColor colour = palette.color(QPalette::WindowText);
    colour.setAlphaF(0.68F);
    return colour;
}

QColor alert_colour(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128 ? QColor(255, 150, 135) : QColor(176, 32, 22);
}

MessageBanner::MessageBanner(const QString& name, PlainLabel::Tone tone, QWidget* actions)
    : label_(new PlainLabel(tone)) {
    setObjectName(name);
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1);  // A long path must not widen the window.
    auto* const dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    auto* const layout = new QGridLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->setVerticalSpacing(2);
    layout->setColumnStretch(0, 1);
    layout->addWidget(label_, 0, 0);
    layout->addWidget(dismiss, 0, 1);
    if (actions != nullptr) {
        layout->addWidget(actions, 1, 0, Qt::AlignLeft);
    }
    connect(dismiss, &QToolButton::clicked, this, [this] { show_message({}); });
    hide();
}

void MessageBanner::show_message(const QString& message) {
    label_->setText(message);
    setVisible(!message.isEmpty());
}

void paint_caption(QPainter& painter, const QRectF& box, const QString& text, const QColor& background) {
    const QString shown =
        painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width()) - 4);
    if (shown == text || shown.size() > 4) {
        painter.setPen(qGray(background.rgb()) > 140 ? Qt::black : Qt::white);
        painter.drawText(box, Qt::AlignCenter, shown);
    }
}

QHBoxLayout* row_of(std::initializer_list<BoxItem> items, std::optional<QMargins> margins, int spacing) {
    return box_of<QHBoxLayout>(items, margins, spacing);
}

QVBoxLayout* column_of(std::initializer_list<BoxItem> items, std::optional<QMargins> margins, int spacing) {
    return box_of<QVBoxLayout>(items, margins, spacing);
}

QWidget* scrolling(QWidget* widget) {
    auto* const scroller = new QScrollArea;
    scroller->setWidget(widget);
    scroller->setWidgetResizable(true);
    return scroller;
}

QWidget* stack_of(std::initializer_list<BoxItem> widgets, int margin) {
    QVBoxLayout* const layout = column_of(widgets, QMargins() + margin);
    layout->setStretch(layout->count() - 1, 1);
    auto* const stack = new QWidget;
    stack->setLayout(layout);
    return stack;
}

QWidget* widget_of(QLayout* layout) {
    auto* const widget = new QWidget;
    widget->setLayout(layout);
    layout->setContentsMargins({});
    return widget;
}

QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items) {
    auto* const box = named(name, new QComboBox, help);
    box->setAccessibleName(help);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(box->fontMetrics().horizontalAdvance('0') * 48);
    return box;
}

QCheckBox* make_switch(const QString& name, const QString& text, const QString& help) {
    return named(name, new QCheckBox(text), help);
}

QPushButton* button_for(QAction* action, const QString& text) {
    auto* const button = new QPushButton(text.isEmpty() ? action->text().remove('&') : text);
    button->setToolTip(action->toolTip());
    button->setEnabled(action->isEnabled());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    return button;
}

QPushButton* emphasised(QPushButton* button) {
    button->setFont(in_bold(button->font()));
    button->setDefault(true);
    return button;
}

QLayout* invitation(const QString& words, const QList<QPushButton*>& buttons) {
    auto* const row = row_of({nullptr});
    std::ranges::for_each(buttons, [row](QPushButton* button) { row->addWidget(button); });
    row->addStretch(1);
    auto* const label = new PlainLabel(PlainLabel::Tone::Normal, words);
    label->setAlignment(Qt::AlignCenter);
    return column_of({nullptr, label, row, nullptr}, {}, 10);
}

void reword(const QList<QObject*>& objects, InputKind kind) {
    for (QObject* const object : objects) {
        for (const auto& [shown, kept] :
             {std::pair{"text", "text_for_images"}, {"toolTip", "tip_for_images"}}) {
            if (!object->property(kept).isValid()) {
                object->setProperty(kept, object->property(shown));
            }
            object->setProperty(shown, worded_for(kind, object->property(kept).toString()));
        }
    }
}

void replace_items(QComboBox& box, const QStringList& items) {
    QStringList present;
    for (int index = 0; index < box.count(); ++index) {
        present += box.itemText(index);
    }
    if (present != items) {
        const QString chosen = box.currentText();
        box.clear();
        box.addItems(items);
        box.setCurrentIndex(std::max(box.findText(chosen), 0));
    }
}

}  // namespace scatterscope::ui
