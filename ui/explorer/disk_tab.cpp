#include <QGridLayout>

#include "engine/analysis/summaries.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/explorer/tabs.h"

namespace scatterscope::ui {
namespace {

Chart energy_chart(const MapSet& maps, const Job& job) {
    const Request& request = maps.outcome().result.request;
    const Index position = maps.outcome().transform_position();
    if (!maps.has_paths()) {
        return {.placeholder = "Tick Scattering to see its disk."};
    }
    const Tensor plane = maps.scattered_plane(job);
    const bool last = position + 1 == std::ssize(request.steps) && !request.steps[position].traits().global;
    Request local = request;
    local.steps = {request.steps[position].with("average", "local")};
    const Tensor again = last ? Tensor() : compute_part(local, 0, 1, plane, job);
    const ScatterGeometry geometry = maps.outcome().geometry_for(plane);
    const std::span<const float> values = last ? maps.channel_values() : again.values<float>();
    const std::vector<double> shares = energy_by_order(plane.values<float>(), values, geometry);
    Chart chart{.title = "Energy by order in " + maps.image_name(),
                .values = {"Share of the image's energy (%), on a log scale", true}};
    for (Index order = 0; order <= geometry.paths.order; ++order) {
        chart.keys.names += QString("order %1").arg(order);
        chart.remarks += std::isnan(shares[order]) ? "undefined" : brief(100 * shares[order]) + "%";
        chart.series_named("energy").points.push_back(
            {static_cast<double>(order), 100 * shares[order], chart.remarks.back()});
    }
    return chart;
}

}  // namespace

DiskTab::DiskTab(const Viewing& viewing)
    : OutcomeView(viewing, "Disk", InputKind::Image),
      Tab(TabId::Disk, "&Disk", Subject::Result, Pages | Channels | Steps | Colours | Inspection),
      caption_(named("caption", new PlainLabel(PlainLabel::Tone::Quiet))) {
    auto* const figure = new FigureWidget;
    figure->numbers = [this] {
        Table table{{"path", "mean"}};
        for (Index map = 0; shown_ && map < shown_->count(); ++map) {
            table.rows.push_back({shown_->name(map), means_[map]});
        }
        return table;
    };
    auto* const grid = new QGridLayout(figure);
    grid->setHorizontalSpacing(20);
    figure->setObjectName("disks");
    for (int column = 0; column < 2; ++column) {
        auto* const title = new PlainLabel(PlainLabel::Tone::Strong, QString("Order %1").arg(column + 1));
        figure->add_part(title->text(), {title, disks_[column], bars_[column]});
        grid->addWidget(title, 0, column, Qt::AlignHCenter);
        grid->addWidget(disks_[column], 1, column);
        grid->addWidget(bars_[column], 2, column);
        bars_[column]->setSizePolicy(QSizePolicy::Ignored,
                                     QSizePolicy::Fixed);  // So that the disks are equal.
        connect(disks_[column], &DiskView::clicked, this, [this](Index path) {
            if (shown_) {
                view.set(&ViewSettings::map, shown_->name(path));
            }
        });
        connect(disks_[column], &DiskView::hovered, this, [this](Index path) {
            emit view.readout(
                shown_ && path >= 0
                    ? QString("%1, mean: %2").arg(qt(shown_->name(path)), brief(means_[path], 5))
                    : QString());
        });
    }
    grid->addWidget(caption_, 3, 0, 1, 2);
    auto* const key = new PlainLabel(PlainLabel::Tone::Quiet,
                                     "Fine scales lie outside, and labels are the angles of edges. Order 2 "
                                     "cuts each cell by its second wavelet, coarser ones inside.");
    grid->addWidget(key, 4, 0, 1, 2);
    figure->add_part("Explanation", {caption_, key});
    auto* const hint =
        new PlainLabel(PlainLabel::Tone::Quiet,
                       "Click a cell to see its map. Point at the input to see the disks of one place.");
    hint->setIndent(grid->contentsMargins().left());
    setLayout(column_of({{figure, 1}, hint, energy_}, QMargins()));
    connect(&view, &View::cursor_moved, this, &DiskTab::show_values);
}

void DiskTab::refresh(const MapSet& maps) {
    const auto work = [maps](const Job& job) { return std::pair(maps.means(job), energy_chart(maps, job)); };
    in_background(work, [this, maps](std::pair<std::vector<double>, Chart> found) {
        shown_ = maps;
        means_ = std::move(found.first);
        energy_->show_chart(std::move(found.second));
        for (DiskView* const disk : disks_) {
            disk->set_paths(maps.outcome().paths());
        }
        show_values();
    });
}

void DiskTab::show_values() {
    if (!shown_ || !isVisible()) {
        return;
    }
    const MapSet& maps = *shown_;
    const std::optional<QPointF>& cursor = view.cursor();
    const std::optional<QPoint> sample = cursor ? maps.sample_at(*cursor) : std::nullopt;
    std::vector<double> values = means_;
    for (Index map = 0; sample && map < maps.count(); ++map) {
        values[map] = maps.value(map, *sample);
    }
    caption_->setText(
        QString("%1, channel %2, %3")
            .arg(maps.image_name(),
                 QString::number(maps.view().channel) +
                     (maps.change_of_units().isEmpty() ? "" : ", after " + maps.change_of_units()),
                 sample ? QString("at row %1, column %2 of the maps.").arg(sample->y()).arg(sample->x())
                        : "averaged over the image." + holes_in_words(*maps.outcome().image)));
    for (std::size_t side = 0; side < disks_.size(); ++side) {
        std::vector<float> own;
        std::ranges::transform(disks_[side]->cells(), std::back_inserter(own),
                               [&](const DiskCell& cell) { return static_cast<float>(values[cell.path]); });
        const auto [low, high] = own.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(own);
        const ColourScale scale = maps.view().maps.scale({own, {low, high}}, maps.view().colours, false);
        disks_[side]->show_values(values, scale, maps.current());
        bars_[side]->set_legend(own.empty() ? Legend{} : Legend::of_scale(scale));
    }
}

}  // namespace scatterscope::ui
