#pragma once

#include "ui/explorer/tab.h"
#include "ui/viewer/printed_figure.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

/// The images and the steps behind the tab in front.
FigureRecord record_of(const Workbench& bench, const Tab& tab);

}  // namespace scatterscope::ui
