#pragma once

#include <QHBoxLayout>
#include <initializer_list>

class QComboBox;
class QCheckBox;

namespace scatterscope::ui {

/// Widgets side by side. A null one stands for a gap that takes the spare room.
QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets);

// Each is named for tests and screen readers.
QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items = {});
QCheckBox* make_switch(const QString& name, const QString& text, const QString& help);

/// Keeps the chosen text, if it is still among them.
void replace_items(QComboBox& box, const QStringList& items);

}  // namespace scatterscope::ui
