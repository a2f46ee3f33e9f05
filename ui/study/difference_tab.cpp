#include <QComboBox>
#include <QGridLayout>
#include <numeric>

#include "ui/document/text.h"
#include "ui/study/study_tab.h"

namespace scatterscope::ui {
namespace {

/// Those of the first channel, without it.
std::vector<std::string> map_names(const DataSet& data) {
    std::vector<std::string> names;
    for_each_column(data.steps, data.reduction == Reduction::Isotropic ? data.reduction : Reduction::Mean,
                    {1, data.description.shape[1], 1, 1}, [&](const std::string& name) {
                        names.push_back(name.size() > 3 ? name.substr(3) : "mean");
                    });
    return names;
}

}  // namespace

DifferenceTab::DifferenceTab(const Viewing& viewing, const Study& study)
    : OutcomeView(viewing, "Differences"), study_(study) {
    setLayout(column_of(
        {row_of({new QLabel("What tells"), classes_[0], new QLabel("from"), classes_[1], channel_, nullptr},
                {}, 6),
         obstacle_,
         {make_disks(), 1}}));
    connect(&study_, &Study::changed, this, &DifferenceTab::invalidate);
    for (QComboBox* const box : {classes_[0], classes_[1], channel_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(8);
        connect(box, &QComboBox::activated, this, &DifferenceTab::invalidate);
    }
}

QWidget* DifferenceTab::make_disks() {
    auto* const figure = named("separation_figure", new FigureWidget);
    figure->numbers = [this] {
        Table table{{"path", "difference in standard deviations"}};
        for (std::size_t map = 0; map < gaps_.size(); ++map) {
            table.rows.push_back({names_[map], gaps_[map]});
        }
        return table;
    };
    auto* const grid = new QGridLayout(figure);
    grid->setContentsMargins({});
    for (int column = 0; column < 2; ++column) {
        grid->addWidget(new PlainLabel(PlainLabel::Tone::Strong, QString("Order %1").arg(column + 1)), 0,
                        column, Qt::AlignHCenter);
        disks_[column]->setObjectName(QString("separation_%1").arg(column + 1));
        grid->addWidget(disks_[column], 1, column);
        connect(disks_[column], &DiskView::hovered, this, [this](Index path) {
            emit view.readout(
                path >= 0 ? QString("%1: %2 standard deviations").arg(qt(names_[path]), brief(gaps_[path]))
                          : QString());
        });
        connect(disks_[column], &DiskView::clicked, this, [this](Index path) {
            view.set(&ViewSettings::map, names_[path]);
            view.set_tab(TabId::Coefficients);
        });
    }
    grid->addWidget(bar_, 2, 0, 1, 2);
    grid->addWidget(caption_, 3, 0, 1, 2);
    return figure;
}

void DifferenceTab::refresh(const MapSet& /*maps*/) {
    const Study::Findings& found = study_.findings();
    const QStringList classes = found.data ? qt_list(found.data->classes) : QStringList();
    const bool chosen = classes.contains(classes_[1]->currentText());
    std::ranges::for_each(classes_, [&](QComboBox* box) { replace_items(*box, classes); });
    if (!chosen) {
        classes_[1]->setCurrentIndex(classes.size() > 1 ? 1 : 0);
    }
    QStringList channels;
    while (found.data && channels.size() < found.data->description.shape[0]) {
        channels += QString("Channel %1").arg(channels.size());
    }
    replace_items(*channel_, channels);
    channel_->setVisible(channels.size() > 1);
    // Where stored types line up with the classes, the differences are those of the types.
    const bool telling = classes.size() > 1 && found.data->class_storage_bias().empty();
    caption_->parentWidget()->setVisible(telling);
    obstacle_->show_text(telling ? "" : "This needs two classes or more, stored in the same types.");
    if (!telling) {
        return;
    }
    in_background(
        [data = found.data, channel = std::max(channel_->currentIndex(), 0),
         against = classes_[0]->currentIndex(), group = classes_[1]->currentIndex()](const Job& /*job*/) {
            return separation(*data, channel, group, against);
        },
        [this, data = found.data](const std::vector<double>& gaps) { show_separation(*data, gaps); });
}

void DifferenceTab::show_separation(const DataSet& rows, const std::vector<double>& gaps) {
    constexpr std::size_t most_named = 3;
    gaps_ = gaps;
    names_ = map_names(rows);
    const auto size = [&](std::size_t map) { return std::isfinite(gaps[map]) ? std::abs(gaps[map]) : 0; };
    std::vector<std::size_t> order(gaps.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t map) { return std::pair(-size(map), map); });
    QStringList strongest;
    for (const std::size_t map : std::span(order).first(std::min(most_named, order.size()))) {
        strongest += QString("%1 (%2)").arg(qt(names_[map]), brief(gaps[map], size(map) < 10 ? 2 : 4));
    }
    const bool on_disks =
        rows.reduction != Reduction::Isotropic && transform_of(rows.steps).scatters_images();
    double reach = 1e-9;
    for (std::size_t map = 1; map < gaps.size(); ++map) {
        reach = std::max(reach, size(map));
    }
    const ColourScale scale{{-reach, reach}, ColourMap::Signed};
    for (DiskView* const disk : disks_) {
        disk->set_paths(on_disks ? transform_of(rows.steps).cascade : PathOrder{});
        disk->show_values(gaps, scale, static_cast<Index>(order.front()));
    }
    bar_->set_legend(on_disks ? Legend::of_scale(scale) : Legend{});
    const auto& score = study_.findings().score;
    const bool near_chance = score && score->balanced_accuracy <= score->balanced_chance() + score->spread;
    caption_->setText(
        QString("The mean of %1 less that of %2, in standard deviations within a class. The largest: %3.")
            .arg(classes_[0]->currentText(), classes_[1]->currentText(), strongest.join(", ")) +
        (near_chance ? " The score is near chance, so these may be luck." : ""));
}

}  // namespace scatterscope::ui
