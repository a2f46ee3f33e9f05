#include <QComboBox>
#include <QGridLayout>
#include <numeric>

#include "ui/document/text.h"
#include "ui/explorer/harmonic_grid.h"
#include "ui/study/study_tab.h"

namespace scatterscope::ui {
namespace {

/// As in "1 kHz modulated at 22 Hz".
QString path_in_words(const Path& path, bool in_hertz) {
    QStringList words;
    for (const Wavelet& wavelet : path.wavelets) {
        words += frequency_in_words(wavelet.frequency, in_hertz);
    }
    return words.empty() ? "the mean" : words.join(" modulated at ");
}

/// Those of the first channel, without it.
std::vector<std::string> map_names(const DataSet& data) {
    std::vector<std::string> names;
    for_each_column(data.steps, data.reduction == Reduction::Isotropic ? data.reduction : Reduction::Mean,
                    {1, data.description.shape[1], 1, 1}, [&](const std::string& name) {
                        names.push_back(name.size() > 3 ? name.substr(3) : "mean");
                    });
    return names;
}

/// A column for each band, and a row for order 1 and then for each modulation.
Grid band_grid(const std::vector<Path>& paths, bool in_hertz, const std::vector<double>& gaps) {
    Grid grid{.row_label = frequency_label("Modulation", in_hertz),
              .column_label = frequency_label("Frequency", in_hertz),
              .rows = {"order 1"}};
    std::set<double, std::greater<>> modulations;
    for (const Path& path : paths) {
        if (path.order() == 1) {
            grid.columns.prepend(plain_number(path.wavelets[0].frequency));
        } else if (path.order() == 2) {
            modulations.insert(path.wavelets[1].frequency);
        }
    }
    std::ranges::transform(modulations, std::back_inserter(grid.rows), plain_number);
    grid.values.assign(grid.rows.size() * grid.columns.size(), NAN);
    grid.cells.resize(grid.values.size());
    for (qsizetype number = 1; number < std::ssize(paths); ++number) {
        const std::vector<Wavelet>& wavelets = paths[number].wavelets;
        const Index row = wavelets.size() == 1 ? 0
                                               : 1 + std::distance(modulations.begin(),
                                                                   modulations.find(wavelets[1].frequency));
        const Index cell = (row + 1) * grid.columns.size() - 1 - wavelets[0].n;
        grid.values[cell] = gaps[number];
        grid.cells[cell] = {{},
                            QString("%1: %2 standard deviations")
                                .arg(path_in_words(paths[number], in_hertz), brief(gaps[number])),
                            number};
    }
    return grid;
}

}  // namespace

DifferenceTab::DifferenceTab(const Viewing& viewing, const Study& study)
    : OutcomeView(viewing, "Differences", {}, Shows::OtherState), study_(study) {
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
    auto* const grid = new QGridLayout(for_images_);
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
    figure->setLayout(column_of({{for_images_, 1}, {bands_, 1}, caption_}, QMargins()));
    bands_->hide();
    connect(bands_, &HeatMap::clicked, this, [this](qsizetype path) {
        if (path > 0) {
            const Path& chosen = paths_[path];
            chosen.power > 0 ? view.set(&ViewSettings::harmonic, HarmonicChoice::of(chosen))
                             : view.set(&ViewSettings::band, chosen.wavelets.front().frequency);
            view.set_tab(TabId::Coefficients);
        }
    });
    return figure;
}

void DifferenceTab::refresh_state() {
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

void DifferenceTab::show_disks(const DataSet& rows, Index strongest, const ColourScale& scale) {
    const bool on_disks =
        rows.reduction != Reduction::Isotropic && transform_of(rows.steps).scatters_images();
    for (DiskView* const disk : disks_) {
        disk->set_paths(on_disks ? transform_of(rows.steps).cascade : PathOrder{});
        disk->show_values(gaps_, scale, strongest);
    }
    bar_->set_legend(on_disks ? Legend::of_scale(scale) : Legend{});
}

void DifferenceTab::show_separation(const DataSet& rows, const std::vector<double>& gaps) {
    constexpr std::size_t most_named = 3;
    gaps_ = gaps;
    names_ = map_names(rows);
    const auto size = [&](std::size_t map) { return std::isfinite(gaps[map]) ? std::abs(gaps[map]) : 0; };
    std::vector<std::size_t> order(gaps.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t map) { return std::pair(-size(map), map); });
    const bool of_signals = transform_of(rows.steps).scatters_signals;
    const bool on_grid = of_signals || transform_of(rows.steps).scatters_volumes;
    bool in_hertz = false;
    if (of_signals) {
        std::tie(paths_, in_hertz) = signal_paths_of(rows);
    } else if (on_grid) {
        paths_ = harmonic_paths(rows.steps);
    }
    QStringList strongest;
    for (const std::size_t map : std::span(order).first(std::min(most_named, order.size()))) {
        strongest +=
            QString("%1 (%2)").arg(of_signals ? path_in_words(paths_[map], in_hertz) : qt(names_[map]),
                                   brief(gaps[map], size(map) < 10 ? 2 : 4));
    }

    double reach = 1e-9;
    for (std::size_t map = 1; map < gaps.size(); ++map) {
        reach = std::max(reach, size(map));
    }
    const ColourScale scale{{-reach, reach}, ColourMap::Signed};
    for_images_->setVisible(!on_grid);
    bands_->setVisible(on_grid);
    if (on_grid) {
        Grid grid = of_signals
                        ? band_grid(paths_, in_hertz, gaps)
                        : harmonic_grid(paths_, gaps, [](const Path& path) { return path.order() > 0; });
        grid.scale = scale;
        bands_->show_grid(std::move(grid));
    } else {
        show_disks(rows, static_cast<Index>(order.front()), scale);
    }
    const auto& score = study_.findings().score;
    const bool near_chance = score && score->balanced_accuracy <= score->balanced_chance() + score->spread;
    caption_->setText(
        QString("The mean of %1 less that of %2, in standard deviations within a class. The largest: %3.")
            .arg(classes_[0]->currentText(), classes_[1]->currentText(), strongest.join(", ")) +
        (near_chance ? " The score is near chance, so these may be luck." : ""));
}

}  // namespace scatterscope::ui
