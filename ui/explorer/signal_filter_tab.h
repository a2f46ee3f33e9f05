#pragma once

#include "engine/steps/signal/signal_filters.h"
#include "ui/document/document.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {

/// Each order's filters against frequency, and one of them against time. It follows the settings, and does
/// not wait for their result.
class SignalFilterTab : public OutcomeView, public Tab {
public:
    SignalFilterTab(const Viewing& viewing, const Document& document);

    [[nodiscard]] QString manual_page() const override { return "window.md#recordings"; }

private:
    void refresh(const MapSet& maps) override;
    void show_filter(const std::vector<SignalFilter>& bank, Index number);

    const Document& document_;
    std::array<ChartView*, 2> responses_{new ChartView("first_bank"), new ChartView("second_bank")};
    ChartView* filter_ = new ChartView("wavelet");
    std::array<std::vector<SignalFilter>, 2> banks_;  ///< Each ends with the low-pass.
    Axis time_{Axis::Role::Space, 1};                 ///< Of what is scattered.
};

}  // namespace scatterscope::ui
