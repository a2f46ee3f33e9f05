#pragma once

#include "ui/explorer/map_set.h"
#include "ui/viewer/heat_map.h"

namespace scatterscope::ui {

/// A covariance vector by scale and angle. C01 and C11 are their real parts, averaged over the first angle.
class CovarianceView : public FigureWidget {
public:
    CovarianceView();

    void show_entries(const MapSet& maps);

private:
    std::array<HeatMap*, 4> parts_;
};

}  // namespace scatterscope::ui
