#pragma once

#include <QImage>
#include <QPainter>
#include <QRect>
#include <QRegularExpression>

#include "engine/core/picture.h"
#include "engine/render/sheet.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

inline QRect to_rect(const Box& box) {
    return {static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.width),
            static_cast<int>(box.height)};
}

/// With square pixels where it grows and smoothing where it shrinks. `pixel_ratio` is the screen's, or that
/// of an export.
inline void paint_picture(QPainter& painter, const QRectF& target, const QImage& image, double pixel_ratio,
                          bool exporting) {
    constexpr int longest_side = 8192;
    const QSize pixels = (target.size() * pixel_ratio).toSize().expandedTo({1, 1});
    painter.setRenderHint(QPainter::LosslessImageRendering);  // Or a PDF would hold JPEG.
    if (pixels.width() < image.width()) {
        painter.drawImage(target, image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    } else if (exporting && !image.isNull() && std::max(pixels.width(), pixels.height()) < longest_side) {
        // Viewers of SVG and PDF would blur a small picture as they enlarge it.
        const int factor = pixels.width() / image.width();
        painter.drawImage(target, image.scaled(image.size() * factor));
    } else {
        painter.drawImage(target, image);
    }
}

/// The largest box of its proportions that is centred in `frame`.
inline QRect fitted_in(const Box& frame, const QImage& image) {
    return to_rect(fit_box(frame, std::max(image.height(), 1), std::max(image.width(), 1)));
}

/// Hatches what is opaque in `missing`, which lies at `place`, within `bounds`. Its lines keep their spacing
/// at any zoom.
inline void paint_hatching(QPainter& painter, const QRect& bounds, const QImage& missing,
                           const QRectF& place) {
    if (missing.isNull() || bounds.isEmpty()) {
        return;
    }
    QImage hatching(bounds.size(), QImage::Format_ARGB32_Premultiplied);
    hatching.fill(Qt::transparent);
    QPainter own(&hatching);
    own.drawImage(place.translated(-bounds.topLeft()), missing);
    own.setCompositionMode(QPainter::CompositionMode_SourceIn);
    own.fillRect(hatching.rect(), QColor(40, 40, 40, 170));
    own.setCompositionMode(QPainter::CompositionMode_SourceAtop);
    own.fillRect(hatching.rect(), QBrush(Qt::white, Qt::BDiagPattern));
    own.end();
    painter.drawImage(bounds.topLeft(), hatching);
}

/// The engine's captions are ASCII, for the exported mosaic's font.
inline QString typeset(const std::string& ascii) {
    static const QRegularExpression letter_l(R"(\bl(?=\d|\b))");  // In most fonts it passes for a 1.
    return qt(ascii).replace("->", "→").replace(letter_l, "ℓ");
}

}  // namespace scatterscope::ui
