#include <qcustomplot.h>

#include <array>
#include <map>

#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/plots/axis_scales.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {
namespace {

constexpr int remark_gap = 8;

constexpr std::array marks{QCPScatterStyle::ssDisc, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                           QCPScatterStyle::ssDiamond};

constexpr std::array line_styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine,
                                 Qt::DashDotDotLine};

QColor faded(QColor colour, float opacity) {
    colour.setAlphaF(opacity);
    return colour;
}

/// How a series' line and points are drawn.
struct Look {
    Look(const Chart::Series& series, std::size_t position, const QColor& ink) {
        const std::size_t number = series.colour.value_or(position);
        const QColor colour = series_colour(number);
        const QCPScatterStyle::ScatterShape shape = marks[(number + series.variant) % marks.size()];
        pen = series.style == Chart::Style::Guide
                  ? QPen(colour, 1.5, Qt::DashLine)
                  : QPen(colour, 2, line_styles[series.variant % line_styles.size()]);
        if (!series.marked) {
            pen.setWidthF(series.style == Chart::Style::Trace ? 1 : pen.widthF());
            return;
        }
        if (series.style == Chart::Style::Mark) {
            mark = {QCPScatterStyle::ssCrossCircle, QPen(ink, 1.5), Qt::NoBrush, 15};
        } else if (series.style == Chart::Style::Cloud) {
            mark = {QCPScatterStyle::ssCircle, QPen(Qt::transparent), faded(colour, 0.7F), 6};
        } else if (series.style == Chart::Style::Line || series.style == Chart::Style::Dots) {
            mark = {shape, colour, colour, series.style == Chart::Style::Dots ? 10.0 : 7.0};
        } else if (series.band) {
            mark = {QCPScatterStyle::ssCircle, QPen(colour), Qt::NoBrush, 5};
        }
    }

    QPen pen;
    QCPScatterStyle mark;
};

class Drawing {
public:
    Drawing(QCustomPlot& plot, const Chart& chart, const QWidget& host)
        : plot_(plot),
          chart_(chart),
          host_(host),
          keys_(*(chart.has_rows() ? plot.yAxis : plot.xAxis)),
          values_(*(chart.has_rows() ? plot.xAxis : plot.yAxis)),
          key_extent_(chart.keys.log),
          value_extent_(chart.values.log) {}

    void draw() {
        plot_.clearItems();
        plot_.clearPlottables();
        plot_.setBackground(host_.palette().base());
        for (const Chart::Series& series : chart_.series) {
            point_count_ += series.points.size();
        }
        for (const Chart::Series& series : chart_.series) {
            add_series(series);
        }
        style_axis(keys_, chart_.keys);
        style_axis(values_, chart_.values);
        add_budget();
        fit_ranges();
        add_remarks();
        add_title();
        add_legend();
        if (empty()) {
            QCPItemText& text = add_text(chart_.placeholder, quiet());
            text.position->setType(QCPItemPosition::ptViewportRatio);
            text.position->setCoords(0.5, 0.5);
        }
    }

private:
    [[nodiscard]] bool empty() const { return chart_.series.empty() && chart_.keys.names.empty(); }
    [[nodiscard]] bool labelled() const {
        return !chart_.series.empty() && !chart_.series.front().points.empty() &&
               !chart_.series.front().points.back().label.isEmpty();
    }
    [[nodiscard]] QColor ink() const { return host_.palette().color(QPalette::Text); }
    [[nodiscard]] QColor quiet() const { return quiet_colour(host_.palette()); }

    QCPItemText& add_text(const QString& words, const QColor& colour) {
        auto* const text = new QCPItemText(&plot_);
        text->setText(words);
        text->setFont(host_.font());
        text->setColor(colour);
        text->setClipToAxisRect(false);
        return *text;
    }

    QCPAbstractPlottable* add_bars(const QVector<double>& keys, const QVector<double>& values,
                                   const QColor& colour) {
        auto* const bars = new QCPBars(&keys_, &values_);
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
        bars->setData(keys, values, true);
        if (chart_.kind == Chart::Kind::Histogram) {
            bars->setWidth(keys.size() > 1 ? 0.92 * (keys[1] - keys[0]) : 1);
        } else if (chart_.kind == Chart::Kind::StackedBars) {
            bars->setWidth(0.62);
            bars->setStackingGap(0);
            bars->moveAbove(bars_.empty() ? nullptr : bars_.back());
        } else {
            bars->setWidth(0.7 / static_cast<double>(chart_.series.size()));
        }
        bars_.push_back(bars);
        return bars;
    }

