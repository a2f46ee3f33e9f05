#include "engine/backends/tiled_plan.h"

#include <fmt/format.h>

#include <algorithm>

namespace scatterscope {
namespace {

/// Enough to keep a GPU busy. It does not depend on the threads, so that no result does.
Index tiles_at_once(Index values_each, Index tiles) {
    constexpr Index values = 8'000'000;
    return std::clamp<Index>(values / values_each, 1, tiles);
}

/// The same values, where a tile holds them and where the whole arrays do. Offsets count from the start of
/// the tile, and from that of its plane.
struct SharedBlock {
    BlockAxes counts;
    Index in_tile;
    BlockAxes tile_strides;
    Index in_whole;
    BlockAxes whole_strides;
    double gain = 1;
    Ramp down;
    Ramp across;
};

class TiledPlan final : public Plan {
public:
    TiledPlan(const PlanKey& key, const Tiling& tiling, std::shared_ptr<const Plan> for_tile,
              BlockCopier copier)
        : tiling_(tiling),
          for_tile_(std::move(for_tile)),
          copier_(std::move(copier)),
          tile_(scatter_geometry(tiling.step.settings, tiling.tile_shape(), true)),
          value_bytes_(dtype_bytes(key.dtype)),
          channels_(key.input[1]),
          planes_(key.input[0] * channels_),
          input_strides_(dense_strides(key.input, key.layout)),
          output_strides_(dense_strides({1, channels_, tile_.paths.count(), tiling.rows.outputs().count,
                                         tiling.columns.outputs().count},
                                        key.layout)) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = take_group(pass, batch, memory);
        const Index rest = tile_count(batch) % group_size(batch);
        return memory.used() + std::max(for_tile_->workspace_bytes(pass, group_size(batch), threads),
                                        rest > 0 ? for_tile_->workspace_bytes(pass, rest, threads) : 0);
    }

    [[nodiscard]] Index device_bytes() const override { return for_tile_->device_bytes(); }

    [[nodiscard]] std::string method() const override {
        const std::string own = for_tile_->method();
        return fmt::format("{}{} in {} tiles of {}x{}", own.empty() ? "scatter" : own, own.empty() ? "" : ",",
                           tiling_.count(), tiling_.rows.length(), tiling_.columns.length());
    }

