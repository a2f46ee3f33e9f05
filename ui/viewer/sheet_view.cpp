#include "ui/viewer/sheet_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <algorithm>
#include <cmath>

#include "engine/core/timing.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

constexpr int tile_gap = 8;
constexpr Index widest_tile = 200;
constexpr qsizetype cached_thumbnail_bytes = 256'000'000;

// Tiles left over after this long are drawn in the next frame, so that input is never kept waiting.
constexpr double drawing_budget_ms = 15;

}  // namespace

SheetView::SheetView(const QString& name) : thumbnails_(cached_thumbnail_bytes) {
    setObjectName(name);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // Tiles fit the width, which must not depend on them.
    verticalScrollBar()->setSingleStep(30);
    horizontalScrollBar()->setSingleStep(30);
}

void SheetView::set_sheet(Sheet sheet) {
    const std::size_t count = tiles().size();
    sheet_ = std::move(sheet);
    setAccessibleName(sheet_.title);
    lay_out();
    if (tiles().size() != count) {
        current_ = 0;
        selection_ = tiles().empty() ? std::set<Index>() : std::set{current()};
    }
}

void SheetView::set_faded(bool faded) {
    faded_ = faded;
    viewport()->update();
}

void SheetView::set_current(Index id) {
    if (id != current()) {
        const QSignalBlocker quiet(this);
        const int before = verticalScrollBar()->value();
        choose(std::ranges::find(tiles(), id, &SheetLayout::Tile::id) - tiles().begin());
        // On the way down, it is what follows the tile that is wanted.
        if (verticalScrollBar()->value() > before) {
            verticalScrollBar()->setValue(static_cast<int>(tiles()[current_].box.y) -
                                          3 * fontMetrics().height());
        }
    }
}

void SheetView::zoom(double factor) {
    const double share = (verticalScrollBar()->value() + viewport()->height() / 2.0) /
                         static_cast<double>(std::max<Index>(layout_.height, 1));
    zoom_ = std::clamp(zoom_ * factor, 0.25, 8.0);
    lay_out();
    verticalScrollBar()->setValue(static_cast<int>(share * static_cast<double>(layout_.height)) -
                                  viewport()->height() / 2);
}

void SheetView::fit() {
    zoom(1 / zoom_);
}

void SheetView::lay_out() {
    constexpr Index narrowest = 44;
    const Index fitting = (viewport()->width() - tile_gap) / most_columns(sheet_.sections) - tile_gap;
    const double width = zoom_ * static_cast<double>(std::max(std::min(fitting, widest_tile), narrowest));
    layout_ = SheetLayout(sheet_.sections,
                          {std::lround(width), std::lround(width * std::clamp(sheet_.aspect, 0.25, 1.25)),
                           fontMetrics().height(), tile_gap});
    thumbnails_.clear();
    const QSize room = viewport()->size() - QSize(0, banner_height());
    verticalScrollBar()->setPageStep(room.height());
    horizontalScrollBar()->setRange(0, std::max(static_cast<int>(layout_.width) - room.width(), 0));
    horizontalScrollBar()->setPageStep(room.width());
    verticalScrollBar()->setRange(0, std::max(static_cast<int>(layout_.height) - room.height(), 0));
    viewport()->update();
}

void SheetView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const SheetPainter parts(painter, font(), palette());
    parts.banner(sheet_.title, sheet_.legends,
                 {tile_gap, 5, viewport()->width() - 2 * tile_gap, fontMetrics().height()});
    painter.setClipRect(viewport()->rect().adjusted(0, banner_height(), 0, 0));
    painter.setOpacity(faded_ ? 0.5 : 1);
    painter.translate(-offset());
    const QRect visible = viewport()->rect().translated(offset());
    for (const SheetLayout::Heading& heading : layout_.headings) {
        if (heading.box.y + heading.box.height >= visible.top() && heading.box.y <= visible.bottom()) {
            parts.heading(heading);
        }
    }
    const Stopwatch stopwatch;
    for (const SheetLayout::Tile& tile : tiles()) {
        if (!SheetPainter::cell_of(tile).intersects(visible)) {
            continue;
        }
        const QRect frame = to_rect(tile.box);
        parts.caption(tile, selection_.contains(tile.id));
        if (!thumbnails_.contains(tile.id) && stopwatch.elapsed_ms() < drawing_budget_ms) {
            const QSize pixels = frame.size() * devicePixelRatio();
            QImage image = sheet_.picture(tile.id, pixels.width());
            if (image.width() > pixels.width()) {
                image = image.scaled(pixels, Qt::KeepAspectRatio, Qt::SmoothTransformation);
            }
            thumbnails_.insert(tile.id, new QImage(image),
                               std::min(image.sizeInBytes(), cached_thumbnail_bytes));
        }
        if (const QImage* const thumbnail = thumbnails_.object(tile.id)) {
            paint_picture(painter, fitted_in(tile.box, *thumbnail), *thumbnail, devicePixelRatio(), false);
        } else {
            viewport()->update();
        }
    }
}

