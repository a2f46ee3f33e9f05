#pragma once

#include "ui/controls/common_widgets.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

/// Edits the view's choice among the paths of a volume.
class HarmonicPicker : public QWidget {
public:
    /// What it offers beside the scale and the degree.
    enum Extra : std::uint8_t { Nothing = 0, Powers = 1, SecondScales = 2 };

    HarmonicPicker(View& view, int extras);

    /// It hides while there are none.
    void offer(std::vector<Path> paths);

private:
    void show_choice();

    View& view_;
    int extras_;
    std::vector<Path> paths_;
    QComboBox* scale_ = make_choice("first_scale", "The scale j. Each is twice as wide as the one before");
    QComboBox* second_ =
        make_choice("second_scale", "The wider wavelets that filter the modulus again, for order 2");
    QComboBox* degree_ = make_choice("degree",
                                     "The degree ℓ: 0 blurs, 1 finds surfaces, 2 finds sheets, rods and "
                                     "beads, and higher ones finer shapes");
    QComboBox* power_ = make_choice(
        "power",
        "The power of the modulus that is averaged. A low one counts faint structure, and a high one peaks");
};

}  // namespace scatterscope::ui
