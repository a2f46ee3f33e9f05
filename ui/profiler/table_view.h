#pragma once

#include <QStandardItemModel>
#include <QTableView>

#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// A table that sorts by any column. Its first column names the rows.
class TableView : public QTableView, public Figure {
public:
    TableView();

    void show_table(Table table);

    /// Its columns, after the names.
    [[nodiscard]] QStringList figure_parts() const override;
    [[nodiscard]] std::vector<FigurePage> figure_pages(const FigureFrame& frame) override;
    [[nodiscard]] std::optional<Table> figure_table() const override { return table_; }

private:
    [[nodiscard]] std::vector<int> kept_columns(const FigureFrame& frame) const;

    /// Under the headings.
    void paint_rows(QPainter& painter, int first, int count, const FigureFrame& frame) const;

    Table table_;
    QStandardItemModel* model_ = new QStandardItemModel(this);
};

}  // namespace scatterscope::ui
