#include "ui/profiler/table_view.h"

#include <QHeaderView>
#include <QPainter>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QStandardItem* cell_item(const Table::Cell& cell) {
    auto* const item = new QStandardItem;
    item->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    if (const auto* const number = std::get_if<double>(&cell)) {
        item->setText(*number >= 1000 && *number < 1e9 ? QString::number(*number, 'f', 0) : brief(*number));
        item->setData(*number);
        item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    } else if (const auto* const text = std::get_if<std::string>(&cell)) {
        item->setText(qt(*text));
        item->setData(item->text());
        item->setToolTip(plain_tip(item->text()));
    }
    return item;
}

}  // namespace

TableView::TableView() {
    model_->setSortRole(Qt::UserRole + 1);
    setObjectName("table");
    setModel(model_);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setAlternatingRowColors(true);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setMaximumSectionSize(fontMetrics().horizontalAdvance('0') * 70);
    setSortingEnabled(true);
}

void TableView::show_table(Table table) {
    table_ = std::move(table);
    model_->setRowCount(0);
    for (const auto& row : table_.rows) {
        QList<QStandardItem*> items;
        std::ranges::transform(row, std::back_inserter(items), cell_item);
        model_->appendRow(items);
    }
    model_->setHorizontalHeaderLabels(qt_list(table_.headings));
    model_->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    resizeColumnsToContents();
}

QStringList TableView::figure_parts() const {
    return qt_list(table_.headings).mid(1);
}

std::vector<int> TableView::kept_columns(const FigureFrame& frame) const {
    std::vector<int> columns;
    for (int column = 0; column < std::ssize(table_.headings); ++column) {
        if (!frame.edits.omitted.contains(qt(table_.headings[column]))) {
            columns.push_back(column);
        }
    }
    return columns;
}

std::vector<FigurePage> TableView::figure_pages(const FigureFrame& frame) {
    const int line = verticalHeader()->defaultSectionSize();
    int length = 0;
    for (const int column : kept_columns(frame)) {
        length += columnWidth(column);
    }
    length = std::max(length, frame.width);
    const int rows = std::max(frame.page_height * length / frame.width / line - 1, 1);
    std::vector<FigurePage> pages;
    for (int first = 0; first < std::max(model_->rowCount(), 1); first += rows) {
        const int count = std::min(rows, model_->rowCount() - first);
        pages.push_back(
            {{length, (count + 1) * line}, [=, this](QPainter& painter, const FigureFrame& drawn_in) {
                 paint_rows(painter, first, count, drawn_in);
             }});
    }
    return pages;
}

void TableView::paint_rows(QPainter& painter, int first, int count, const FigureFrame& frame) const {
    const int line = verticalHeader()->defaultSectionSize();
    painter.setFont(font());
    painter.setPen(frame.palette.color(QPalette::Text));
    for (int row = -1; row < count; ++row) {
        for (int left = 0; const int column : kept_columns(frame)) {
            const QStandardItem* const item =
                row < 0 ? model_->horizontalHeaderItem(column) : model_->item(first + row, column);
            const QRect cell(std::exchange(left, left + columnWidth(column)), (row + 1) * line,
                             columnWidth(column), line);
            painter.fillRect(cell, row % 2 == 0 ? frame.palette.base() : frame.palette.alternateBase());
            painter.drawText(cell.adjusted(3, 0, -3, 0),
                             static_cast<int>(row < 0 ? Qt::AlignCenter : item->textAlignment()),
                             item->text());
        }
    }
}

}  // namespace scatterscope::ui
