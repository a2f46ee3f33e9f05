#pragma once

#include <QTabWidget>
#include <QTableView>
#include <functional>

#include "engine/profile/run_set.h"
#include "ui/document/profiler.h"
#include "ui/plots/chart.h"
#include "ui/viewer/figure.h"

class QStandardItemModel;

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
    QStandardItemModel* model_;
};

/// A bar for each run's median, with a whisker from its fastest call to its slowest.
Chart timing_chart(const RunSet& run_set, bool log, bool per_image = false);
Chart rate_chart(const RunSet& run_set);
Chart cold_and_warm_chart(const RunSet& run_set, bool log);

Chart stacked_stage_chart(const RunSet& run_set);
Chart order_chart(const RunSet& run_set);

/// A bar for each stage or layer of one run.
Chart stage_chart(const RunSet& run_set, const RunSet::Entry& entry);
Chart sample_chart(const RunSet& run_set, const RunSet::Entry& entry);

Chart sweep_chart(const RunSet& run_set, const std::string& key, bool log, bool per_image);
Chart roofline_chart(const RunSet& run_set);

/// Every chart of the profiler's runs. Only the one in front is kept up to date.
class ProfileTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit ProfileTabs(Profiler& profiler);

protected:
    void showEvent(QShowEvent* event) override;

private:
    using ChartMaker = std::function<Chart(const RunSet&)>;

    /// `controls` go above the chart, and `footer` below it.
    void add_chart(const QString& title, std::initializer_list<QWidget*> controls, const ChartMaker& make,
                   QWidget* footer = nullptr);
    void add_overview();
    void add_stages();
    void add_sweep();
    void add_histogram();
    void refresh();

    Profiler& profiler_;
    std::vector<std::function<void(const RunSet&)>> updates_;
};

}  // namespace scatterscope::ui
