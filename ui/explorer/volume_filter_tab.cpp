#include "ui/explorer/volume_filter_tab.h"

#include <numbers>

#include "engine/analysis/harmonic_portrait.h"
#include "engine/steps/volume/scatter3d_step.h"
#include "ui/explorer/harmonic_grid.h"
#include "ui/explorer/volume_slices.h"

namespace scatterscope::ui {
namespace {

SlicedVolume portrait_slices(const QString& title, HarmonicPortrait portrait, const QString& details) {
    SlicedVolume slices = SlicedVolume::of(title, std::make_shared<const Tensor>(std::move(portrait.values)),
                                           0, portrait.signature);
    const double reach = std::max(-slices.range.low, slices.range.high);
    slices.scale = {{-reach, reach}, ColourMap::Signed};
    slices.counts_voxels = false;
    slices.details = details.arg(plain_number(-slices.axes[0].placement.first));
    return slices;
}

/// Many harmonics are zero on a slice through their centre, so the slices start at the highest value.
Voxel peak_of(const SlicedVolume& slices) {
    const std::span<const float> voxels = slices.voxels();
    const Index at = std::ranges::max_element(voxels) - voxels.begin();
    const Index side = slices.axes[0].length;
    return {at / side / side, at / side % side, at % side};
}

Chart gain_chart(const HarmonicLayout& layout, Index scale, Index degree) {
    constexpr int steps = 200;
    Chart chart{.title = QString("Degree ℓ%1, over all m").arg(degree),
                .kind = Chart::Kind::Curves,
                .keys = {"Frequency (rad a voxel)", true},
                .values = {"Gain"}};
    const double lowest = std::min(0.1 / layout.filter(layout.scales - 1, degree, 0).width, 0.1);
    for (Index j = 0; j < layout.scales; ++j) {
        const HarmonicFilter zonal = layout.filter(j, degree, 0);
        Chart::Series& series = chart.series.emplace_back(
            Chart::Series{.name = QString("j%1").arg(j), .style = Chart::Style::Trace, .marked = j == scale});
        for (int step = 0; step <= steps; ++step) {
            const double frequency = lowest * std::pow(std::numbers::pi / lowest, fraction_done(step, steps));
            const double gain = radial_gain(zonal, frequency);
            series.points.push_back(
                {frequency, gain,
                 QString("%1: %2 at %3 rad a voxel").arg(series.name, brief(gain), brief(frequency))});
        }
    }
    return chart;
}

}  // namespace

VolumeFilterTab::VolumeFilterTab(View& view, const Document& document, Camera& camera)
    : Tab(TabId::Filters, "&Filters", Subject::Filters),
      view_(view),
      document_(document),
      cursors_{new SliceCursor(camera, this), new SliceCursor(camera, this)},
      cards_{new SliceCard("in_space", *cursors_[0]), new SliceCard("in_frequency", *cursors_[1])} {
    setObjectName("Volume filters");
    m_->setPrefix("m = ");
    m_->setAccessibleName(m_->toolTip());
    gains_->setFocusPolicy(Qt::NoFocus);
    auto* const figure = new FigureWidget;
    figure->setLayout(row_of({{column_of({{cards_[0], 1}, {cards_[1], 1}}, QMargins(), 4), 9}, {gains_, 4}},
                             QMargins(), 10));
    figure->add_part("In space", {cards_[0]});
    figure->add_part("In frequency", {cards_[1]});
    figure->add_part("Gains", {gains_});
    auto* const hint = new PlainLabel(
        PlainLabel::Tone::Quiet, "A modulus adds the squared responses of every m, so it has no direction.");
    setLayout(column_of({{figure, 1}, row_of({picker_, m_, {hint, 1}}, QMargins(4, 0, 0, 0), 12)},
                        QMargins(0, 0, 4, 2), 2));
    setFocusProxy(cards_[0]);
    for (const SliceCursor* const cursor : cursors_) {
        connect(cursor, &SliceCursor::pointed, &view, &View::readout);
    }
    connect(&view, &View::changed, this, &VolumeFilterTab::refresh);
    connect(m_, &QSpinBox::valueChanged, this, &VolumeFilterTab::refresh);
    connect(&document, &Document::edited, this, &VolumeFilterTab::refresh);
    connect(&document, &Document::image_changed, this, &VolumeFilterTab::refresh);
}

void VolumeFilterTab::refresh() {
    if (!isVisible()) {
        return;
    }
    std::vector<Step> steps;
    QString obstacle = "Tick Scattering to see its filters.";
    try {
        steps = document_.request(document_.input()).steps;
    } catch (const Refusal&) {
        obstacle = "The filters show once the settings can be used.";
    }
    const std::vector<Path> paths = harmonic_paths(steps);
    picker_->offer(paths);
    std::ranges::for_each(std::array<QWidget*, 3>{m_, cards_[1], gains_},
                          [&](QWidget* part) { part->setVisible(!paths.empty()); });
    if (paths.empty()) {
        cards_[0]->show_slices({.details = obstacle});
        return;
    }
    const Index position = position_of(StepRole::Transform, steps);
    const HarmonicLayout layout(steps[position].settings);
    const Wavelet wavelet = paths[view_.settings().harmonic.among(paths)].wavelets.front();
    const QSignalBlocker quiet(m_);
    m_->setRange(static_cast<int>(-wavelet.l), static_cast<int>(wavelet.l));
    const HarmonicFilter filter = layout.filter(wavelet.j, wavelet.l, m_->value());
    const QString name = QString("Wavelet j%1 ℓ%2 m%3").arg(wavelet.j).arg(wavelet.l).arg(filter.m);
    const std::array portraits{
        portrait_slices(name + " in space", HarmonicPortrait::in_space(filter),
                        "Of " + width_in_words(filter.width, trace(steps, document_.input())[position]) +
                            ". Each axis spans ±%1 voxels."),
        portrait_slices(name + " in frequency", HarmonicPortrait::in_frequency(filter),
                        "Each axis spans ±%1 rad a voxel.")};
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->show_slices(portraits[index]);
        cursors_[index]->move_to(portraits[index], peak_of(portraits[index]), true);
    }
    gains_->show_chart(gain_chart(layout, wavelet.j, wavelet.l));
}

}  // namespace scatterscope::ui
