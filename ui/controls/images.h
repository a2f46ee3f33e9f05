#pragma once

#include <QImage>
#include <algorithm>

#include "engine/core/picture.h"
#include "engine/core/tensor.h"
#include "engine/render/contrast.h"
#include "engine/render/envelope.h"
#include "engine/render/slices.h"

namespace scatterscope::ui {

inline QImage to_image(const Picture& picture) {
    const QImage view(reinterpret_cast<const uchar*>(picture.pixels.data()),
                      static_cast<int>(picture.columns), static_cast<int>(picture.rows), 3 * picture.columns,
                      QImage::Format_RGB888);
    return view.convertToFormat(QImage::Format_RGB32);
}

/// At the automatic contrast, from every `step`th pixel. A recording gives its waveform, and a volume its
/// middle slice.
inline QImage page_image(const Tensor& images, Index page = 0, Index step = 1) {
    if (images.shape().size() == 3) {
        constexpr Index side = 336;
        return to_image(waveform_picture(images, page, side));
    }
    if (images.shape().size() == 5) {
        return page_image(slice_of(images, page * images.shape()[1], 0, images.shape()[2] / 2), 0, step);
    }
    return to_image(
        image_picture(images, page, Contrast().levels(Distribution::of_image(images, page)), step));
}

/// Smoothed down if a side is longer than `longest_side`, and otherwise as it is.
inline QImage reduced_to(const QImage& image, int longest_side) {
    if (std::max(image.width(), image.height()) <= longest_side) {
        return image;
    }
    return image.scaled(
        image.size().scaled(longest_side, longest_side, Qt::KeepAspectRatio).expandedTo({1, 1}),
        Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

}  // namespace scatterscope::ui
