#include "ui/explorer/volume_tab.h"

#include "ui/explorer/harmonic_grid.h"
#include "ui/explorer/volume_slices.h"

namespace scatterscope::ui {
namespace {

constexpr auto slices_hint = "Click in a slice to move the others, or turn the wheel.";

bool make_same_slices(const MapSet& one, const MapSet& other) {
    return &one.outcome() == &other.outcome() && one.plane(0) == other.plane(0) &&
           (!one.has_paths() || one.path(one.current())->wavelets == other.path(other.current())->wavelets);
}

/// Degree 0 keeps the volume's mean, and would leave the others all dark on a linear scale.
ColourScale scale_of_cells(const std::vector<double>& values, ColourMap colours) {
    std::vector<double> finite;
    std::ranges::copy_if(values, std::back_inserter(finite),
                         [](double value) { return std::isfinite(value); });
    if (finite.empty()) {
        return {};
    }
    const auto [low, high] = std::ranges::minmax(finite);
    return {{low, high}, colours, low > 0 ? Stretch::Log : Stretch::Linear};
}

}  // namespace

VolumeTab::VolumeTab(const Viewing& viewing, const ImageLibrary& library, ContrastPane& contrast,
                     Camera& camera)
    : OutcomeView(viewing, "Volume", InputKind::Volume, Shows::ExcerptsToo),
      Tab(TabId::Coefficients, "&Volume", Subject::Excerpt, Pages | Channels | Steps | Colours | Timings),
      library_(library),
      contrast_(contrast),
      cursor_(new SliceCursor(camera, this)),
      input_(new SliceCard("input_slices", *cursor_)),
      made_(new SliceCard("made_slices", *cursor_)),
      hint_(new PlainLabel(PlainLabel::Tone::Quiet, slices_hint)) {
    auto* const figure = named("volume_figure", new FigureWidget);
    auto* const grids = widget_of(column_of({{orders_[0], 5}, {orders_[1], 6}}, QMargins(0, 2, 0, 4), 8));
    figure->setLayout(
        row_of({{column_of({{input_, 1}, {made_, 1}}, QMargins(), 4), 9}, {grids, 4}}, QMargins(), 10));
    figure->add_part("Input", {input_});
    figure->add_part("Result", {made_});
    figure->add_part("Coefficients", {grids});
    figure->numbers = [this] {
        Table table{{"path", "value"}};
        for (std::size_t number = 0; number < paths_.size(); ++number) {
            table.rows.push_back({paths_[number].name(), coefficients_[number]});
        }
        return table;
    };
    setLayout(column_of({{figure, 1}, row_of({picker_, {hint_, 1}}, QMargins(4, 0, 0, 0), 12)},
                        QMargins(0, 0, 4, 2), 2));
    setFocusProxy(input_);
    picker_->hide();
    grids->hide();

    connect(&library, &ImageLibrary::current_changed, this, [this](bool newly_opened) {
        // Volumes of one grid keep the place, so that they can be compared there.
        const std::shared_ptr<const Tensor>& before = input_->slices().values;
        if (newly_opened && (!before || before->shape() != library_.current()->values.shape())) {
            cursor_->reset();
        }
        runner.stop();
        shown_.reset();
        show_input();
        show_made({.details = "There is no result for this volume yet."});
        orders_[0]->parentWidget()->hide();
        picker_->offer(paths_ = {});
    });
    connect(&view, &View::changed, this, &VolumeTab::show_input);
    connect(cursor_, &SliceCursor::pointed, &view, &View::readout);
    for (HeatMap* const grid : orders_) {
        grid->setFocusPolicy(Qt::NoFocus);  // The whole tab stays the current figure.
        grid->setCursor(Qt::PointingHandCursor);
        connect(grid, &HeatMap::clicked, this, [this](qsizetype path) {
            view.set(&ViewSettings::harmonic, HarmonicChoice::of(paths_[path]));
        });
    }
}

void VolumeTab::refresh(const MapSet& maps) {
    if (maps.outcome().image != library_.current()) {
        return;
    }
    show_coefficients(maps);
    runner.stop();
    made_->setVisible(!maps.outcome().result.request.steps.empty());
    if (shown_ && make_same_slices(*shown_, maps)) {
        shown_ = maps;
        show_made(made_->slices());
        return;
    }
    in_background([maps](const Job& job) { return made_slices(maps, job); },
                  [this, maps](SlicedVolume slices) {
                      shown_ = maps;
                      show_made(std::move(slices));
                  });
}

void VolumeTab::show_input() {
    if (const std::shared_ptr<const LoadedImage>& current = library_.current()) {
        input_->show_slices(current->kind() == InputKind::Volume ? input_slices(current, view.settings())
                                                                 : SlicedVolume());
    }
}

void VolumeTab::show_made(SlicedVolume slices) {
    if (shown_) {
        slices.scale = shown_->scale(slices.distribution());
    }
    made_->show_slices(std::move(slices));
    if (input_->slices().values) {
        contrast_.show_volumes(input_->slices(), made_->slices());
    }
}

void VolumeTab::show_coefficients(const MapSet& maps) {
    paths_ = maps.outcome().result.signature.paths;
    picker_->offer(paths_);
    orders_[0]->parentWidget()->setVisible(maps.has_paths());
    hint_->setText(slices_hint + QString(maps.has_paths() ? " Click a coefficient to see its modulus." : ""));
    const std::span<const float> stored = maps.channel_values().first(paths_.size());
    coefficients_.assign(stored.begin(), stored.end());
    for (Index order = 1; maps.has_paths() && order <= std::ssize(orders_); ++order) {
        const double power = maps.path(maps.current())->power;
        Grid grid = harmonic_grid(paths_, coefficients_, [&](const Path& path) {
            return path.order() == order && path.power == power;
        });
        grid.title = QString("Order %1, power %2").arg(order).arg(brief(power, 6)) +
                     (maps.change_of_units().isEmpty() ? "" : ", after " + maps.change_of_units());
        grid.scale = scale_of_cells(grid.values, maps.view().colours);
        grid.spells_values = grid.spells_all_or_none = true;
        grid.selected = maps.current();
        orders_[order - 1]->setVisible(!grid.values.empty());
        orders_[order - 1]->show_grid(std::move(grid));
    }
}

}  // namespace scatterscope::ui
