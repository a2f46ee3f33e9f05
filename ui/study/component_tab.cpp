
#include "ui/controls/common_widgets.h"
#include "ui/controls/images.h"
#include "ui/document/text.h"
#include "ui/study/study_tab.h"

namespace scatterscope::ui {
namespace {

Chart chart_of(const Study::Findings& found) {
    Chart chart{.kind = Chart::Kind::Curves, .placeholder = "There is nothing to show yet."};
    if (!found.data) {
        return chart;
    }
    const auto axis = [&](int number) {
        return QString("Principal component %1, with %2% of the variance")
            .arg(number + 1)
            .arg(100 * found.projection->shares[number], 0, 'f', 1);
    };
    chart.keys.label = axis(0);
    chart.values.label = axis(1);
    for (const std::string& group : found.data->classes) {
        chart.series.push_back({qt(group), {}, Chart::Style::Cloud});
    }
    for (Index row = 0; row < found.data->rows(); ++row) {
        const auto [x, y] = found.projection->points[row];
        chart.series[found.data->label_of[row]].points.push_back(
            {.key = x, .value = y, .tip = qt(found.data->description.files[row]), .id = row});
    }
    return chart;
}

}  // namespace

ComponentTab::ComponentTab(const Viewing& viewing, Study& study)
    : OutcomeView(viewing, "Components", {}, Shows::OtherState), study_(study) {
    card_->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);
    setLayout(row_of({{plot_, 1}, column_of({{card_, 1}, nullptr})}, QMargins()));
    connect(&study_, &Study::changed, this, &ComponentTab::invalidate);
    connect(plot_, &ChartView::pointed, this, &ComponentTab::show_image);
    connect(plot_, &ChartView::clicked, this, &ComponentTab::open_image);
    connect(&reader_, &TaskRunner::failed, this,
            [this](const Error& error) { card_->show_exhibit({.details = error.message}); });
}

void ComponentTab::refresh_state() {
    const Study::Findings& found = study_.findings();
    if (found.data && found.projection == shown_.projection) {
        return;
    }
    in_background(
        [found](const Job& /*job*/) { return chart_of(found); },
        [this, found](Chart chart) {
            shown_ = {found.data, found.projection};
            pointed_ = -1;
            images_ = found.data ? std::make_shared<RowImages>(*found.data, study_.options()) : nullptr;
            reader_.stop();
            plot_->show_chart(std::move(chart));
            card_->show_exhibit(
                {.details = worded_for(study_.kind(), "Point at a dot to see its image. A click opens it.")});
        });
}

void ComponentTab::show_image(Index row) {
    if (std::exchange(pointed_, row) == row) {
        return;
    }
    reader_.start([this, row, images = images_, data = shown_.data](const Job& /*job*/,
                                                                    const TaskRunner::Deliver& deliver) {
        const Exhibit exhibit{qt(data->classes[data->label_of[row]]),
                              Scene::of(page_image(images->image(data->description.source(row)))),
                              {},
                              qt(data->description.files[row])};
        deliver([this, exhibit] { card_->show_exhibit(exhibit); });
    });
}

void ComponentTab::open_image(Index row) {
    emit study_.row_wanted(shown_.data, row);
    view.set_tab(TabId::Coefficients);
}

}  // namespace scatterscope::ui