    void forward(const Forward& arrays, const Context& context) const override {
        if (tiling_.is_global()) {
            clear(arrays.output, context.batch * planes_ * tile_.paths.count(), context);
        }
        for_each_group(Pass::Forward, arrays.input, context, [&](const Group& group, const Context& part) {
            for_tile_->forward({.input = group.inputs, .output = group.maps, .mask = group.flags}, part);
            for (const Tile& tile : group.tiles) {
                for (const SharedBlock& block : kept_maps(tile)) {
                    copy_out(block, at(group.maps, tile.number * tile_.output_size()),
                             at(arrays.output, start_of(tile, output_strides_)),
                             tiling_.is_global() ? Write::Add : Write::Replace, context);
                }
            }
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        clear(arrays.input_gradient, context.batch * planes_ / channels_ * input_strides_[0], context);
        for_each_group(Pass::Backward, arrays.input, context, [&](const Group& group, const Context& part) {
            clear(group.maps, part.batch * tile_.output_size(), context);
            for (const Tile& tile : group.tiles) {
                for (const SharedBlock& block : kept_maps(tile)) {
                    add_in(block, at(arrays.output_gradient, start_of(tile, output_strides_)),
                           at(group.maps, tile.number * tile_.output_size()), context);
                }
            }
            for_tile_->backward({group.inputs, group.maps, group.input_gradients, group.flags}, part);
            for (const Tile& tile : group.tiles) {
                for (const SharedBlock& block : pixels(tile)) {
                    copy_out(block, at(group.input_gradients, tile.number * tile_.input_size()),
                             at(arrays.input_gradient, start_of(tile, input_strides_)), Write::Add, context);
                }
            }
        });
    }

private:
    struct Tile {
        Index number;  ///< In its group.
        Index plane;
        TileSpan down;
        TileSpan across;
    };

    struct Group {
        void* inputs;
        void* maps;  ///< Or their gradients.
        void* input_gradients;
        void* flags;  ///< They keep the margins out of a global mean.
        std::vector<Tile> tiles;
    };

    [[nodiscard]] Index tile_count(Index batch) const { return batch * planes_ * tiling_.count(); }
    [[nodiscard]] Index group_size(Index batch) const {
        return tiles_at_once(tile_.input_size() + tile_.output_size(), tile_count(batch));
    }

    [[nodiscard]] Group take_group(Pass pass, Index batch, Workspace& memory) const {
        const auto take = [&](Index each) {
            return memory.take<std::byte>(group_size(batch) * each * value_bytes_);
        };
        return {take(tile_.input_size()), take(tile_.output_size()),
                take(pass == Pass::Backward ? tile_.input_size() : 0),
                tiling_.is_global() ? take(tile_.input_size()) : nullptr};
    }

    /// Cuts out each group of tiles, and hands it to `compute` with the context for its plan.
    template <class Compute>
    void for_each_group(Pass pass, const void* input, const Context& context, const Compute& compute) const {
        Workspace memory = context.workspace;
        Group group = take_group(pass, context.batch, memory);
        const Index total = tile_count(context.batch);
        for (Index first = 0; first < total; first += std::ssize(group.tiles)) {
            context.job.check();
            const Index count = std::min(group_size(context.batch), total - first);
            begin_layer(0);
            clear(group.inputs, count * tile_.input_size(), context);
            if (tiling_.is_global()) {
                clear(group.flags, count * tile_.input_size(), context);
            }
            group.tiles.clear();
            for (Index number = first; number < first + count; ++number) {
                const Tile& tile = group.tiles.emplace_back(
                    Tile{number - first, number / tiling_.count(),
                         tiling_.rows.span(number % tiling_.count() / tiling_.columns.count()),
                         tiling_.columns.span(number % tiling_.columns.count())});
                cut_out(tile, input, group, context);
            }
            end_phase(Phase::Pad);
            const Job part = context.job.part(first, first + count, total);
            compute(group, Context{count, context.threads, memory, part, context.stream, context.timer});
            begin_layer(0);
            end_phase(Phase::Pad);
        }
    }

    void cut_out(const Tile& tile, const void* input, const Group& group, const Context& context) const {
        const Index start = tile.number * tile_.input_size();
        for (const SharedBlock& block : pixels(tile)) {
            add_in(block, at(input, start_of(tile, input_strides_)), at(group.inputs, start), context);
        }
        if (tiling_.is_global()) {
            const Index width = tile_.columns.inputs;
            const Index first = start + tile.down.averaged.first * width + tile.across.averaged.first;
            const auto usable_for_all = static_cast<double>(power_of_two(tile_.bank().scales + 1) - 1);
            copier_({.counts = {1, tile.down.averaged.count, tile.across.averaged.count},
                     .target = at(group.flags, first),
                     .target_strides = {0, width, 1},
                     .gain = usable_for_all},
                    context);
        }
    }

    [[nodiscard]] std::vector<SharedBlock> pixels(const Tile& tile) const {
        const Index width = tile_.columns.inputs;
        std::vector<SharedBlock> blocks;
        blocks.reserve(tile.down.runs.size() * tile.across.runs.size());
        for (const TileSpan::Run& y : tile.down.runs) {
            for (const TileSpan::Run& x : tile.across.runs) {
                blocks.push_back({{1, y.positions.count, x.positions.count},
                                  y.positions.first * width + x.positions.first,
                                  {0, width, 1},
                                  y.source * input_strides_[2] + x.source * input_strides_[3],
                                  {0, y.direction * input_strides_[2], x.direction * input_strides_[3]},
                                  1,
                                  {y.weight, y.slope},
                                  {x.weight, x.slope}});
            }
        }
        return blocks;
    }

    [[nodiscard]] std::vector<SharedBlock> kept_maps(const Tile& tile) const {
        if (tiling_.is_global()) {
            return shares_of_means(tile);
        }
        const Index width = tile_.columns.outputs;
        return {
            {{tile_.paths.count(), tile.down.outputs.count, tile.across.outputs.count},
             tile.down.skipped * width + tile.across.skipped,
             {tile_.map_size(), width, 1},
             tile.down.outputs.first * output_strides_[3] + tile.across.outputs.first * output_strides_[4],
             {output_strides_[2], output_strides_[3], output_strides_[4]}}};
    }

    /// A tile's means count by its share of the samples, which differs a little from layer to layer. A
    /// layer's block has an axis for each wavelet along its paths, so it holds up to order 3.
    [[nodiscard]] std::vector<SharedBlock> shares_of_means(const Tile& tile) const {
        std::vector<SharedBlock> blocks;
        for (const Layer& layer : tile_.cascade.layers) {
            const auto share = [&](const TileSpan& span, const ScatterAxis& axis) {
                return static_cast<double>(subsampled(span.averaged, layer.level).count) /
                       static_cast<double>(axis.end_inside(layer.level) - axis.first_inside(layer.level));
            };
            std::array<Index, 3> counts{1, 1, 1};
            std::array<Index, 3> apart{};
            Index signals = 1;
            for (const Layer* at = &layer; at->order > 0; at = &tile_.cascade.parent(*at)) {
                counts.at(at->order - 1) = at->wavelets.count;
                apart.at(at->order - 1) = layer.maps[signals % layer.signal_count] - layer.maps[0];
                signals *= at->wavelets.count;
            }
            const auto axes = [](const auto& of, Index unit) {
                return BlockAxes{of[0] * unit, of[1] * unit, of[2] * unit};
            };
            blocks.push_back(
                {axes(counts, 1), layer.maps[0], axes(apart, 1), layer.maps[0] * output_strides_[2],
                 axes(apart, output_strides_[2]),
                 share(tile.down, tiling_.rows.whole()) * share(tile.across, tiling_.columns.whole())});
        }
        return blocks;
    }

    void add_in(const SharedBlock& block, const void* plane, void* tile, const Context& context) const {
        copier_({block.counts, at(plane, block.in_whole), block.whole_strides, at(tile, block.in_tile),
                 block.tile_strides, block.gain, Write::Add, block.down, block.across},
                context);
    }

    void copy_out(const SharedBlock& block, const void* tile, void* plane, Write write,
                  const Context& context) const {
        copier_({block.counts, at(tile, block.in_tile), block.tile_strides, at(plane, block.in_whole),
                 block.whole_strides, block.gain, write, block.down, block.across},
                context);
    }

    void clear(void* values, Index count, const Context& context) const {
        copier_({.counts = {1, 1, count},
                 .source_strides = {0, 0, 1},
                 .target = values,
                 .target_strides = {0, 0, 1},
                 .gain = 0},
                context);
    }

    [[nodiscard]] Index start_of(const Tile& tile, const Shape& strides) const {
        return tile.plane / channels_ * strides[0] + tile.plane % channels_ * strides[1];
    }

    [[nodiscard]] const void* at(const void* values, Index offset) const {
        return static_cast<const std::byte*>(values) + offset * value_bytes_;
    }
    [[nodiscard]] void* at(void* values, Index offset) const {
        return static_cast<std::byte*>(values) + offset * value_bytes_;
    }

    Tiling tiling_;
    std::shared_ptr<const Plan> for_tile_;
    BlockCopier copier_;
    ScatterGeometry tile_;
    Index value_bytes_;
    Index channels_;
    Index planes_;  ///< Of one item.
    Shape input_strides_;
    Shape output_strides_;
};

}  // namespace

PlanKey tile_key(const PlanKey& key, const Tiling& tiling) {
    return {tiling.step.definition, tiling.step.settings, tiling.tile_shape(), key.dtype,
            Layout::ChannelsFirst,  key.device,           key.backward,        tiling.is_global()};
}

std::unique_ptr<Plan> tiled_plan(const PlanKey& key, const Tiling& tiling,
                                 std::shared_ptr<const Plan> for_tile, BlockCopier copier) {
    return std::make_unique<TiledPlan>(key, tiling, std::move(for_tile), std::move(copier));
}

MemoryEstimate tiled_estimate(const StepImplementation& implementation, const PlanKey& tile, Index tiles,
                              int threads) {
    const Index inputs = element_count(tile.input);
    const Index outputs = element_count(tile.output());
    const Index group = tiles_at_once(inputs + outputs, tiles);
    const Index values = inputs * ((tile.backward ? 2 : 1) + (tile.masked ? 1 : 0)) + outputs;
    MemoryEstimate memory = implementation.estimate(tile, group, threads);
    memory.workspace += static_cast<double>(group * values * dtype_bytes(tile.dtype));
    return memory;
}

}  // namespace scatterscope
