#pragma once

// What a file holds, and so which of the reading options are meant for it.

#include <QString>
#include <optional>

#include "engine/io/input_options.h"
#include "ui/document/input_kind.h"

namespace scatterscope::ui {

/// By its name, unless it is a table of features.
bool is_spreadsheet(const QString& path);

/// Whether a spreadsheet's first rows are measurements, and not the names and labels of files.
bool seems_a_signal(const QString& path);

/// Whether its format holds nothing else. An array may hold any kind.
bool is_signal_file(const QString& path);

/// Whether it holds the slices of one DICOM series, and so is one input and no data set.
bool is_series_folder(const QString& path);

/// What reading it with these axes should give, judged by its format. One that could hold a volume may yet
/// have only one slice.
InputKind kind_of_file(const QString& path, const std::string& axes);

/// The axes that make the pages of a stack its depth, if any do. `axes` are those that it is read with now.
std::optional<std::string> axes_for_volume(const QString& path, const std::string& axes);

// The user's options, less those that are meant for another kind of file.
InputOptions options_for(const QString& path, InputOptions options, std::optional<InputKind> known = {});
InputOptions options_for_kind(InputKind kind, InputOptions options);

}  // namespace scatterscope::ui
