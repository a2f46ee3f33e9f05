#pragma once

#include <QImage>
#include <QRect>

#include "engine/core/picture.h"
#include "engine/render/sheet.h"

class QPainter;

namespace scatterscope::ui {

QRect to_rect(const Box& box);

/// With square pixels where it grows and smoothing where it shrinks. `pixel_ratio` is the screen's, or that
/// of an export.
void paint_picture(QPainter& painter, const QRectF& target, const QImage& image, double pixel_ratio,
                   bool exporting);

/// The largest box of its proportions that is centred in `frame`.
QRect fitted_in(const Box& frame, const QImage& image);

/// Hatches what is opaque in `missing`, which lies at `place`, within `bounds`. Its lines keep their spacing
/// at any zoom.
void paint_hatching(QPainter& painter, const QRect& bounds, const QImage& missing, const QRectF& place);

/// The engine's captions are ASCII, for the exported mosaic's font.
QString typeset(const std::string& ascii);

}  // namespace scatterscope::ui
