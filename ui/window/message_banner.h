#pragma once

#include <QFrame>

#include "ui/controls/plain_label.h"

namespace scatterscope::ui {

/// A message that belongs to no control. It stays until it is dismissed or no longer true.
class MessageBanner : public QFrame {
    Q_OBJECT

public:
    MessageBanner(const QString& name, PlainLabel::Tone tone);

    /// An empty message hides the banner.
    void show_message(const QString& message);

private:
    PlainLabel* label_;
};

}  // namespace scatterscope::ui
