#include "ui/viewer/picture_painting.h"

#include <QPainter>
#include <QRegularExpression>

#include "ui/document/text.h"

namespace scatterscope::ui {

QImage to_image(const Picture& picture) {
    const QImage view(reinterpret_cast<const uchar*>(picture.pixels.data()),
                      static_cast<int>(picture.columns), static_cast<int>(picture.rows), 3 * picture.columns,
                      QImage::Format_RGB888);
    return view.convertToFormat(QImage::Format_RGB32);
}

QRect to_rect(const Box& box) {
    return {static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.width),
            static_cast<int>(box.height)};
}

void paint_fitted(QPainter& painter, const QRect& frame, const QImage& image) {
    if (image.isNull()) {
        return;
    }
    const QRect target = to_rect(
        fit_box({frame.x(), frame.y(), frame.width(), frame.height()}, image.height(), image.width()));
    const QSize pixels = target.size() * painter.device()->devicePixelRatio();
    const bool shrinks = pixels.width() < image.width();
    painter.drawImage(
        target, shrinks ? image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation) : image);
}

void paint_hatching(QPainter& painter, const QRect& bounds, const QImage& missing, const QRectF& place) {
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

QString typeset(const std::string& ascii) {
    static const QRegularExpression letter_l(R"(\bl(?=\d|\b))");  // In most fonts it passes for a 1.
    return qt(ascii).replace("->", "→").replace(letter_l, "ℓ");
}

}  // namespace scatterscope::ui
