#pragma once

#include <QStringList>

#include "engine/core/job.h"
#include "engine/io/input_options.h"
#include "engine/steps/signature.h"

namespace scatterscope::ui {

/// The smallest of a few recordings or volumes. For images it is empty.
struct FolderSample {
    Signature signature;
    QString file;
};

/// What some folders or stacks hold, which decides the steps for them. `labels` is a spreadsheet that may lie
/// among them.
FolderSample sample_of_folder(const QStringList& sources, const InputOptions& options,
                              const std::filesystem::path& labels, const Job& job);

}  // namespace scatterscope::ui
