#pragma once

#include <QString>

namespace scatterscope::ui {

/// By its name, unless it is a table of features.
bool is_spreadsheet(const QString& path);

/// Whether a spreadsheet's first rows are measurements, and not the names and labels of files.
bool seems_a_signal(const QString& path);

}  // namespace scatterscope::ui
