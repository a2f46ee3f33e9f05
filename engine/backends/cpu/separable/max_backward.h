#pragma once

#include <vector>

#include "engine/core/job.h"
#include "engine/steps/axis_taps.h"
#include "engine/steps/volume_geometry.h"

namespace scatterscope::cpu {

/// Sends each output's gradient to the input that won its window. A task owns a band of the input, clears it,
/// and adds to it in the order of the outputs, so there is no race and the bands do not affect the bits.
class MaxBackward {
public:
    MaxBackward(const VolumeGeometry<AxisTaps>& windows, int threads);

    void apply(const float* output_gradient, const Index* indices, float* input_gradient,
               const Job& job) const;

private:
    /// Pixels of one volume: the inputs that it owns, and the outputs whose windows can reach them.
    struct Band {
        Index first_input;
        Index end_input;
        Index first_output;
        Index end_output;
    };

    void route(const Band& band, const float* output_gradient, const Index* indices,
               float* input_gradient) const;

    Index volumes_;
    Index channels_;
    Index input_size_;  ///< Of one volume, in floats.
    Index output_size_;
    Index volumes_per_task_;
    std::vector<Band> bands_;
    Index outputs_per_turn_;  ///< In pixels. A band is cleared turn by turn, just ahead of the additions.

    /// For each turn, the end of the input pixels that it or an earlier one can reach.
    std::vector<Index> reached_;
    int threads_;
};

}  // namespace scatterscope::cpu
