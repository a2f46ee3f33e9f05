
#include "ui/controls/common_widgets.h"
#include "ui/explorer/tabs.h"

namespace scatterscope::ui {

CoefficientTab::CoefficientTab(const Viewing& viewing)
    : OutcomeView(viewing, "Coefficients", InputKind::Image, Shows::ExcerptsToo),
      Tab(TabId::Coefficients, "&Coefficients", Subject::Excerpt,
          Pages | Channels | Steps | Colours | Sections | Timings | Inspection) {
    setLayout(column_of({pairing_, {sheet_, 1}, {covariance_, 1}}, QMargins()));
    pairing_->hide();
    covariance_->hide();
    setFocusProxy(sheet_);
    connect(sheet_, &SheetView::current_changed, this, [this] {
        if (shown_) {
            view.set(&ViewSettings::map, shown_->name(sheet_->current()));
        }
    });
    connect(partner_, &QComboBox::activated, this, &CoefficientTab::invalidate);
    connect(sheet_, &SheetView::hovered, this, &CoefficientTab::point_at);
}

std::vector<Index> CoefficientTab::selected_planes() const {
    const MapSet maps(preview.outcome(), view.settings());
    // While hidden, the sheet may be behind. Its selection holds if a refresh would keep it.
    if (!shown_ || shown_->count() != maps.count() || sheet_->current() != maps.current()) {
        return {maps.plane(maps.current())};
    }
    std::vector<Index> planes;
    std::ranges::transform(sheet_->selection(), std::back_inserter(planes),
                           [&](Index map) { return maps.plane(map); });
    return planes;
}

void CoefficientTab::refresh(const MapSet& maps) {
    sheet_->setVisible(!maps.is_covariance());
    covariance_->setVisible(maps.is_covariance());
    const bool crossed = transform_of(maps.outcome().result.request.steps).couples_channels;
    pairing_->setVisible(crossed);
    if (const int channels = static_cast<int>(maps.channel_count()); crossed) {
        const int chosen = partner_->count() == channels
                               ? partner_->currentIndex()
                               : static_cast<int>(maps.view().channel + 1) % channels;
        partner_->clear();
        for (int channel = 0; channel < channels; ++channel) {
            partner_->addItem(
                QString(channel == maps.view().channel ? "Channel %1, itself" : "Channel %1").arg(channel));
        }
        partner_->setCurrentIndex(chosen);
    }
    if (maps.is_covariance()) {
        covariance_->show_entries(maps, partner_->currentIndex());
        shown_.reset();
        return;
    }
    const auto appearance = [](ViewSettings settings) {
        settings.map = {};
        return settings;
    };
    if (!shown_ || &shown_->outcome() != &maps.outcome() ||
        appearance(shown_->view()) != appearance(maps.view())) {
        sheet_->set_sheet(maps.sheet());
    }
    shown_ = maps;
    sheet_->set_current(maps.current());
}

void CoefficientTab::point_at(Index map, const QPointF& place) {
    if (!shown_) {
        return;
    }
    const QPointF position =
        shown_->position_of({place.x() * static_cast<double>(shown_->values().columns()) - 0.5,
                             place.y() * static_cast<double>(shown_->values().rows()) - 0.5});
    const std::optional<QPoint> sample = map >= 0 ? shown_->sample_at(position) : std::nullopt;
    view.set_cursor(sample ? std::optional(position) : std::nullopt);
    emit view.readout(sample ? shown_->readout(map, *sample) : QString());
}

}  // namespace scatterscope::ui
