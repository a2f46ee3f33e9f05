#pragma once

#include <QPushButton>

#include "ui/controls/common_widgets.h"
#include "ui/document/document.h"

namespace scatterscope::ui {

/// A button for each value of a refusal's remedy, which makes that edit.
class RemedyButtons : public QWidget {
public:
    explicit RemedyButtons(Document& document) : document_(document) {
        (new QHBoxLayout(this))->setContentsMargins({});
    }

    void offer(const Remedy& remedy) {
        qDeleteAll(findChildren<QPushButton*>());
        for (const std::string& value : remedy.values) {
            if (const QString label = Document::remedy_label(remedy.key, value); !label.isEmpty()) {
                auto* const button = named("remedy", new QPushButton(label));
                layout()->addWidget(button);
                // The edit takes the button away, so it must wait until the click is over.
                connect(
                    button, &QPushButton::clicked, this,
                    [this, key = remedy.key, value] { document_.apply(key, value); }, Qt::QueuedConnection);
            }
        }
    }

private:
    Document& document_;
};

}  // namespace scatterscope::ui
