#include "ui/plots/chart_view.h"

#include <qcustomplot.h>

#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// The plottable of each series, in order. The rest are whiskers and helpers.
QList<QCPAbstractPlottable*> series_of(QCustomPlot& plot) {
    QList<QCPAbstractPlottable*> found;
    for (int index = 0; index < plot.plottableCount(); ++index) {
        if (qobject_cast<QCPErrorBars*>(plot.plottable(index)) == nullptr &&
            !plot.plottable(index)->property(helper_property).toBool()) {
            found += plot.plottable(index);
        }
    }
    return found;
}

double distance_to(const QPointF& position, QCPAbstractPlottable& series, int index) {
    const QPointF end = series.interface1D()->dataPixelPosition(index);
    const auto* const bars = qobject_cast<QCPBars*>(&series);
    if (bars == nullptr) {
        return QLineF(position, end).length();
    }
    if (bars->keyAxis()->orientation() == Qt::Horizontal) {
        return std::abs(position.x() - end.x());
    }
    const double value =
        bars->valueAxis()->pixelToCoord(end.x()) - series.interface1D()->dataMainValue(index);
    const double start = bars->barBelow() != nullptr ? bars->valueAxis()->coordToPixel(value) : 0;
    return std::abs(position.y() - end.y()) +
           std::max({start - position.x(), position.x() - end.x(), 0.0}) / 1000;
}

}  // namespace

FigureWidget::OwnTexts legend_texts(std::vector<Chart::Series>& series) {
    FigureWidget::OwnTexts texts;
    for (Chart::Series& each : series) {
        texts.emplace_back(QString("Legend %1").arg(texts.size() + 1), &each.name);
    }
    return texts;
}

ChartView::ChartView(const QString& name) : plot_(new QCustomPlot) {
    setObjectName(name);
    setFocusPolicy(Qt::ClickFocus);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setMinimumSize(120, 40);
    setLayout(column_of({plot_}, QMargins()));
    prepare_plot(*plot_);
    // The plot would swallow right clicks.
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    setMouseTracking(true);
    numbers = [this] { return chart_.table(); };
}

FigureWidget::OwnTexts ChartView::own_texts() {
    OwnTexts texts = chart_.shows_legend() ? legend_texts(chart_.series) : OwnTexts();
    texts.insert(texts.begin(), {{FigureText::title_role, &chart_.title},
                                 {"X axis", &(chart_.has_rows() ? chart_.values : chart_.keys).label},
                                 {"Y axis", &(chart_.has_rows() ? chart_.keys : chart_.values).label}});
    return texts;
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    const Chart::Point point = point_at(event->position().toPoint()).value_or(Chart::Point{});
    QToolTip::showText(event->globalPosition().toPoint(), plain_tip(point.tip), this);
    setCursor(point.id >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (point.id >= 0) {
        emit pointed(point.id);
    }
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    const qsizetype id = point_at(event->position().toPoint()).value_or(Chart::Point{}).id;
    if (id >= 0 && event->button() == Qt::LeftButton) {
        emit clicked(id);
    }
}

void ChartView::show_chart(Chart chart) {
    chart_ = std::move(chart);
    for (Chart::Series& series : chart_.series) {
        // NaN has no place in an order, and would leave the rest unsorted.
        std::erase_if(series.points, [](const Chart::Point& point) { return std::isnan(point.key); });
        std::ranges::sort(series.points, {}, &Chart::Point::key);
    }
    setAccessibleName(chart_.title);
    draw();
}

std::vector<std::vector<double>> ChartView::plotted_values() const {
    std::vector<std::vector<double>> values;
    for (QCPAbstractPlottable* const series : series_of(*plot_)) {
        values.emplace_back();
        for (int index = 0; index < series->interface1D()->dataCount(); ++index) {
            values.back().push_back(series->interface1D()->dataMainValue(index));
        }
    }
    return values;
}

template <class Visit>
void ChartView::for_each_point(const Visit& visit) const {
    const QList<QCPAbstractPlottable*> drawn = series_of(*plot_);
    for (qsizetype series = 0; series < std::min(drawn.size(), qsizetype{std::ssize(chart_.series)});
         ++series) {
        const std::vector<Chart::Point> points = drawable_points(chart_, chart_.series[series]);
        for (int index = 0; index < std::ssize(points); ++index) {
            visit(points[index], *drawn[series], index);
        }
    }
}

std::optional<Chart::Point> ChartView::point_at(const QPoint& position) const {
    double nearest = 2 * fontMetrics().height();
    std::optional<Chart::Point> found;
    QPointF place;
    for_each_point([&](const Chart::Point& point, QCPAbstractPlottable& series, int index) {
        if (const double distance = distance_to(position, series, index); distance < nearest) {
            nearest = distance;
            found = point;
            place = series.interface1D()->dataPixelPosition(index);
        }
    });
    // Points that it hides could not be reached otherwise.
    constexpr qsizetype most_named = 8;
    QStringList hidden;
    for_each_point([&](const Chart::Point& point, QCPAbstractPlottable& series, int index) {
        if (found && found->id >= 0 && point.id >= 0 && point.id != found->id && !chart_.has_rows() &&
            !hidden.contains(point.tip) && distance_to(place, series, index) < 3) {
            hidden += point.tip.section('\n', 0, 0);
        }
    });
    if (found && !hidden.empty()) {
        found->tip += "\nAlso here:\n" + hidden.mid(0, most_named).join('\n') +
                      (hidden.size() > most_named ? "\n…" : "");
    }
    return found;
}

QString ChartView::tip_at(const QPoint& position) const {
    return point_at(position).value_or(Chart::Point{}).tip;
}

QPoint ChartView::position_of(qsizetype id) const {
    QPoint found;
    for_each_point([&](const Chart::Point& point, QCPAbstractPlottable& series, int index) {
        found = point.id == id ? series.interface1D()->dataPixelPosition(index).toPoint() : found;
    });
    return found;
}

int ChartView::heightForWidth(int width) const {
    const int line = fontMetrics().height();
    if (!chart_.has_rows()) {
        return std::clamp(width * 3 / 4, 17 * line, 24 * line);
    }
    const auto bars =
        chart_.kind == Chart::Kind::Bars ? std::max<qsizetype>(std::ssize(chart_.series), 1) : 1;
    const auto lines = chart_.keys.names.size() * (2 + 3 * bars) / 4 + (chart_.title.isEmpty() ? 4 : 9);
    return static_cast<int>(std::min<qsizetype>(lines * line, 16'000));
}

/// An export gets vectors, in place of the plot's own buffer.
void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (plot_->isHidden()) {
        QCPPainter painter(this);
        painter.setMode(QCPPainter::pmVectorized);
        plot_->toPainter(&painter, width(), height());
    }
}

bool ChartView::event(QEvent* event) {
    const bool handled = QWidget::event(event);
    if (event->type() == export_changed) {
        plot_->setVisible(export_frame(*this) == nullptr);
    }
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize ||
        event->type() == QEvent::Show || event->type() == export_changed) {
        draw();
    }
    return handled;
}

void ChartView::draw() {
    if (!isVisible()) {
        return;
    }
    if (export_frame(*this) == nullptr) {
        setMinimumHeight(chart_.has_rows() ? heightForWidth(width())
                                           : std::min(6 * fontMetrics().height(), maximumHeight()));
    }
    draw_chart(*plot_, chart_, *this);
    plot_->setBufferDevicePixelRatio(devicePixelRatio());  // It reads this only once, before it has a screen.
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

}  // namespace scatterscope::ui