    /// One that only adorns a series.
    QCPGraph* add_helper(const QVector<double>& keys, const QVector<double>& values, const QPen& pen) {
        QCPGraph* const graph = plot_.addGraph(&keys_, &values_);
        graph->setData(keys, values, true);
        graph->setPen(pen);
        graph->setProperty(helper_property, true);
        return graph;
    }

    /// Lines and bands are drawn a stretch at a time, since some points start anew.
    void add_lines(const std::vector<Chart::Point>& points, const Chart::Series& series, const Look& look) {
        for (auto first = points.begin(); first != points.end();) {
            const auto end = std::find_if(first + 1, points.end(),
                                          [](const Chart::Point& point) { return point.starts_line; });
            std::array<QVector<double>, 4> columns;
            auto& [keys, values, lows, highs] = columns;
            for (; first != end; ++first) {
                const auto [low, high] = drawable_spread(*first);
                keys += first->key;
                values += first->value;
                lows += low;
                highs += high;
            }
            if (series.band) {
                QCPGraph* const lower = add_helper(keys, lows, Qt::NoPen);
                QCPGraph* const upper = add_helper(keys, highs, Qt::NoPen);
                upper->setBrush(faded(look.pen.color(), series.style == Chart::Style::Guide ? 0.1F : 0.22F));
                upper->setChannelFillGraph(lower);
            }
            add_helper(keys, values, look.pen);
        }
    }

    /// A log axis cannot show a spread that reaches zero, and one that is not finite would spoil any axis.
    [[nodiscard]] std::pair<double, double> drawable_spread(const Chart::Point& point) const {
        const auto [low, high] = point.spread.value_or(std::pair(point.value, point.value));
        if (!std::isfinite(low) || !std::isfinite(high)) {
            return {point.value, point.value};
        }
        return {chart_.values.log && low <= 0 ? point.value / 10 : low, high};
    }

