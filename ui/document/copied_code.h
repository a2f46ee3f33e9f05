#pragma once

#include <QString>

#include "engine/io/array_export.h"

namespace scatterscope::ui {

/// A command for a POSIX shell that writes the same array.
QString command_line(const Request& request, const Provenance& provenance);

/// Lines of Python that compute the same array.
QString python_code(const Request& request, const Provenance& provenance);

}  // namespace scatterscope::ui
