#pragma once

#include "engine/backends/cuda/device_step.h"

namespace scatterscope::cuda {

/// Chunks alternate between slots of buffers, so that one is copied while the other is computed.
constexpr Index most_slots = 2;

/// A batch as units that are contiguous in memory and independent: planes with channels first, and images
/// with channels last. A chunk is some number of them. A network's loss spans its batch, which is one unit.
class Batch {
public:
    explicit Batch(PipelineProblem problem);

    [[nodiscard]] const PipelineProblem& problem() const { return problem_; }
    [[nodiscard]] Index units() const { return units_; }

    /// The floats of one unit as it enters step `position`, or as it leaves the last.
    [[nodiscard]] Index unit_floats(std::size_t position) const { return unit_floats_[position]; }

    [[nodiscard]] StepProblem chunk_problem(std::size_t position, Index chunk_units) const;

    /// The device memory that a chunk needs for each of its units.
    [[nodiscard]] double unit_bytes() const;

    /// As large as fits, but small enough for copies to overlap with computing, and evenly divided.
    [[nodiscard]] Index chunk_units(Index free_bytes) const;

private:
    PipelineProblem problem_;
    Index units_;
    std::vector<Index> unit_floats_;
};

}  // namespace scatterscope::cuda
