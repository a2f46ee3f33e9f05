#pragma once

#include <QAction>
#include <QIcon>
#include <QPalette>
#include <QToolButton>

#include "ui/document/view.h"

namespace scatterscope::ui {

QPalette theme_palette(bool dark);

/// For the whole application.
void apply_theme(Theme theme);

/// A line drawing, in the colour that text has whenever it is painted.
QIcon icon_named(const QString& name);

/// Checked while the pane is open.
QAction* make_pane_action(View& view, Pane pane, QObject* parent);
QToolButton* make_pane_button(View& view, Pane pane, Qt::ToolButtonStyle style);

}  // namespace scatterscope::ui
