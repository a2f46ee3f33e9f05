#pragma once

#include <QString>

#include "engine/io/array_export.h"

namespace scatterscope::ui {

class Prediction;

/// A command for a POSIX shell that writes the same array.
QString command_line(const Request& request, const Provenance& provenance);

/// Lines of Python that compute the same array.
QString python_code(const Request& request, const Provenance& provenance);

// These give the answers of a model that has a file and inputs.
QString predicting_command_line(const Prediction& prediction);
QString predicting_python_code(const Prediction& prediction);

}  // namespace scatterscope::ui
