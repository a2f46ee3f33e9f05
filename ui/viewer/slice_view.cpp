#include "ui/viewer/slice_view.h"

#include <QMouseEvent>

#include "engine/render/slices.h"
#include "ui/controls/common_widgets.h"
#include "ui/controls/images.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

constexpr int slice_gap = 8;
constexpr std::array slice_axis_names{"Depth", "Row", "Column"};
/// A slice's frame has the colour of its line in the other two.
constexpr std::array<QRgb, 3> slice_colours{0xE69F00, 0x56B4E9, 0xCC79A7};

/// Depth does, so that a scan from the feet to the head stands upright.
constexpr bool runs_upwards(Index axis) {
    return axes_of_slice(axis)[0] == 0;
}

}  // namespace

SliceView::SliceView(SliceCursor& cursor) : cursor_(cursor) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(210, 70);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&cursor, &SliceCursor::moved, this, qOverload<>(&QWidget::update));
}

void SliceView::show_slices(SlicedVolume slices) {
    slices_ = std::move(slices);
    setAccessibleName(slices_.title);
    setCursor(slices_.values ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

QString SliceView::place_along(Index axis, Index sample) const {
    const Placement& placement = slices_.axes[axis].placement;
    const double place = placement.at(static_cast<double>(sample));
    return plain_number(std::abs(place) < 1e-9 * placement.spacing ? 0 : place);
}

QString SliceView::readout(const Voxel& voxel) const {
    const QString unit = qt(slices_.axes[2].unit);
    const QString place =
        QString("%1, %2, %3 %4")
            .arg(place_along(0, voxel[0]), place_along(1, voxel[1]), place_along(2, voxel[2]), unit);
    const QString counts = QString("Depth %1, row %2, column %3").arg(voxel[0]).arg(voxel[1]).arg(voxel[2]) +
                           (unit == "px" || !slices_.has_one_unit() ? "" : " (" + place + ")");
    return (slices_.counts_voxels ? counts : "At " + place) + ": " + brief(slices_.at(voxel), 5);
}

QSizeF SliceView::extent_of(Index axis) const {
    const auto extent = [this](Index along) {
        return slices_.side(along) * static_cast<double>(slices_.axes[along].length);
    };
    const auto [down, across] = axes_of_slice(axis);
    return {extent(across), extent(down)};
}

double SliceView::fitted_scale() const {
    const QSizeF largest = extent_of(0).expandedTo(extent_of(2));
    const int line = fontMetrics().height();
    return std::min((width() / 3.0 - line - slice_gap) / largest.width(),
                    (height() - line - slice_gap) / largest.height());
}

int SliceView::heightForWidth(int width) const {
    const QSizeF largest = slices_.values ? extent_of(0).expandedTo(extent_of(2)) : QSizeF(1, 0);
    const int line = fontMetrics().height();
    return qRound((width / 3.0 - line - slice_gap) * std::min(largest.height() / largest.width(), 2.0)) +
           line + slice_gap;
}

QRectF SliceView::frame_of(Index axis) const {
    const int line = fontMetrics().height();
    QRectF frame({}, (extent_of(axis) * fitted_scale()).expandedTo({1, 1}));
    frame.moveCenter({(static_cast<double>(axis) + 0.5) * width() / 3 + (line - slice_gap) / 2.0,
                      (height() - line) / 2.0});
    return frame;
}

QTransform SliceView::transform(Index axis) const {
    const Camera& camera = cursor_.camera;
    const double zoom = camera.shot ? std::max(camera.shot->scale / camera.fitted.scale, 1.0) : 1;
    const Voxel centre = cursor_.centre_in(slices_);
    const auto in_view = [&](Index along) {
        const auto length = static_cast<double>(slices_.axes[along].length);
        return std::pair(std::clamp(static_cast<double>(centre[along]) + 0.5 - length / zoom / 2, 0.0,
                                    length - length / zoom),
                         length / zoom);
    };
    const auto [top, rows] = in_view(axes_of_slice(axis)[0]);
    const auto [left, columns] = in_view(axes_of_slice(axis)[1]);
    const QRectF frame = frame_of(axis);
    return QTransform::fromTranslate(frame.left(), runs_upwards(axis) ? frame.bottom() : frame.top())
        .scale(frame.width() / columns, frame.height() / (runs_upwards(axis) ? -rows : rows))
        .translate(-left, -top);
}

void SliceView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!slices_.values) {
        painter.setPen(quiet_colour(palette()));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, slices_.details);
        return;
    }
    if (!cursor_.camera.shot && FigureWidget::export_frame(*this) == nullptr) {
        cursor_.camera.fitted.scale = fitted_scale() * slices_.side(2);
    }
    for (Index axis = 0; axis < 3; ++axis) {
        paint_slice(painter, axis);
        paint_cursor(painter, axis);
        paint_labels(painter, axis);
    }
}

