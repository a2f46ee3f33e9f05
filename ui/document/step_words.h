#pragma once

#include <QStringList>

#include "ui/document/outcome.h"

namespace scatterscope::ui {

/// As in "scatter (J=3, L=8, order=2)". Rare keys are left out at their defaults.
QString step_in_words(const Step& step);

/// What tells each of two results from the other, as in "resize mode=cubic". Both are empty if nothing does.
std::array<QStringList, 2> differences(const Outcome& first, const Outcome& second);

/// As in "non-finite: mask", for each option.
QStringList reading_in_words(InputOptions options, bool with_defaults = false);

}  // namespace scatterscope::ui
