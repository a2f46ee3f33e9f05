#include "engine/backends/cpu/separable/max_backward.h"

#include <algorithm>
#include <utility>

#include "engine/core/parallel.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

constexpr Index band_reals = power_of_two(16);
constexpr Index turn_reals = power_of_two(11);

/// For one chunk of a row. Only winners from `first_input` up to `end_input` are added to.
void add_gradients(const Real* gradients, const Index* indices, const ColumnTable::Chunk& chunk,
                   Index channels, Index first_input, Index end_input, Real* target) {
    const auto add = [&](Index at, Index target_at) {
        if (static_cast<std::uint64_t>(indices[at] - first_input) <
            static_cast<std::uint64_t>(end_input - first_input)) {
            target[target_at] += gradients[at];
        }
    };
    if (channels == 1) {
        for (Index at = 0; at < chunk.target_size; ++at) {
            add(at, indices[at]);
        }
        return;
    }
    for (Index pixel = -(chunk.target % channels); pixel < chunk.target_size; pixel += channels) {
        const Index end = std::min(pixel + channels, chunk.target_size);
#pragma GCC unroll 4
        for (Index at = std::max<Index>(pixel, 0); at < end; ++at) {
            add(at, indices[at] * channels + at - pixel);
        }
    }
}

}  // namespace

MaxBackward::MaxBackward(const WindowTables& tables)
    : tables_(tables),
      locator_(tables),
      volumes_per_task_(std::max<Index>(band_reals / tables.geometry.input_offset(1, 0, 0), 1)),
      longest_chunk_(
          std::ranges::max(tables.columns.chunks, {}, &ColumnTable::Chunk::target_size).target_size) {
    const WindowTables::Geometry& windows = tables.geometry;
    // Bands cut the outermost axis that has more than one sample, and span several windows of it.
    const auto is_flat = [](const AxisTaps& each) { return each.inputs == 1 && each.outputs() == 1; };
    const AxisTaps& axis = *std::find_if_not(windows.axes.begin(), windows.axes.end() - 1, is_flat);
    const Index inputs_each = windows.input_pixels() / axis.inputs;
    const Index outputs_each = windows.output_pixels() / axis.outputs();
    const Index window = std::max<Index>(axis.most_taps() * axis.dilation, 1);
    const bool overlapping = axis.outputs() * window > axis.inputs;
    const Index thickness = window * std::max<Index>(band_reals / (window * inputs_each * windows.channels),
                                                     overlapping ? 12 : 1);
    for (Index first = 0; first < axis.inputs; first += thickness) {
        bands_.push_back({first * inputs_each, std::min(first + thickness, axis.inputs) * inputs_each,
                          windows.output_pixels(), 0});
    }
    const Index per_turn = std::max<Index>(turn_reals / (outputs_each * windows.channels), 1);
    outputs_per_turn_ = per_turn * outputs_each;
    reached_.resize(ceil_div(axis.outputs(), per_turn));
    for (Index output = 0, reached = 0; output < axis.outputs(); ++output) {
        const AxisTaps::Span& span = axis.spans[output];
        const Index last = span.first + (span.count - 1) * axis.dilation;
        reached_[output / per_turn] = reached = std::max(reached, (last + 1) * inputs_each);
        for (Index index = span.first / thickness; span.count > 0 && index <= last / thickness; ++index) {
            bands_[index].first_output = std::min(bands_[index].first_output, output * outputs_each);
            bands_[index].end_output = (output + 1) * outputs_each;
        }
    }
}

std::vector<MaxBackward::Worker> MaxBackward::lay_out(Index batch, int threads, Workspace& memory) const {
    return make_workers(std::min<Index>(threads, task_count(batch)), memory, [&] {
        return Worker{locator_.take_rows(memory), memory.take<Real>(longest_chunk_),
                      memory.take<Index>(longest_chunk_)};
    });
}

Index MaxBackward::task_count(Index batch) const {
    return ceil_div(batch * tables_.geometry.volumes, volumes_per_task_) * std::ssize(bands_);
}

Index MaxBackward::workspace_bytes(Index batch, int threads) const {
    Workspace memory;
    std::ignore = lay_out(batch, threads, memory);
    return memory.used();
}

void MaxBackward::apply(const Plan::Backward& arrays, const Context& context) const {
    const RowTasks rows(tables_, context.batch, context.threads);
    const Index volumes = context.batch * tables_.geometry.volumes;
    const Index bands = std::ssize(bands_);
    Workspace memory = context.workspace;
    const std::vector<Worker> workers = lay_out(context.batch, context.threads, memory);
    parallel_for(task_count(context.batch), context.threads, context.job, [&](Index task, int worker) {
        const Index first = task / bands * volumes_per_task_;
        for (Index volume = first; volume < std::min(first + volumes_per_task_, volumes); ++volume) {
            route(arrays, rows, volume, bands_[task % bands], workers[worker]);
        }
    });
}

void MaxBackward::route(const Plan::Backward& arrays, const RowTasks& tasks, Index volume, const Band& band,
                        const Worker& worker) const {
    const WindowTables::Geometry& windows = tables_.geometry;
    const Index channels = windows.channels;
    const Index row_size = windows.output_row_size();
    const auto* const input = static_cast<const Real*>(arrays.input);
    const Real* const gradients =
        static_cast<const Real*>(arrays.output_gradient) + volume * windows.output_pixels() * channels;
    Real* const target = static_cast<Real*>(arrays.input_gradient) + windows.input_offset(volume, 0, 0);

    Index cleared = band.first_input;
    const auto clear_to = [&](Index pixel) {
        const Index end = std::clamp(pixel, cleared, band.end_input);
        std::fill(target + std::exchange(cleared, end) * channels, target + end * channels, Real{0});
    };
    const Index first = band.first_output * channels;
    const Index end = band.end_output * channels;
    WindowTables::Geometry::Row row = windows.output_row(first / row_size);
    row.volume = volume;
    for (Index start = first / row_size * row_size; start < end; start += row_size, windows.advance(row)) {
        const auto rows = tables_.source_rows(input, row, worker.rows);
        const auto before_band = [&](const ColumnTable::Chunk& each) {
            return start + each.target + each.target_size <= first;
        };
        const auto& chunks = tables_.columns.chunks;
        for (auto chunk = std::ranges::partition_point(chunks, before_band);
             chunk != chunks.end() && start + chunk->target < end; ++chunk) {
            locator_.locate(tasks, input, rows, *chunk, worker.maxima, worker.indices, false);
            const Index last = start + chunk->target + chunk->target_size - 1;
            clear_to(reached_[last / (outputs_per_turn_ * channels)]);
            add_gradients(gradients + start + chunk->target, worker.indices, *chunk, channels,
                          band.first_input, band.end_input, target);
        }
    }
    clear_to(band.end_input);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
