#pragma once

#include "ui/document/workbench.h"
#include "ui/viewer/printed_figure.h"

namespace scatterscope::ui {

/// The images and the steps behind the tab in front.
FigureRecord record_of(const Workbench& bench);

}  // namespace scatterscope::ui
