#include "ui/plots/chart_row.h"

#include <qcustomplot.h>

namespace scatterscope::ui {
namespace {

constexpr int mark_width = 26;
constexpr int legend_gap = 8;

}  // namespace

ChartRow::ChartRow(QList<ChartView*> views) : views_(std::move(views)) {
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (ChartView* const view : views_) {
        view->setFocusPolicy(Qt::NoFocus);
        row->addWidget(view, 1);
        add_part(view->objectName(), {view});
    }
    setFocusPolicy(Qt::ClickFocus);
}

void ChartRow::show_charts(std::vector<Chart> charts) {
    series_ = charts.front().series;
    std::ranges::for_each(series_, [](Chart::Series& series) { series.points.clear(); });
    for (qsizetype index = 0; index < views_.size(); ++index) {
        views_[index]->setVisible(index < std::ssize(charts));
        Chart chart = index < std::ssize(charts) ? std::move(charts[index]) : Chart();
        chart.has_legend = false;
        if (chart.keys.names.empty() && std::ranges::all_of(chart.series, [](const Chart::Series& series) {
                return series.points.empty();
            })) {
            chart.series.clear();  // So that it shows its placeholder.
        }
        views_[index]->show_chart(std::move(chart));
    }
    lay_out_legend();
}

bool ChartRow::event(QEvent* event) {
    if (event->type() == export_changed) {
        // In a journal's column, the charts stand one under another.
        const FigureFrame* const frame = export_frame(*this);
        const bool narrow =
            frame != nullptr && frame->width < qsizetype{15} * fontMetrics().height() *
                                                   std::ranges::count_if(views_, &QWidget::isVisible);
        qobject_cast<QBoxLayout*>(layout())->setDirection(narrow ? QBoxLayout::TopToBottom
                                                                 : QBoxLayout::LeftToRight);
    }
    if (event->type() == export_changed || event->type() == QEvent::Resize) {
        lay_out_legend();
    }
    return FigureWidget::event(event);
}

/// Entries run on like words, for as many lines as leave most of the room to the charts.
void ChartRow::lay_out_legend() {
    constexpr int most_lines = 6;
    const int line = fontMetrics().height() + 2;
    entries_.clear();
    QPoint next(2 * legend_gap, legend_gap);
    // Several must fit on a line of the view, but an export has room to spell each out.
    const int longest = export_frame(*this) != nullptr ? width() - mark_width - 5 * legend_gap : width() / 2;
    for (const Chart::Series& series : series_) {
        if (series.name.isEmpty()) {
            continue;
        }
        const int length =
            mark_width + legend_gap + std::min(fontMetrics().horizontalAdvance(series.name), longest) + 2;
        if (next.x() + length > width() - legend_gap) {
            next = {2 * legend_gap, next.y() + line};
        }
        if (next.y() < most_lines * line) {
            entries_[&series - series_.data()] = {next, QSize(length, line)};
        }
        next.rx() += length + 2 * legend_gap;
    }
    layout()->setContentsMargins(0, entries_.empty() ? 0 : entries_.rbegin()->second.bottom() + 2, 0, 0);
    update();
}

void ChartRow::paintEvent(QPaintEvent* /*event*/) {
    QCPPainter painter(this);
    const QColor ink = palette().color(QPalette::Text);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    for (const auto& [index, entry] : entries_) {
        const QRect text = entry.adjusted(mark_width + legend_gap, 0, 0, 0);
        paint_legend_mark(painter, QRect(entry.topLeft(), QSize(mark_width, text.height())), series_[index],
                          index, ink);
        painter.setPen(ink);
        painter.drawText(text, Qt::AlignVCenter,
                         fontMetrics().elidedText(series_[index].name, Qt::ElideMiddle, text.width()));
    }
}

std::optional<Table> ChartRow::figure_table() const {
    const Chart::Axis& keys = views_.front()->chart().keys;
    Table all{{"chart", "series", keys.log ? keys.label.toStdString() : "scales", "value", "low", "high"}};
    for (const ChartView* const view : views_) {
        Table own = view->chart().table();
        for (std::vector<Table::Cell>& row : own.rows) {
            row.insert(row.begin(), view->objectName().toStdString());
            all.rows.push_back(std::move(row));
        }
    }
    return all;
}

}  // namespace scatterscope::ui
