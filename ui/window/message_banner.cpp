#include "ui/window/message_banner.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace scatterscope::ui {

MessageBanner::MessageBanner(const QString& name, PlainLabel::Tone tone) : label_(new PlainLabel(tone)) {
    setObjectName(name);
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1);  // A long path must not widen the window.
    auto* const dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(label_, 1);
    layout->addWidget(dismiss);
    connect(dismiss, &QToolButton::clicked, this, [this] { show_message({}); });
    hide();
}

void MessageBanner::show_message(const QString& message) {
    label_->setText(message);
    setVisible(!message.isEmpty());
}

}  // namespace scatterscope::ui
