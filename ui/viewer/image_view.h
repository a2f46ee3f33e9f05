#pragma once

#include <QWidget>

#include "ui/viewer/camera.h"

namespace scatterscope::ui {

/// An image and where it lies in a scene.
struct Layer {
    Layer() = default;

    /// Makes a small copy of a large image now, because that is too slow to do while painting. A null `where`
    /// is the image's own pixels.
    explicit Layer(const QImage& full, const QRectF& where = {});

    QImage image;
    QImage reduced;
    QRectF place;
};

struct Scene {
    QSizeF size;
    std::vector<Layer> layers;
    QImage missing;  ///< Opaque where the whole scene is to be hatched. It may be null.

    static Scene of(const QImage& image) { return {image.size(), {Layer(image)}}; }
};

/// Shows a scene through a camera. The wheel zooms, a drag pans, and a double click fits. With the camera's
/// brush, a drag draws.
class ImageView : public QWidget {
    Q_OBJECT

public:
    ImageView();

    /// Without a camera, the scene just fits.
    void show_scene(Scene scene, Camera* camera);

    /// From the scene to the widget.
    [[nodiscard]] QTransform transform() const;

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void paint_scene(QPainter& painter, const QRectF& visible, double pixel_ratio, bool exporting) const;
    [[nodiscard]] Camera::Shot fitted() const;

    /// An export shows as much of the scene as the screen does.
    [[nodiscard]] Camera::Shot shot() const;

    Scene scene_;
    Camera* camera_ = nullptr;
    QPointF grabbed_;
    QSize size_on_screen_{1, 1};
};

}  // namespace scatterscope::ui
