#pragma once

#include "engine/backends/cuda/driver.h"
#include "engine/steps/axis_taps.h"

namespace scatterscope::cuda {

/// Short windows along the two axes of planes [row][column][channel], as tables for `WindowCall`.
class WindowStage {
public:
    struct Axes {
        const AxisTaps& down;
        const AxisTaps& across;
        Index channels;
    };

    struct Arrays {
        const float* input;
        float* output;  ///< It may be null if there are indices.
        Index* indices = nullptr;
        const Index* earlier = nullptr;  ///< As in `LocateCall`.
    };

    /// Whether the windows fit a thread's shared memory, and the planes and tables 32-bit offsets.
    static bool suits(const Axes& axes, bool maximum);

    /// An index is a row times `row_pixels`, plus its pixel in that row.
    WindowStage(Session& session, const Axes& axes, bool maximum, Index row_pixels);

    [[nodiscard]] Index output_size() const { return Index{call_.output_rows} * call_.output_width; }

    void launch(Session& session, Index planes, const Arrays& arrays, Stream stream) const;

private:
    /// For a number of planes, without its arrays.
    [[nodiscard]] WindowCall fitted_to(Index planes) const;

    WindowCall call_{};
    std::vector<Bands> bands_;  ///< The lowest first.
    const int* column_pixels_ = nullptr;
    Index row_pixels_;

    /// Planes of one row, as in 1-D, are stacked into planes of one band.
    bool stacks_;
};

}  // namespace scatterscope::cuda
