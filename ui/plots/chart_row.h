#pragma once

#include "ui/plots/chart_view.h"

namespace scatterscope::ui {

/// Charts side by side under one legend, which export as one figure. A right click still exports one alone.
class ChartRow : public FigureWidget {
public:
    explicit ChartRow(QList<ChartView*> views);

    /// All with the same series. Views beyond the last are hidden.
    void show_charts(std::vector<Chart> charts);

    [[nodiscard]] std::optional<Table> figure_table() const override;

protected:
    [[nodiscard]] OwnTexts own_texts() override { return legend_texts(series_); }
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    void lay_out_legend();

    QList<ChartView*> views_;
    std::vector<Chart::Series> series_;     ///< Without their points.
    std::map<std::size_t, QRect> entries_;  ///< By the position of their series.
};

}  // namespace scatterscope::ui
