#pragma once

#include <QImage>

#include "engine/core/picture.h"
#include "engine/core/tensor.h"

namespace scatterscope::ui {

QImage to_image(const Picture& picture);

/// The first page, at the automatic contrast, from every `step`th pixel.
QImage first_page_image(const Tensor& images, Index step = 1);

/// Smoothed down if a side is longer than `longest_side`, and otherwise as it is.
QImage reduced_to(const QImage& image, int longest_side);

}  // namespace scatterscope::ui
