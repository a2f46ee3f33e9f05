#include "ui/viewer/image_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/controls/images.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

constexpr int longest_reduced_side = 1024;

}  // namespace

Layer::Layer(const QImage& full, const QRectF& where)
    : image(full),
      reduced(reduced_to(full, longest_reduced_side)),
      place(where.isNull() ? full.rect() : where) {}

ImageView::ImageView() {
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(60, 50);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ImageView::show_scene(Scene scene, Camera* camera) {
    scene_ = std::move(scene);
    if (camera_ != nullptr) {
        camera_->disconnect(this);
    }
    camera_ = camera;
    if (camera_ != nullptr) {
        connect(camera_, &Camera::moved, this, qOverload<>(&QWidget::update));
        connect(camera_, &Camera::cursor_moved, this, qOverload<>(&QWidget::update));
    }
    setCursor(camera_ != nullptr ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

Camera::Shot ImageView::fitted() const {
    const QSizeF size = scene_.size.expandedTo({1, 1});
    return {std::min(width() / size.width(), height() / size.height()), QRectF({}, size).center()};
}

Camera::Shot ImageView::shot() const {
    if (camera_ == nullptr || !camera_->shot) {
        return fitted();
    }
    const bool exporting = FigureWidget::export_frame(*this) != nullptr;
    return {camera_->shot->scale * (exporting ? width() / static_cast<double>(size_on_screen_.width()) : 1),
            camera_->shot->centre};
}

int ImageView::heightForWidth(int width) const {
    const bool zoomed = camera_ != nullptr && camera_->shot;
    const QSizeF shape = zoomed ? QSizeF(size_on_screen_) : scene_.size.expandedTo({1, 1});
    return qRound(width * std::clamp(shape.height() / shape.width(), 0.2, 1.2));
}

QTransform ImageView::transform() const {
    const auto [scale, centre] = shot();
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale, scale)
        .translate(-centre.x(), -centre.y());
}

void ImageView::paint_scene(QPainter& painter, const QRectF& visible, double pixel_ratio,
                            bool exporting) const {
    for (const Layer& layer : scene_.layers) {
        const QRectF target = transform().mapRect(layer.place);
        // Smoothing all of a large image would hold up the window.
        const QImage& smoothed = exporting ? layer.image : layer.reduced;
        if (target.width() * pixel_ratio < smoothed.width()) {
            paint_picture(painter, target, smoothed, pixel_ratio, false);
        } else {
            painter.drawImage(target, layer.image);
        }
    }
    paint_hatching(painter, visible.toAlignedRect(), scene_.missing,
                   transform().mapRect(QRectF({}, scene_.size)));
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF visible = transform().mapRect(QRectF({}, scene_.size)) & rect();
    if (const FigureFrame* const frame = FigureWidget::export_frame(*this)) {
        // As one picture, since Qt writes no clipping to SVG.
        QImage picture((visible.size() * frame->pixel_ratio).toSize().expandedTo({1, 1}),
                       QImage::Format_RGB32);
        picture.fill(frame->palette.color(QPalette::Base));
        QPainter own(&picture);
        own.scale(frame->pixel_ratio, frame->pixel_ratio);
        own.translate(-visible.topLeft());
        paint_scene(own, visible, frame->pixel_ratio, true);
        own.end();
        painter.setRenderHint(QPainter::LosslessImageRendering);
        painter.drawImage(visible, picture);
        return;
    }
    painter.setClipRect(visible);
    paint_scene(painter, visible, devicePixelRatio(), false);
    if (camera_ == nullptr) {
        return;
    }
    size_on_screen_ = size();
    painter.setTransform(transform());
    QColor ink = camera_->stroke.erases ? Qt::white : camera_->ink;
    ink.setAlpha(140);
    camera_->stroke.paint(painter, ink);
    painter.resetTransform();
    camera_->fitted = fitted();
    if (camera_->cursor && !underMouse()) {
        const QPointF at = transform().map(*camera_->cursor);

        painter.setRenderHint(QPainter::Antialiasing);
        for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.5)}) {
            painter.setPen(pen);
            painter.drawEllipse(at, 5, 5);
        }
    }
}

void ImageView::wheelEvent(QWheelEvent* event) {
    if (camera_ != nullptr) {
        camera_->fitted = fitted();
        camera_->zoom(std::exp2(event->angleDelta().y() / 360.0),
                      transform().inverted().map(event->position()));
    }
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    grabbed_ = transform().inverted().map(event->position());
    if (camera_ != nullptr && camera_->brush && event->button() == Qt::LeftButton) {
        camera_->stroke = {QPolygonF({grabbed_}), std::max(camera_->brush_points / shot().scale, 1.0),
                           event->modifiers().testFlag(Qt::ShiftModifier)};
        emit camera_->moved();
    }
}

void ImageView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (camera_ != nullptr && !camera_->stroke.points.empty()) {
        emit camera_->stroke_drawn(std::exchange(camera_->stroke, {}));
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    if (camera_ == nullptr) {
        return;
    }
    const QPointF at = transform().inverted().map(event->position());
    if (!camera_->stroke.points.empty()) {
        camera_->stroke.points += at;
        emit camera_->moved();
    } else if (event->buttons().testFlag(Qt::LeftButton) && camera_->shot) {
        const QPointF centre = shot().centre + grabbed_ - at;
        camera_->aim(Camera::Shot{shot().scale,
                                  {std::clamp(centre.x(), 0.0, scene_.size.width()),
                                   std::clamp(centre.y(), 0.0, scene_.size.height())}});
    } else {
        camera_->set_cursor(QRectF({}, scene_.size).contains(at) ? std::optional(at) : std::nullopt);
    }
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (camera_ != nullptr) {
        camera_->fit();
    }
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    if (camera_ != nullptr) {
        camera_->set_cursor({});
    }
}

}  // namespace scatterscope::ui
