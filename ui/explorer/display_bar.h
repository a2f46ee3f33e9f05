#pragma once

#include <QFlags>

#include "engine/render/sheet.h"
#include "ui/document/document.h"
#include "ui/explorer/outcome_view.h"

class QComboBox;
class QSpinBox;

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
    QSpinBox* batch_index_;
    QComboBox* channel_;
    QComboBox* step_;
    QComboBox* section_;
    QComboBox* colours_;
    QWidget* contrast_;
    QWidget* timings_;
    PathOrder listed_;
    std::vector<SheetSection> sections_;
};

}  // namespace scatterscope::ui
