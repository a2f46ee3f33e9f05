#pragma once

#include "ui/explorer/map_set.h"
#include "ui/viewer/heat_map.h"

namespace scatterscope::ui {

/// A covariance vector by scale and angle. C01 and C11 are their real parts, averaged over the first angle.
class CovarianceView : public FigureWidget {
public:
    CovarianceView();

    /// If channels are described together, they are those of the view's channel with `partner`, which may be
    /// itself.
    void show_entries(const MapSet& maps, Index partner);

protected:
    bool event(QEvent* event) override;

private:
    /// C11 stands beside the others, or under them in a journal's column.
    void place_last_part();

    std::array<HeatMap*, 4> parts_;
};

}  // namespace scatterscope::ui
