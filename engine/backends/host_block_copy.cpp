#include <algorithm>
#include <vector>

#include "engine/backends/tiled_plan.h"
#include "engine/core/parallel.h"

namespace scatterscope {
namespace {

double weight_at(const Ramp& ramp, Index index) {
    return std::min(ramp.first + ramp.slope * static_cast<double>(index), 1.0);
}

template <class T>
void copy_block(const BlockCopy& block, const Context& context) {
    std::vector<T> weights(block.across.slope != 0 ? block.counts.column : 0);
    for (Index column = 0; column < std::ssize(weights); ++column) {
        weights[column] = static_cast<T>(weight_at(block.across, column));
    }
    const double even_gain = block.gain * (weights.empty() ? weight_at(block.across, 0) : 1);
    const bool adds = block.write == Write::Add;
    const auto copy_row = [&](const T* source, Index from_step, T* target, Index to_step, T row_gain) {
        for (Index column = 0; column < block.counts.column; ++column) {
            const T gain = weights.empty() ? row_gain : row_gain * weights[column];
            const T value = source != nullptr ? gain * source[column * from_step] : gain;
            target[column * to_step] = adds ? target[column * to_step] + value : value;
        }
    };
    const BlockAxes& from = block.source_strides;
    const BlockAxes& to = block.target_strides;
    constexpr Index values_in_a_task = power_of_two(16);
    const Index lines = block.counts.plane * block.counts.row;
    const Index each = ceil_div(values_in_a_task, std::max<Index>(block.counts.column, 1));
    parallel_for(
        ceil_div(lines, each), context.threads, context.job.quiet(), [&](Index task, int /*worker*/) {
            for (Index line = task * each; line < std::min((task + 1) * each, lines); ++line) {
                const Index plane = line / block.counts.row;
                const Index row = line % block.counts.row;
                const T* const source = block.source != nullptr ? static_cast<const T*>(block.source) +
                                                                      plane * from.plane + row * from.row
                                                                : nullptr;
                T* const target = static_cast<T*>(block.target) + plane * to.plane + row * to.row;
                const auto gain = static_cast<T>(even_gain * weight_at(block.down, row));
                if (from.column == 1 && to.column == 1) {
                    copy_row(source, 1, target, 1, gain);  // With constant steps, the loop is vectorised.
                } else {
                    copy_row(source, from.column, target, to.column, gain);
                }
            }
            end_phase(Phase::Pad);
        });
}

}  // namespace

BlockCopier block_copier_on_host(const PlanKey& key) {
    return with_type(key.dtype, []<class T>(T) { return &copy_block<T>; });
}

}  // namespace scatterscope
