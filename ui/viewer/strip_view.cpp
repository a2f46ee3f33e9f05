#include "ui/viewer/strip_view.h"

#include <QApplication>
#include <QMouseEvent>

namespace scatterscope::ui {

StripView::StripView(const QString& name, Camera& camera, int lines) : camera_(camera), lines_(lines) {
    setObjectName(name);
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
    setMinimumSize(240, 5 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    for (const auto signal : {&Camera::moved, &Camera::cursor_moved}) {
        connect(&camera, signal, this, qOverload<>(&QWidget::update));
    }
}

void StripView::show_strip(Strip strip) {
    strip_ = std::move(strip);
    time_label_ = strip_.in_seconds() ? "Time (s)" : "Sample";
    picture_ = {};
    setAccessibleName(strip_.title);
    update();
}

void StripView::mark_row(Index row) {
    marked_ = row;
    update();
}

FigureWidget::OwnTexts StripView::own_texts() {
    return {{FigureText::title_role, &strip_.title}, {"X axis", &time_label_}, {"Y axis", &strip_.label}};
}

QRectF StripView::area() const {
    const int line = fontMetrics().height();
    return rect().adjusted(line + fontMetrics().horizontalAdvance("-0.00001") + 8, line + 6, -line,
                           -line - 7);
}

std::pair<double, double> StripView::shown() const {
    const auto length = static_cast<double>(strip_.recording.length);
    if (!camera_.shot) {
        return {0, length};
    }
    const double pixels = export_frame(*this) != nullptr ? width_on_screen_ : area().width();
    const double span = std::min(pixels / camera_.shot->scale, length);
    const double from = std::clamp(camera_.shot->centre.x() - span / 2, 0.0, length - span);
    return {from, from + span};
}

QPointF StripView::point_of(double position, Index row) const {
    const auto [from, to] = shown();
    const QRectF box = area();
    const auto rows = static_cast<double>(std::max<std::size_t>(strip_.rows.size(), 1));
    return {box.left() + box.width() * (position - from) / (to - from),
            box.top() + box.height() * (static_cast<double>(row) + 0.5) / rows};
}

double StripView::position_at(double x) const {
    const auto [from, to] = shown();
    return std::lerp(from, to, (x - area().left()) / area().width());
}

Index StripView::row_at(const QPointF& point) const {
    const QRectF box = area();
    const auto row =
        static_cast<Index>((point.y() - box.top()) / box.height() * static_cast<double>(strip_.rows.size()));
    return box.contains(point) ? std::min(row, std::ssize(strip_.rows) - 1) : -1;
}

void StripView::pan(double pixels) {
    if (camera_.shot) {
        const auto [from, to] = shown();
        const double scale = camera_.shot->scale;
        camera_.aim(Camera::Shot{scale, {std::midpoint(from, to) - pixels / scale, 0}});
    }
}

void StripView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    const bool sideways =
        std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers().testFlag(Qt::ShiftModifier);
    pan(sideways ? turn.x() + turn.y() : 0);
    if (!sideways) {
        camera_.zoom(std::exp2(turn.y() / 240.0), QPointF(position_at(event->position().x()), 0));
    }
}

void StripView::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->position();
    dragged_to_ = pressed_.x();
}

void StripView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    if (event->buttons().testFlag(Qt::LeftButton)) {
        pan(at.x() - std::exchange(dragged_to_, at.x()));
    }
    const Index row = row_at(at);
    camera_.set_cursor(row >= 0 ? std::optional(QPointF(position_at(at.x()), 0)) : std::nullopt);
    emit pointed(row, strip_.readout(row, position_at(at.x())));
}

void StripView::mouseReleaseEvent(QMouseEvent* event) {
    const bool still = (event->position() - pressed_).manhattanLength() < QApplication::startDragDistance();
    if (const Index row = row_at(event->position()); row >= 0 && still && event->button() == Qt::LeftButton) {
        emit clicked(row);
    }
}

void StripView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    camera_.fit();
}

void StripView::leaveEvent(QEvent* /*event*/) {
    camera_.set_cursor({});
    emit pointed(-1, {});
}

}  // namespace scatterscope::ui