/// As one picture of the frame's size, since Qt writes no clipping to SVG.
void SliceView::paint_slice(QPainter& painter, Index axis) const {
    const FigureFrame* const exported = FigureWidget::export_frame(*this);
    const double pixel_ratio = exported != nullptr ? exported->pixel_ratio : devicePixelRatio();
    const QRectF frame = frame_of(axis);
    const QImage slice = to_image(map_picture(
        slice_of(*slices_.values, slices_.number, axis, cursor_.voxel_in(slices_)[axis]), 0, slices_.scale));
    QImage picture((frame.size() * pixel_ratio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    picture.fill(Qt::black);
    QPainter own(&picture);
    own.scale(picture.width() / frame.width(), picture.height() / frame.height());
    own.translate(-frame.topLeft());
    paint_picture(own, transform(axis).mapRect(QRectF(slice.rect())),
                  slice.mirrored(false, runs_upwards(axis)), pixel_ratio, false);
    own.end();
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(frame, picture);
    painter.setPen(
        QPen(QColor(slice_colours[axis]), exported == nullptr && hasFocus() && axis == active_ ? 3 : 1.5));
    painter.drawRect(frame.adjusted(-1, -1, 1, 1));
}

/// The lines stop short of the voxel, so that it can be seen.
void SliceView::paint_cursor(QPainter& painter, Index axis) const {
    const auto [down, across] = axes_of_slice(axis);
    const Voxel voxel = cursor_.voxel_in(slices_);
    const QPointF at = transform(axis).map(
        QPointF(static_cast<double>(voxel[across]) + 0.5, static_cast<double>(voxel[down]) + 0.5));
    const QRectF frame = frame_of(axis);
    const double clear = slice_gap + transform(axis).m11() / 2;
    const auto draw = [&](Index colour, const QPointF& from, const QPointF& to) {
        if (frame.contains(from) && frame.contains(to)) {
            for (const QPen& pen : {QPen(QColor(0, 0, 0, 70), 3, Qt::SolidLine, Qt::FlatCap),
                                    QPen(QColor(slice_colours[colour]))}) {
                painter.setPen(pen);
                painter.drawLine(from, to);
            }
        }
    };
    const QRectF inside = frame.adjusted(0.01, 0.01, -0.01, -0.01);
    draw(down, {inside.left(), at.y()}, {at.x() - clear, at.y()});
    draw(down, {at.x() + clear, at.y()}, {inside.right(), at.y()});
    draw(across, {at.x(), inside.top()}, {at.x(), at.y() - clear});
    draw(across, {at.x(), at.y() + clear}, {at.x(), inside.bottom()});
}

void SliceView::paint_labels(QPainter& painter, Index axis) const {
    const auto [down, across] = axes_of_slice(axis);
    const Index sample = cursor_.voxel_in(slices_)[axis];
    const QRectF frame = frame_of(axis);
    const double line = fontMetrics().height();
    const QString name = QString("%1 %2").arg(
        slice_axis_names[axis], slices_.counts_voxels ? QString::number(sample) : place_along(axis, sample));
    const QString rightwards = QString(slice_axis_names[across]).toLower() + " →";
    const QRectF below(frame.left(), frame.bottom() + 2, frame.width(), line);
    const bool both_fit = fontMetrics().horizontalAdvance(name + "  " + rightwards) < frame.width();
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(below, (both_fit ? Qt::AlignLeft : Qt::AlignHCenter) | Qt::TextDontClip, name);
    painter.setPen(quiet_colour(palette()));
    painter.drawText(below, Qt::AlignRight, both_fit ? rightwards : QString());
    if (const QString upright =
            QString(runs_upwards(axis) ? "%1 →" : "← %1").arg(slice_axis_names[down]).toLower();
        fontMetrics().horizontalAdvance(upright) < frame.height()) {
        painter.save();
        painter.rotate(-90);
        painter.drawText(QRectF(-frame.bottom(), frame.left() - line - 1, frame.height(), line),
                         runs_upwards(axis) ? Qt::AlignRight : Qt::AlignLeft, upright);
        painter.restore();
    }
}

Index SliceView::axis_at(const QPointF& point) const {
    return std::clamp<Index>(static_cast<Index>(3 * point.x() / width()), 0, 2);
}

Voxel SliceView::voxel_at(Index axis, const QPointF& point) const {
    const auto [down, across] = axes_of_slice(axis);
    const QPointF at = transform(axis).inverted().map(point);
    Voxel voxel = cursor_.voxel_in(slices_);
    voxel[down] = std::clamp<Index>(std::lround(std::floor(at.y())), 0, slices_.axes[down].length - 1);
    voxel[across] = std::clamp<Index>(std::lround(std::floor(at.x())), 0, slices_.axes[across].length - 1);
    return voxel;
}

void SliceView::step(Index axis, Index voxels) {
    Voxel voxel = cursor_.voxel_in(slices_);
    voxel[axis] += voxels;
    cursor_.move_to(slices_, voxel, true);
}

void SliceView::mousePressEvent(QMouseEvent* event) {
    active_ = axis_at(event->position());
    dragging_ =
        slices_.values && event->button() == Qt::LeftButton &&
        frame_of(active_).adjusted(-slice_gap, -slice_gap, slice_gap, slice_gap).contains(event->position());
    mouseMoveEvent(event);
    update();
}

void SliceView::mouseMoveEvent(QMouseEvent* event) {
    if (!slices_.values) {
        return;
    }
    dragging_ = dragging_ && event->buttons().testFlag(Qt::LeftButton);
    const Index axis = dragging_ ? active_ : axis_at(event->position());
    const Voxel voxel = voxel_at(axis, event->position());
    if (dragging_) {
        cursor_.move_to(slices_, voxel, false);
    }
    emit cursor_.pointed(frame_of(axis).contains(event->position()) ? readout(voxel) : QString());
}

void SliceView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    cursor_.camera.fit();
}

void SliceView::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        cursor_.camera.zoom(std::exp2(event->angleDelta().y() / 360.0));
    } else if (slices_.values) {
        wheel_angle_ += event->angleDelta().y();
        active_ = axis_at(event->position());
        step(active_, wheel_angle_ / QWheelEvent::DefaultDeltasPerStep);
        wheel_angle_ %= QWheelEvent::DefaultDeltasPerStep;
        emit cursor_.pointed({});  // It was of another slice.
    }
}

void SliceView::keyPressEvent(QKeyEvent* event) {
    const auto [down, across] = axes_of_slice(active_);
    const Index up = runs_upwards(active_) ? 1 : -1;
    const std::map<int, std::pair<Index, Index>> moves{
        {Qt::Key_PageUp, {active_, 1}}, {Qt::Key_PageDown, {active_, -1}}, {Qt::Key_Up, {down, up}},
        {Qt::Key_Down, {down, -up}},    {Qt::Key_Left, {across, -1}},      {Qt::Key_Right, {across, 1}}};
    if (const auto move = moves.find(event->key()); move != moves.end() && slices_.values) {
        step(move->second.first,
             move->second.second * (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void SliceView::leaveEvent(QEvent* /*event*/) {
    emit cursor_.pointed({});
}

}  // namespace scatterscope::ui
