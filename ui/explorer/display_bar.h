#pragma once

#include <QFlags>
#include <QSpinBox>

#include "engine/render/sheet.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/document.h"
#include "ui/explorer/outcome_view.h"

namespace scatterscope::ui {

/// Which page, channel and step a tab shows, and in which colours.
class DisplayBar : public OutcomeView {
public:
    DisplayBar(const Viewing& viewing, Document& document);

    /// Those that act on the tab in front. Each shows only where there is something to choose.
    void offer(Tab::Controls controls);

private:
    void refresh(const MapSet& maps) override;
    void list_steps();
    void list_sections(const MapSet& maps);
    void show_controls();

    Document& document_;
    Tab::Controls offered_;
    QSpinBox* batch_index_ = named("batch_index", new QSpinBox);
    QComboBox* channel_ = make_choice("channel", "The channel to show");
    QComboBox* step_ = make_choice("step", "Stop after a step, to see the picture there");
    QComboBox* section_ = make_choice("section", "Go to a part of the sheet");
    QComboBox* colours_ =
        make_choice("colours", "The colour map", {colour_map_names.begin(), colour_map_names.end()});
    QWidget* contrast_;
    QWidget* timings_;
    PathOrder listed_;
    std::vector<SheetSection> sections_;
};

}  // namespace scatterscope::ui