    QCPAbstractPlottable* add_graph(const QVector<double>& keys, const QVector<double>& values,
                                    const std::vector<Chart::Point>& points, const Chart::Series& series,
                                    const Look& look) {
        const bool joined = series.style == Chart::Style::Line || series.style == Chart::Style::Guide ||
                            series.style == Chart::Style::Trace;
        const bool in_stretches =
            joined && (series.band || std::ranges::any_of(points, &Chart::Point::starts_line));
        if (in_stretches) {
            add_lines(points, series, look);
        }
        QCPGraph* const graph = plot_.addGraph(&keys_, &values_);
        graph->setData(keys, values, true);
        graph->setLineStyle(joined && !in_stretches ? QCPGraph::lsLine : QCPGraph::lsNone);
        graph->setPen(look.pen);
        graph->setScatterStyle(look.mark);
        graph->setAdaptiveSampling(series.style == Chart::Style::Trace);  // It would drop points.
        // Smoothing many thousands of dots would hold up the window.
        graph->setAntialiasedScatters(series.style != Chart::Style::Cloud || point_count_ < 10'000);
        for (const Chart::Point& point : points) {
            if (point.id >= 0 && point.id == chart_.selected) {
                add_helper({point.key}, {point.value}, Qt::NoPen)
                    ->setScatterStyle({QCPScatterStyle::ssCircle, QPen(ink(), 2), Qt::NoBrush, 18});
            }
            if (!point.label.isEmpty()) {
                QCPItemText& text = add_text(point.label, ink());
                text.setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
                text.setPadding({9, 0, 0, 3});
                text.position->setCoords(point.key, point.value);
            }
        }
        return graph;
    }

    void add_series(const Chart::Series& series) {
        const std::size_t number = &series - chart_.series.data();
        const auto count = static_cast<double>(chart_.series.size());
        const double offset =
            chart_.kind == Chart::Kind::Bars ? 0.7 * ((static_cast<double>(number) + 0.5) / count - 0.5) : 0;
        QVector<double> keys;
        QVector<double> values;
        QVector<double> below;
        QVector<double> above;
        const std::vector<Chart::Point> points = drawable_points(chart_, series);
        for (const Chart::Point& point : points) {
            const auto [low, high] = drawable_spread(point);
            keys += point.key + offset;
            values += point.value;
            below += point.value - low;
            above += high - point.value;
            double& end = row_ends_[point.key];
            end = chart_.kind == Chart::Kind::StackedBars ? end + high : std::max(end, high);
            key_extent_.include(point.key);
            value_extent_.include(low);
            value_extent_.include(end);
        }
        const Look look(series, number, ink());
        const QColor colour = look.pen.color();
        QCPAbstractPlottable* const drawn = chart_.kind == Chart::Kind::Curves
                                                ? add_graph(keys, values, points, series, look)
                                                : add_bars(keys, values, colour);
        for (const Chart::Point& point : points) {
            if (point.colour && chart_.kind == Chart::Kind::Bars) {
                drawn->setBrush(Qt::NoBrush);
                add_bars({point.key + offset}, {point.value}, series_colour(*point.colour))
                    ->setProperty(helper_property, true);
            }
        }
        drawn->setName(host_.fontMetrics().elidedText(series.name, Qt::ElideMiddle, host_.width() * 2 / 3));
        if (chart_.shows_legend() && !series.name.isEmpty()) {
            drawn->addToLegend();
        }
        if (series.marked && std::ranges::any_of(series.points, [](const Chart::Point& point) {
                return point.spread.has_value();
            })) {
            auto* const whiskers = new QCPErrorBars(&keys_, &values_);
            whiskers->setDataPlottable(drawn);
            whiskers->setPen(QPen(chart_.has_rows() ? ink() : colour));
            whiskers->setSymbolGap(0);
            whiskers->setWhiskerWidth(6);
            whiskers->setData(below, above);
        }
    }

    [[nodiscard]] QString tick_name(const QString& name) const {
        return host_.fontMetrics().elidedText(name, Qt::ElideMiddle, host_.width() * 2 / 5);
    }

    void style_axis(QCPAxis& axis, const Chart::Axis& style) {
        const auto names = QSharedPointer<QCPAxisTickerText>::create();
        for (qsizetype index = 0; index < style.names.size(); ++index) {
            names->addTick(static_cast<double>(index), tick_name(style.names[index]));
        }
        // A sweep has few values, and they make the best ticks.
        const bool swept = &axis == &keys_ && chart_.kind == Chart::Kind::Curves && style.names.empty() &&
                           row_ends_.size() <= 12 && !chart_.series.empty() &&
                           chart_.series.front().style == Chart::Style::Line && chart_.series.front().marked;
        for (const auto& [key, end] : swept ? row_ends_ : decltype(row_ends_)()) {
            names->addTick(key, QString::number(key));
        }
        if (names->ticks().empty()) {
            const int room = &axis == plot_.xAxis ? host_.width() / 110 : host_.height() / 60;
            axis.setTicker(number_ticker(style.log, std::clamp(room, 2, 8)));
        } else {
            axis.setTicker(names);
        }
        axis.setScaleType(style.log ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis.setRangeReversed(&axis == &keys_ && chart_.has_rows());
        axis.setVisible(!empty());
        axis.setLabel(style.label);
        axis.setLabelPadding(2);
        axis.setBasePen(QPen(quiet()));
        axis.setTickPen(axis.basePen());
        axis.setSubTickPen(axis.basePen());
        axis.setTickLength(0, 4);
        axis.setSubTickLength(0, 2);
        axis.setSubTicks(style.log && names->ticks().empty());
        axis.setTickLabelColor(ink());
        axis.setTickLabelFont(host_.font());
        axis.setLabelColor(quiet());
        axis.setLabelFont(host_.font());
        axis.grid()->setPen(QPen(faded(ink(), 0.1F)));
        axis.grid()->setZeroLinePen(Qt::NoPen);
        axis.grid()->setVisible(!empty() && chart_.kind == Chart::Kind::Curves);
    }

    /// The share of the value axis that the longest remark on a bar needs.
    [[nodiscard]] double remark_share() const {
        int names = 0;
        int remarks = 0;
        for (qsizetype row = 0; row < chart_.keys.names.size(); ++row) {
            names = std::max(names, host_.fontMetrics().horizontalAdvance(tick_name(chart_.keys.names[row])));
            if (row_ends_.contains(static_cast<double>(row))) {
                remarks = std::max(remarks, host_.fontMetrics().horizontalAdvance(chart_.remarks.value(row)));
            }
        }
        return std::clamp((remarks + remark_gap) / std::max(host_.width() - names - 45.0, 1.0), 0.02, 0.7);
    }

    void fit_ranges() {
        const bool from_zero = !chart_.values.log && chart_.kind != Chart::Kind::Curves;
        if (from_zero) {
            value_extent_.include(0);
        }
        const double after = chart_.has_rows() ? 1.1 / (1 - remark_share()) - 1.1 : 0.08;
        values_.setRange(value_extent_.range(from_zero ? 0 : 0.1, after));
        const auto rows = static_cast<double>(chart_.keys.names.size());
        // Names that do not fit side by side stand on end.
        const int room = (host_.width() - 70) / std::max(static_cast<int>(rows), 1);
        const bool crowded =
            !chart_.has_rows() && std::ranges::any_of(chart_.keys.names, [&](const QString& name) {
                return host_.fontMetrics().horizontalAdvance(name) + 4 > room;
            });
        keys_.setTickLabelRotation(crowded ? -90 : 0);
        keys_.setRange(rows > 0 ? QCPRange(-0.55, rows - 0.45)
                                : key_extent_.range(0.06, labelled() ? 0.2 : 0.06));
        // A label at the axis's very end stands out by half.
        const int overhang = host_.fontMetrics().horizontalAdvance(brief(plot_.xAxis->range().upper, 3)) / 2;
        plot_.axisRect()->setMinimumMargins({6, 8, std::max(14, overhang + 2), 4});
        for (QCPBars* const bars : bars_) {
            // A log axis has no zero, and the bar's value is added to its base, so the base is only very
            // small.
            bars->setBaseValue(chart_.values.log ? values_.range().lower / 1e6 : 0);
        }
        if (chart_.values.log && chart_.has_rows()) {
            cover_left_margin();
        }
    }

    /// Qt writes no clipping to SVG, where bars would then run under their names.
    void cover_left_margin() {
        auto* const cover = new QCPItemRect(&plot_);
        cover->setClipToAxisRect(false);
        cover->setPen(Qt::NoPen);
        cover->setBrush(host_.palette().base());
        for (QCPItemPosition* const corner : {cover->topLeft, cover->bottomRight}) {
            corner->setType(QCPItemPosition::ptAxisRectRatio);
        }
        cover->topLeft->setTypeX(QCPItemPosition::ptViewportRatio);
        cover->topLeft->setCoords(0, 0);
        cover->bottomRight->setCoords(0, 1);
    }

    void add_budget() {
        if (chart_.budget_ms <= 0 || empty()) {
            return;
        }
        value_extent_.include(chart_.budget_ms);
        auto* const line = new QCPItemLine(&plot_);
        line->setPen(QPen(alert_colour(host_.palette()), 1.5, Qt::DashLine));
        QCPItemText& text = add_text("budget", line->pen().color());
        text.setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
        text.setPadding({3, 0, 0, 1});
        text.position->setParentAnchor(chart_.has_rows() ? line->end : line->start);
        for (QCPItemPosition* const end : {line->start, line->end}) {
            const double across = end == line->end ? 1 : 0;
            (end->*(chart_.has_rows() ? &QCPItemPosition::setTypeY : &QCPItemPosition::setTypeX))(
                QCPItemPosition::ptAxisRectRatio);
            end->setCoords(chart_.has_rows() ? QPointF(chart_.budget_ms, across)
                                             : QPointF(across, chart_.budget_ms));
        }
    }

    void add_remarks() {
        for (qsizetype row = 0; row < chart_.remarks.size(); ++row) {
            const auto end = row_ends_.find(static_cast<double>(row));
            QCPItemText& text = add_text(chart_.remarks[row], end != row_ends_.end() ? ink() : quiet());
            text.setPadding({remark_gap, 0, 0, 0});
            text.setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
            text.position->setCoords(end != row_ends_.end() ? end->second : values_.range().lower,
                                     static_cast<double>(row));
        }
    }

    void add_title() {
        auto* const title = qobject_cast<QCPTextElement*>(plot_.plotLayout()->element(0, 0));
        const QFont bold = in_bold(host_.font());
        title->setFont(bold);
        title->setTextColor(ink());
        // An export wraps the title, which the view cuts short.
        const QFontMetrics metrics(bold);
        const int room = host_.width() - 20;
        title->setText(FigureWidget::export_frame(host_) != nullptr
                           ? chart_.title
                           : metrics.elidedText(chart_.title, Qt::ElideMiddle, room));
        title->setTextFlags(Qt::AlignCenter | Qt::TextWordWrap);
        const int height =
            chart_.title.isEmpty()
                ? 1
                : metrics.boundingRect({0, 0, room, 0}, Qt::TextWordWrap, title->text()).height();
        title->setMargins(chart_.title.isEmpty() ? QMargins() : QMargins(8, 6, 8, 0));
        title->setMinimumSize(1, height);
        title->setMaximumSize(QWIDGETSIZE_MAX, height);
    }

    void add_legend() {
        QCPLegend& legend = *plot_.legend;
        int widest = 0;
        for (int index = 0; index < plot_.plottableCount(); ++index) {
            widest = std::max(widest, host_.fontMetrics().horizontalAdvance(plot_.plottable(index)->name()));
        }
        legend.setVisible(legend.itemCount() > 0);
        legend.setMargins(legend.visible() ? QMargins(20, 4, 10, 0) : QMargins());
        // Its own limit is the width of its items, which would narrow the whole plot.
        legend.setMaximumSize(QWIDGETSIZE_MAX - 1, legend.visible() ? QWIDGETSIZE_MAX : 1);
        legend.setFont(host_.font());
        legend.setIconSize(22, host_.fontMetrics().height() + 2);  // Any lower, and descenders are cut off.
        legend.setIconTextPadding(10);
        legend.setTextColor(ink());
        legend.setWrap(std::max((host_.width() - 30) / (widest + 48), 1));
        legend.setFillOrder(QCPLayoutGrid::foColumnsFirst, true);
    }

    QCustomPlot& plot_;
    const Chart& chart_;
    const QWidget& host_;
    QCPAxis& keys_;
    QCPAxis& values_;
    Extent key_extent_;
    Extent value_extent_;
    std::map<double, double> row_ends_;
    std::vector<QCPBars*> bars_;
    std::size_t point_count_ = 0;
};

}  // namespace

void prepare_plot(QCustomPlot& plot) {
    QCPLayoutGrid& grid = *plot.plotLayout();
    grid.insertRow(0);
    grid.addElement(0, 0, new QCPTextElement(&plot));
    grid.insertRow(1);
    grid.addElement(1, 0, plot.legend);
    grid.setRowStretchFactor(1, 0.001);
    grid.setRowSpacing(0);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setBrush(Qt::NoBrush);
    plot.setAutoAddPlottableToLegend(false);
    plot.setLocale(QLocale::c());
}

void draw_chart(QCustomPlot& plot, const Chart& chart, const QWidget& host) {
    Drawing(plot, chart, host).draw();
}

void paint_legend_mark(QCPPainter& painter, const QRectF& box, const Chart::Series& series,
                       std::size_t position, const QColor& ink) {
    const Look look(series, position, ink);
    painter.setPen(look.pen);
    painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()));
    look.mark.applyTo(&painter, look.pen);
    look.mark.drawShape(&painter, box.center());
}

std::vector<Chart::Point> drawable_points(const Chart& chart, const Chart::Series& series) {
    const auto fits = [](double value, const Chart::Axis& axis) {
        return std::isfinite(value) && (!axis.log || value > 0);
    };
    std::vector<Chart::Point> points;
    std::ranges::copy_if(series.points, std::back_inserter(points), [&](const Chart::Point& point) {
        return fits(point.key, chart.keys) && fits(point.value, chart.values);
    });
    return points;
}

}  // namespace scatterscope::ui
