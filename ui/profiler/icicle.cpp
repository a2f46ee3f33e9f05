#include "ui/profiler/icicle.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "engine/profile/stages.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"

namespace scatterscope::ui {

Icicle::Icicle() {
    setObjectName("icicle");
    setAccessibleName("The parts of a call");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    numbers = [this] {
        Table table{{"part", "ms", "lower quartile", "upper quartile", "operations", "bytes"}};
        for (const Cell& cell : cells_) {
            const auto [low, high] = spread_of(cell.part);
            table.rows.push_back(
                {title_of(cell.part.key), cell.part.ms, low, high, cell.part.flops, cell.part.bytes});
        }
        return table;
    };
}

void Icicle::show_run(const Run& run) {
    const StageColours colours({&run});
    const std::function<void(const Stage&, int, double)> add = [&](const Stage& part, int depth,
                                                                   double start_ms) {
        const std::vector<Stage> parts = parts_of(run.stages, part.key);
        const std::vector<Stage> own = stages_in(run.stages, part.key);
        cells_.push_back(
            {part, depth, start_ms, parts.empty() && !own.empty() ? colours.of(own.front()) : QColor()});
        for (const Stage& each : parts) {
            add(each, depth + 1, std::exchange(start_ms, start_ms + each.ms));
        }
    };
    cells_.clear();
    zoomed_ = 0;
    if (const Stage whole = total_of(run.stages); whole.ms > 0) {
        add(whole, 0, 0);
    }
    if (std::ranges::none_of(cells_, [this](const Cell& cell) { return cell.part.key == chosen_; })) {
        chosen_ = {};
    }
    updateGeometry();
    update();
}

void Icicle::choose(const StageKey& part) {
    chosen_ = part;
    update();
    emit chosen_changed();
}

int Icicle::heightForWidth(int /*width*/) const {
    return cells_.empty()
               ? 0
               : (std::ranges::max_element(cells_, {}, &Cell::depth)->depth + 1) * row_height() + 1;
}

QRectF Icicle::box_of(const Cell& cell) const {
    const Cell& zoomed = cells_[zoomed_];
    const double scale = width() / zoomed.part.ms;
    return QRectF(scale * (cell.start_ms - zoomed.start_ms), cell.depth * row_height(), scale * cell.part.ms,
                  row_height()) &
           QRectF(rect());
}

QRectF Icicle::box_of(const StageKey& part) const {
    const auto cell = std::ranges::find(cells_, part, [](const Cell& each) { return each.part.key; });
    return cell != cells_.end() ? box_of(*cell) : QRectF();
}

const Icicle::Cell* Icicle::cell_at(const QPointF& point) const {
    const auto cell =
        std::ranges::find_if(cells_, [&](const Cell& each) { return box_of(each).contains(point); });
    return cell != cells_.end() ? &*cell : nullptr;
}

QString Icicle::share_of(const Cell& cell) const {
    return QString::number(100 * cell.part.ms / cells_.front().part.ms, 'f', 0) + "%";
}

void Icicle::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (const Cell& cell : cells_) {
        const QRectF whole = box_of(cell);
        const QRectF box = whole.adjusted(0, 0, whole.width() > 3 ? -1 : 0, -1);
        const QColor colour = cell.colour.isValid() ? cell.colour : layer_colour(cell.part.key, palette());
        painter.fillRect(box, colour);
        const QString title = qt(short_title_of(cell.part.key));
        const QString full = title + "  " + (cell.depth == 0 ? duration(cell.part.ms) : share_of(cell));
        paint_caption(painter, box, fontMetrics().horizontalAdvance(full) + 8 < box.width() ? full : title,
                      colour);
    }
    if (export_frame(*this) == nullptr && !cells_.empty()) {
        painter.setPen(QPen(palette().text(), 2));
        painter.drawRect(box_of(chosen_).adjusted(1, 1, -1, -1));
    }
}

void Icicle::mousePressEvent(QMouseEvent* event) {
    if (const Cell* const cell = cell_at(event->position());
        cell != nullptr && event->button() == Qt::LeftButton) {
        // A part above the one that fills the width is the way back.
        zoomed_ = cell->depth < cells_[zoomed_].depth ? cell - cells_.data() : zoomed_;
        choose(cell->part.key);
    }
}

void Icicle::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const Cell* const cell = cell_at(event->position())) {
        zoomed_ = cell - cells_.data();
        update();
    }
}

void Icicle::mouseMoveEvent(QMouseEvent* event) {
    const Cell* const cell = cell_at(event->position());
    setCursor(cell != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(
        event->globalPosition().toPoint(),
        cell != nullptr
            ? plain_tip(
                  QString("%1\n%2, %3 of all stages\nDouble-click to zoom in, and click above to go back.")
                      .arg(qt(title_of(cell->part.key)), duration(cell->part.ms), share_of(*cell)))
            : QString(),
        this);
}

/// The arrows reach the parts that are too narrow to click.
void Icicle::keyPressEvent(QKeyEvent* event) {
    const int direction =
        QMap<int, int>{{Qt::Key_Left, -1}, {Qt::Key_Up, -1}, {Qt::Key_Right, 1}, {Qt::Key_Down, 1}}.value(
            event->key());
    if (direction == 0 || cells_.empty()) {
        FigureWidget::keyPressEvent(event);
        return;
    }
    const auto at =
        std::ranges::find(cells_, chosen_, [](const Cell& cell) { return cell.part.key; }) - cells_.begin();
    choose(cells_[wrap(at + direction, std::ssize(cells_))].part.key);
}

}  // namespace scatterscope::ui
