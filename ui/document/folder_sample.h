#pragma once

#include <QStringList>

#include "engine/core/job.h"
#include "engine/io/input_options.h"
#include "engine/steps/signature.h"

namespace scatterscope::ui {

/// What some folders or stacks hold, which decides the steps for them. For recordings it is the shortest of a
/// few, and for images it has no axes. `labels` is a spreadsheet that may lie among them.
Signature sample_of_folder(const QStringList& sources, const InputOptions& options,
                           const std::filesystem::path& labels, const Job& job);

}  // namespace scatterscope::ui
