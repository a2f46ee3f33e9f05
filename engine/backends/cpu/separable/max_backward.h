#pragma once

#include <vector>

#include "engine/backends/cpu/separable/max_locator.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Sends each output's gradient to the input that wins its window, which it finds again a chunk of a row at a
/// time. A task owns a band of the input, clears it, and adds to it in the order of the outputs, so there is
/// no race and the bands do not affect the bits. The tables must outlive it.
class MaxBackward {
public:
    explicit MaxBackward(const WindowTables& tables);

    [[nodiscard]] Index workspace_bytes(Index batch, int threads) const;

    void apply(const Plan::Backward& arrays, const Context& context) const;

private:
    /// Pixels of one volume: the inputs that it owns, and the outputs whose windows can reach them.
    struct Band {
        Index first_input;
        Index end_input;
        Index first_output;
        Index end_output;
    };

    struct Worker {
        SourceRow* rows;
        Real* maxima;
        Index* indices;
    };

    [[nodiscard]] std::vector<Worker> lay_out(Index batch, int threads, Workspace& memory) const;
    [[nodiscard]] Index task_count(Index batch) const;

    void route(const Plan::Backward& arrays, const RowTasks& tasks, Index volume, const Band& band,
               const Worker& worker) const;

    const WindowTables& tables_;
    MaxLocator locator_;
    Index volumes_per_task_;
    Index longest_chunk_;
    std::vector<Band> bands_;
    Index outputs_per_turn_;  ///< In pixels. A band is cleared turn by turn, just ahead of the additions.

    /// For each turn, the end of the input pixels that it or an earlier one can reach.
    std::vector<Index> reached_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
