#include "engine/backends/cuda/chunking.h"

#include <algorithm>

namespace scatterscope::cuda {

Batch::Batch(PipelineProblem problem) : problem_(std::move(problem)) {
    const StepProblem& first = problem_.steps.front();
    units_ = problem_.steps.back().definition->trains
                 ? 1
                 : first.input[0] * (first.layout == Layout::ChannelsFirst ? first.input[1] : 1);
    for (const StepProblem& step : problem_.steps) {
        unit_floats_.push_back(element_count(step.input) / units_);
    }
    unit_floats_.push_back(element_count(problem_.output) / units_);
}

StepProblem Batch::chunk_problem(std::size_t position, Index chunk_units) const {
    StepProblem chunk = problem_.steps[position];
    if (units_ == 1) {
        return chunk;
    }
    chunk.input[0] = chunk_units;
    if (chunk.layout == Layout::ChannelsFirst) {
        chunk.input[1] = 1;
    }
    return chunk;
}

double Batch::unit_bytes() const {
    double bytes =
        static_cast<double>(most_slots * (unit_floats_.front() + unit_floats_.back())) * sizeof(float);
    for (std::size_t position = 0; position < problem_.steps.size(); ++position) {
        const StepProblem step = chunk_problem(position, 1);
        bytes += device_implementation(*step.definition).scratch_bytes(step);
        bytes += position > 0 ? static_cast<double>(unit_floats_[position]) * sizeof(float) : 0;
        bytes +=
            step.indices ? static_cast<double>(most_slots * unit_floats_[position + 1]) * sizeof(Index) : 0;
    }
    return bytes;
}

Index Batch::chunk_units(Index free_bytes) const {
    constexpr double usable_share = 0.8;  // The rest is for tables and cuFFT's own needs.
    constexpr double ample_bytes = 2e9;   // More keeps the device no busier.
    constexpr double copy_bytes = 64e6;   // A copy this long costs little to start, and pins little memory.
    const double usable = usable_share * static_cast<double>(free_bytes);
    const double copied = static_cast<double>(unit_floats_.front() + unit_floats_.back()) * sizeof(float);
    // A gradient needs each max pool's indices, which stay on the device only if the batch is one chunk.
    const bool keeps_indices = std::ranges::any_of(
        problem_.steps, [](const StepProblem& step) { return step.backward && step.indices; });
    const double wanted = keeps_indices
                              ? usable / unit_bytes()
                              : std::min(std::min(usable, ample_bytes) / unit_bytes(), copy_bytes / copied);
    const auto most = static_cast<Index>(std::clamp(wanted, 1.0, static_cast<double>(units_)));
    // A last chunk that overlaps the one before it repeats work, so a size that divides the batch is best.
    for (Index size = most; 2 * size > most; --size) {
        if (units_ % size == 0) {
            return size;
        }
    }
    return ceil_div(units_, ceil_div(units_, most));
}

}  // namespace scatterscope::cuda
