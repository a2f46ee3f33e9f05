#pragma once

#include <QImage>
#include <QRect>

#include "engine/core/picture.h"
#include "engine/render/sheet.h"

class QPainter;

namespace scatterscope::ui {

QImage to_image(const Picture& picture);
QRect to_rect(const Box& box);

/// As large as fits in `frame`, with square pixels where it grows and smoothing where it shrinks.
void paint_fitted(QPainter& painter, const QRect& frame, const QImage& image);

/// Hatches what is opaque in `missing`, which lies at `place`, within `bounds`. Its lines keep their spacing
/// at any zoom.
void paint_hatching(QPainter& painter, const QRect& bounds, const QImage& missing, const QRectF& place);

/// The engine's captions are ASCII, for the exported mosaic's font.
QString typeset(const std::string& ascii);

}  // namespace scatterscope::ui