bool SheetView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        emit hovered(-1, {});
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void SheetView::resizeEvent(QResizeEvent* /*event*/) {
    lay_out();
}

void SheetView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        choose(position_at(event->position()), event->modifiers());
    }
    if (event->type() == QEvent::MouseButtonDblClick) {
        emit activated();
    }
}

void SheetView::mouseMoveEvent(QMouseEvent* event) {
    const Index position = position_at(event->position());
    if (position == std::ssize(tiles())) {
        emit hovered(-1, {});
        return;
    }
    constexpr Index unit = 10'000;
    const QRectF box =
        to_rect(fit_box(tiles()[position].box, std::max<Index>(std::llround(unit * sheet_.aspect), 1), unit));
    const QPointF point = event->position() + offset() - box.topLeft();
    emit hovered(tiles()[position].id, {point.x() / box.width(), point.y() / box.height()});
}

void SheetView::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoom(std::exp2(event->angleDelta().y() / 480.0));
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

void SheetView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Left:
        case Qt::Key_Right:
            choose(current_ + (event->key() == Qt::Key_Left ? -1 : 1), event->modifiers());
            break;
        case Qt::Key_Up:
        case Qt::Key_Down:
            choose(neighbour_in_next_row(event->key() == Qt::Key_Up ? -1 : 1), event->modifiers());
            break;
        case Qt::Key_Home:
        case Qt::Key_End:
            choose(event->key() == Qt::Key_Home ? 0 : std::ssize(tiles()) - 1, event->modifiers());
            break;
        case Qt::Key_Return:
        case Qt::Key_Enter:
            emit activated();
            break;
        default:
            QAbstractScrollArea::keyPressEvent(event);
    }
}

Index SheetView::position_at(const QPointF& point) const {
    const auto hit = std::ranges::find_if(tiles(), [&](const SheetLayout::Tile& tile) {
        return point.y() >= banner_height() &&
               SheetPainter::cell_of(tile).contains(point.toPoint() + offset());
    });
    return hit - tiles().begin();
}

Index SheetView::neighbour_in_next_row(Index direction) const {
    const auto exists = [&](Index position) { return position >= 0 && position < std::ssize(tiles()); };
    Index position = current_;
    while (exists(position) && tiles()[position].box.y == tiles()[current_].box.y) {
        position += direction;
    }
    const auto distance = [&](Index other) {
        return std::abs(tiles()[other].box.x - tiles()[current_].box.x);
    };
    while (exists(position) && exists(position + direction) &&
           tiles()[position + direction].box.y == tiles()[position].box.y &&
           distance(position + direction) < distance(position)) {
        position += direction;
    }
    return position;
}

void SheetView::choose(Index position, Qt::KeyboardModifiers modifiers) {
    if (position < 0 || position >= std::ssize(tiles())) {
        return;
    }
    const Index previous = std::exchange(current_, position);
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        for (Index between = std::min(previous, position); between <= std::max(previous, position);
             ++between) {
            selection_.insert(tiles()[between].id);
        }
    } else if (!modifiers.testFlag(Qt::ControlModifier)) {
        selection_ = {current()};
    } else if (!selection_.insert(current()).second && selection_.size() > 1) {
        selection_.erase(current());
    }
    const QRect cell = SheetPainter::cell_of(tiles()[position]);
    const auto reveal = [](QScrollBar* bar, int low, int high) {
        bar->setValue(std::min(std::max(bar->value(), high - bar->pageStep()), low));
    };
    reveal(verticalScrollBar(), cell.top() - 3 * fontMetrics().height(), cell.bottom() + tile_gap);
    reveal(horizontalScrollBar(), cell.left() - tile_gap, cell.right() + tile_gap);
    viewport()->update();
    emit current_changed();
}

QPoint SheetView::offset() const {
    return {horizontalScrollBar()->value(), verticalScrollBar()->value() - banner_height()};
}

}  // namespace scatterscope::ui
