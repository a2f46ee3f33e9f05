#include "ui/profiler/timeline_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "engine/profile/stages.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"

namespace scatterscope::ui {
namespace {

constexpr int timeline_margin = 8;

}  // namespace

TimelineView::TimelineView() {
    setObjectName("timeline");
    setAccessibleName("The timeline of one call");
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    numbers = [this] {
        Table table{{"track", "part", "start ms", "end ms"}};
        for (const auto& [name, spans] : lanes_) {
            for (const auto& [key, start_ms, end_ms] : spans) {
                table.rows.push_back({name, title_of(labels_[key].key), start_ms, end_ms});
            }
        }
        return table;
    };
}

void TimelineView::show_run(const Run& run) {
    const StageColours colours({&run});
    labels_.clear();
    lanes_.clear();
    legend_.clear();
    for (const StageKey& key : run.timeline.keys) {
        const auto found = std::ranges::find(run.stages, key, &Stage::key);
        const Stage stage = found != run.stages.end() ? *found : Stage{key};
        labels_.push_back({key, key.name.empty() ? QColor() : colours.of(stage)});
        const std::pair entry(colours.number(kind_of(stage)) ? qt(kind_of(stage)) : "the rest",
                              labels_.back().colour);
        if (!key.name.empty() && std::ranges::count(legend_, entry) == 0) {
            legend_.push_back(entry);
        }
    }
    call_ms_ = run.timeline.ms;
    std::ranges::for_each(run.timeline.tracks, [this](const Timeline::Track& track) { add_lanes(track); });
    setMinimumHeight(heightForWidth(width()));
    show_range(0, call_ms_);
}

/// Stages are too short to read until one zooms in, so their layers get a lane above them.
void TimelineView::add_lanes(const Timeline::Track& track) {
    std::vector<Timeline::Span> layers;
    for (const Timeline::Span& span : track.spans) {
        call_ms_ = std::max(call_ms_, span.end_ms);
        StageKey layer = labels_[span.key].key;
        if (std::exchange(layer.name, {}).empty() || layer.order == StageKey::none) {
            continue;
        }
        const Index key = std::ranges::find(labels_, layer, &Label::key) - labels_.begin();
        if (key == std::ssize(labels_)) {
            labels_.push_back({layer});
        }
        if (!layers.empty() && layers.back().key == key && span.start_ms - layers.back().end_ms < 0.002) {
            layers.back().end_ms = span.end_ms;
        } else {
            layers.push_back({key, span.start_ms, span.end_ms});
        }
    }
    if (!layers.empty()) {
        lanes_.push_back({track.name + ": orders", std::move(layers)});
    }
    lanes_.push_back(track);
}

void TimelineView::zoom(double factor, double around_ms) {
    constexpr double shortest_ms = 0.001;
    const double old = to_ms_ - from_ms_;
    const double length = std::min(factor > 0 ? std::max(old / factor, shortest_ms) : call_ms_, call_ms_);
    if (old > 0) {
        show_range(around_ms - (around_ms - from_ms_) * length / old, length);
    }
}

void TimelineView::show_range(double from_ms, double length_ms) {
    from_ms_ = std::max(std::min(from_ms, call_ms_ - length_ms), 0.0);
    to_ms_ = from_ms_ + length_ms;
    update();
}

std::vector<QRect> TimelineView::legend_boxes(int width) const {
    const int line = fontMetrics().height();
    std::vector<QRect> boxes;
    QPoint next(timeline_margin, timeline_margin);
    for (const auto& [name, colour] : legend_) {
        const int length =
            name.isEmpty() ? 0 : line + fontMetrics().horizontalAdvance(name) + 2 * timeline_margin;
        if (next.x() + length > width) {
            next = {timeline_margin, next.y() + line + 2};
        }
        boxes.emplace_back(std::exchange(next, next + QPoint(length, 0)), QSize(length, line));
    }
    return boxes;
}

QRectF TimelineView::lanes_box() const {
    int names = 0;
    for (const Timeline::Track& lane : lanes_) {
        names = std::max(names, fontMetrics().horizontalAdvance(qt(lane.name)));
    }
    const int left = std::min(names, width() / 3) + 2 * timeline_margin;
    const std::vector<QRect> legend = legend_boxes(width());
    return QRect(left, (legend.empty() ? 0 : legend.back().bottom()) + timeline_margin,
                 std::max(width() - left - 3 * timeline_margin, 1),
                 static_cast<int>(lanes_.size()) * lane_height());
}

FigureWidget::OwnTexts TimelineView::own_texts() {
    OwnTexts texts{{"X axis", &axis_label_}};
    for (auto& [name, colour] : legend_) {
        texts.emplace_back(QString("Legend %1").arg(texts.size()), &name);
    }
    return texts;
}

int TimelineView::heightForWidth(int width) const {
    const std::vector<QRect> legend = legend_boxes(width);
    return (legend.empty() ? 0 : legend.back().bottom()) +
           (static_cast<int>(lanes_.size()) + 2) * lane_height() + timeline_margin;
}

double TimelineView::ms_at(double x) const {
    const QRectF box = lanes_box();
    return std::lerp(from_ms_, to_ms_, (x - box.left()) / box.width());
}

double TimelineView::x_at(double ms) const {
    const QRectF box = lanes_box();
    return box.left() + box.width() * (ms - from_ms_) / (to_ms_ - from_ms_);
}

QString TimelineView::tip_at(const QPointF& point) const {
    const QRectF box = lanes_box();
    if (!box.adjusted(0, 0, 0, -0.5).contains(point)) {
        return {};
    }
    const Timeline::Track& lane = lanes_[static_cast<std::size_t>((point.y() - box.top()) / lane_height())];
    const auto span = std::ranges::lower_bound(lane.spans, ms_at(point.x()), {}, &Timeline::Span::end_ms);
    if (span == lane.spans.end() || span->start_ms > ms_at(point.x() + 1)) {
        return {};
    }
    const double ms = span->end_ms - span->start_ms;
    return QString("%1\n%2, from %3 ms")
        .arg(qt(title_of(labels_[span->key].key)), ms < 0.1 ? brief(1000 * ms) + " µs" : duration(ms),
             brief(span->start_ms, 6));
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (lanes_.empty() || to_ms_ <= from_ms_) {
        painter.setPen(quiet_colour(palette()));
        painter.drawText(rect(), Qt::AlignCenter, "This run has no timeline.");
        return;
    }
    const int line = fontMetrics().height();
    for (std::size_t index = 0; const QRect& box : legend_boxes(width())) {
        const auto& [name, colour] = legend_[index++];
        if (name.isEmpty()) {
            continue;
        }
        painter.fillRect(QRect(box.topLeft(), QSize(line, line)).adjusted(0, 2, -4, -2), colour);
        painter.drawText(box.adjusted(line, 0, 0, 0), Qt::AlignVCenter, name);
    }
    paint_axis(painter);
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        paint_lane(painter, lane);
    }
}

