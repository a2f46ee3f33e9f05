#pragma once

#include "ui/document/preview.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {

/// A row for each back end, with its time for the result on screen or the reason that it has none.
class QuickTimings : public ChartView {
public:
    explicit QuickTimings(Preview& preview);

private:
    void refresh();

    const Preview& preview_;
};

}  // namespace scatterscope::ui
