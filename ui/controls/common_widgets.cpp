#include "ui/controls/common_widgets.h"

#include <QCheckBox>
#include <QComboBox>

namespace scatterscope::ui {

QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets) {
    auto* const row = new QHBoxLayout;
    for (QWidget* const widget : widgets) {
        if (widget != nullptr) {
            row->addWidget(widget);
        } else {
            row->addStretch(1);
        }
    }
    return row;
}

QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items) {
    auto* const box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(help);
    box->setAccessibleName(help);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(box->fontMetrics().horizontalAdvance('0') * 48);
    return box;
}

QCheckBox* make_switch(const QString& name, const QString& text, const QString& help) {
    auto* const box = new QCheckBox(text);
    box->setObjectName(name);
    box->setToolTip(help);
    return box;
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