void TimelineView::paint_axis(QPainter& painter) const {
    const QRectF box = lanes_box();
    const double line = fontMetrics().height();
    const double rough = (to_ms_ - from_ms_) / std::max(box.width() / (7 * line), 2.0);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * std::ranges::min({1.0, 2.0, 5.0, 10.0}, {}, [&](double each) {
                            return std::abs(each - rough / decade);
                        });
    for (Index tick = std::llround(std::ceil(from_ms_ / step)); static_cast<double>(tick) * step <= to_ms_;
         ++tick) {
        const double ms = static_cast<double>(tick) * step;
        painter.setPen(palette().mid().color());
        painter.drawLine(QLineF(x_at(ms), box.top(), x_at(ms), box.bottom() + 3));
        painter.setPen(palette().text().color());
        painter.drawText(QRectF(x_at(ms) - 100, box.bottom() + 4, 200, line), Qt::AlignHCenter, brief(ms, 9));
    }
    painter.setPen(quiet_colour(palette()));
    painter.drawText(QRectF(box.left(), box.bottom() + line + 6, box.width(), line), Qt::AlignHCenter,
                     axis_label_);
}

void TimelineView::paint_lane(QPainter& painter, std::size_t lane) const {
    const QRectF all = lanes_box();
    const QRectF row(all.left(), all.top() + static_cast<double>(lane) * lane_height(), all.width(),
                     lane_height() - 2);
    const auto& [name, spans] = lanes_[lane];
    painter.setPen(palette().text().color());
    painter.drawText(QRectF(0, row.top(), row.left() - timeline_margin, row.height()),
                     Qt::AlignRight | Qt::AlignVCenter, qt(name));
    const double scale = row.width() / (to_ms_ - from_ms_);
    const auto x_of = [&](double ms) {
        return std::clamp(row.left() + scale * (ms - from_ms_), row.left(), row.right());
    };
    // Many spans can share a pixel, which goes to the one that covers its middle.
    for (auto span = std::ranges::lower_bound(spans, from_ms_, {}, &Timeline::Span::end_ms);
         span != spans.end() && span->start_ms < to_ms_; ++span) {
        const double left = std::round(x_of(span->start_ms));
        const double length = std::round(x_of(span->end_ms)) - left;
        if (length > 0) {
            const auto& [key, own] = labels_[span->key];
            const QColor colour = own.isValid() ? own : layer_colour(key, palette());
            const QRectF box(left, row.top(), length > 4 ? length - 1 : length, row.height());
            painter.fillRect(box, colour);
            paint_caption(painter, box,
                          qt(own.isValid() ? key.name
                                           : title_of({"", key.order == StageKey::none ? key.step : "",
                                                       key.order, key.scale})),
                          colour);
        }
    }
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    if (export_frame(*this) == nullptr) {
        setMinimumHeight(heightForWidth(width()));
    }
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.5, event->angleDelta().y() / 120.0), ms_at(event->position().x()));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    grabbed_ms_ = ms_at(event->position().x());
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        show_range(from_ms_ + grabbed_ms_ - ms_at(event->position().x()), to_ms_ - from_ms_);
    }
    QToolTip::showText(event->globalPosition().toPoint(), plain_tip(tip_at(event->position())), this);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    zoom(4, ms_at(event->position().x()));
}

}  // namespace scatterscope::ui
