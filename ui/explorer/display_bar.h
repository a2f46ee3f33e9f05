#pragma once

#include <QFlags>

#include "engine/render/sheet.h"
#include "ui/explorer/page.h"

class QComboBox;
class QSpinBox;

namespace scatterscope::ui {

/// Which page, channel and step a tab shows, and in which colours.
class DisplayBar : public Page {
public:
    enum Control : std::uint8_t {
        Pages = 1,
        Channels = 2,
        Steps = 4,
        Colours = 8,
        Sections = 16,
        Timings = 32
    };
    using Controls = QFlags<Control>;

    explicit DisplayBar(Workbench& workbench);

    /// Those that act on the tab in front. Each shows only where there is something to choose.
    void offer(Controls controls);

private:
    void refresh(const MapSet& maps) override;
    void list_steps();
    void list_sections(const MapSet& maps);
    void show_controls();

    Controls offered_;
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

Q_DECLARE_OPERATORS_FOR_FLAGS(DisplayBar::Controls)

}  // namespace scatterscope::ui
