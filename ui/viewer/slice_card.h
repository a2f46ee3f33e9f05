#pragma once

#include "ui/controls/common_widgets.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/slice_view.h"

namespace scatterscope::ui {

/// Slices with their title, their colour bar, and the place and the value of their cursor. It is no figure by
/// itself, so that clicking in it leaves the figure around it the current one.
class SliceCard : public QWidget {
public:
    SliceCard(const QString& name, SliceCursor& cursor) : cursor_(cursor), view_(new SliceView(cursor)) {
        setObjectName(name);
        setFocusProxy(view_);
        // A long file name must not widen the column, nor a moving cursor change its height.
        for (PlainLabel* const label : {title_, readout_}) {
            label->setWordWrap(false);
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        }
        QSizePolicy wrapping = details_->sizePolicy();
        wrapping.setHorizontalPolicy(QSizePolicy::Ignored);
        details_->setSizePolicy(wrapping);
        setLayout(column_of({title_, details_, {view_, 1}, row_of({{readout_, 1}, bar_})},
                            QMargins(4, 2, 4, 4), 2));
        connect(&cursor, &SliceCursor::moved, this, &SliceCard::show_readout);
    }

    [[nodiscard]] SliceView& view() const { return *view_; }
    [[nodiscard]] const SlicedVolume& slices() const { return view_->slices(); }

    void show_slices(SlicedVolume slices) {
        title_->setText(slices.title);
        details_->show_text(slices.values ? slices.details : QString());
        bar_->set_legend(slices.values ? Legend::of_scale(slices.scale) : Legend());
        view_->show_slices(std::move(slices));
        show_readout();
    }

private:
    void show_readout() {
        readout_->setText(slices().values ? view_->readout(cursor_.voxel_in(slices())) : QString());
    }

    SliceCursor& cursor_;
    SliceView* view_;
    PlainLabel* title_ = named("title", new PlainLabel(PlainLabel::Tone::Strong));
    PlainLabel* details_ = named("details", new PlainLabel(PlainLabel::Tone::Quiet));
    PlainLabel* readout_ = named("readout", new PlainLabel);
    ColourBar* bar_ = new ColourBar;
};

}  // namespace scatterscope::ui
