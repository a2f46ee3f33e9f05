#include "engine/analysis/filter_responses.h"
#include "engine/render/colour_map.h"
#include "ui/controls/images.h"
#include "ui/document/text.h"
#include "ui/explorer/filter_exhibits.h"
#include "ui/explorer/tabs.h"

namespace scatterscope::ui {
namespace {

Exhibit sum_exhibit(const LittlewoodPaley& bounds, const FilterBank& bank) {
    const ColourScale scale{{0, 2}, ColourMap::Signed};
    Legend legend = Legend::of_values("0: a hole", "2: an overlap", scale.map);
    legend.middle = "1";
    return {"Littlewood-Paley sum", Scene::of(to_image(map_picture(bounds.sum, 0, scale))), legend,
            QString("The share of a frequency's energy that is kept: at most %1, and at least %2 up to %3π. "
                    "Axes span ±π rad/px.")
                .arg(bounds.upper, 0, 'f', 4)
                .arg(bounds.lower, 0, 'f', 4)
                .arg(brief(bank.xi))};
}

}  // namespace

FilterTab::FilterTab(const Viewing& viewing, Document& document)
    : OutcomeView(viewing, "Filters", InputKind::Image),
      Tab(TabId::Filters, "&Filters", Subject::Filters),
      document_(document),
      shape_(new ShapeSliders(document_)) {
    auto* const column = column_of({{sum_, 3}, shape_, warning_, {filter_, 2}}, std::nullopt, 2);
    warning_->setContentsMargins(4, 0, 4, 0);
    setLayout(row_of({{sheet_, 3}, {column, 2}}, QMargins(0, 0, 4, 4)));
    setFocusProxy(sheet_);
    connect(sheet_, &SheetView::current_changed, this, &FilterTab::show_filter);
    connect(&document_, &Document::edited, this, &FilterTab::invalidate);
    connect(&view, &View::filter_wanted, this, [this](Index scale) {
        wanted_scale_ = scale;
        summed_ = {};
        invalidate();
    });
}

void FilterTab::refresh(const MapSet& maps) {
    FilterBank bank = maps.outcome().paths().bank;
    try {
        bank = transform_of(document_.request(maps.outcome().image->signature).steps).cascade.bank;
    } catch (const Refusal&) {
        bank = bank_.scales > 0 ? bank_ : bank;  // The panel explains it, and the last filters stay.
    }
    if (std::exchange(bank_, bank) == bank && bank.scales > 0 && bank == summed_) {
        return;
    }
    const bool scatters = bank_.scales > 0;
    sheet_->set_sheet(scatters ? filter_sheet(bank_) : Sheet{"Tick Scattering to see its filters."});
    filter_->setVisible(scatters);
    sum_->setVisible(scatters);
    shape_->setVisible(scatters);
    if (!scatters) {
        warning_->hide();
        runner.stop();
        return;
    }
    if (const std::optional<Index> scale = std::exchange(wanted_scale_, {})) {
        sheet_->set_current(*scale >= 0 ? *scale * bank.orientations : bank.wavelet_count());
    }
    shape_->show_bank(bank);
    show_filter();
    in_background([bank](const Job& job) { return LittlewoodPaley(bank, job); },
                  [this, bank](const LittlewoodPaley& bounds) {
                      summed_ = bank;
                      sum_->show_exhibit(sum_exhibit(bounds, bank));
                      warning_->show_text(bounds.amplifies()
                                              ? "The sum is well above 1, so the transform amplifies some "
                                                "frequencies. Raise L or σ, or lower the slant."
                                              : "");
                  });
}

void FilterTab::show_filter() {
    filter_->show_exhibit(filter_exhibit(bank_, sheet_->current()));
}

}  // namespace scatterscope::ui
