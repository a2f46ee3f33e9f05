#pragma once

#include <QString>

#include "engine/core/tensor.h"
#include "engine/io/input.h"

class QImage;

namespace scatterscope::ui {

/// Where the window's state is kept between starts.
QString window_state_file();

// An image that has no file gets one in the user's data folder, so that documents and commands can name it.
// Each returns the path.
QString store_image(const QString& kind, const QImage& image);
QString store_made(const QString& name, const Tensor& image);

/// Whether it is such a file.
bool is_made(const QString& path);

/// The user's options, less those that cannot apply to a file that the window made.
InputOptions options_for(const QString& path, InputOptions options);

}  // namespace scatterscope::ui
