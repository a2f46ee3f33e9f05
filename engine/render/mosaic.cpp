#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/render/colour_map.h"
#include "engine/render/map_export.h"
#include "engine/render/sheet.h"

namespace scatterscope {
namespace {

constexpr Index most_channels = 4;
constexpr Index tile_side = 120;
constexpr Index line_height = 18;
constexpr Index gap = 8;
constexpr Index least_block_width = 700;  // Room for the longest title.
constexpr Index header_height = 2 * line_height + 3 * gap;

/// Averages where the picture shrinks, and repeats pixels where it grows.
void paste(const Picture& source, const Box& box, Picture& page) {
    for (Index y = 0; y < box.height; ++y) {
        const Index top = y * source.rows / box.height;
        const Index bottom = std::max((y + 1) * source.rows / box.height, top + 1);
        for (Index x = 0; x < box.width; ++x) {
            const Index left = x * source.columns / box.width;
            const Index right = std::max((x + 1) * source.columns / box.width, left + 1);
            for (std::size_t channel = 0; channel < 3; ++channel) {
                Index sum = 0;
                for (Index row = top; row < bottom; ++row) {
                    for (Index column = left; column < right; ++column) {
                        sum += source.at(row, column)[channel];
                    }
                }
                page.at(box.y + y, box.x + x)[channel] =
                    static_cast<std::uint8_t>(sum / ((bottom - top) * (right - left)));
            }
        }
    }
}

void add_colour_bar(const Result& result, Mosaic& mosaic) {
    constexpr Index word_width = 36;
    Picture bar(1, 256);
    for (Index column = 0; column < bar.columns; ++column) {
        bar.at(0, column) = colour_at(ColourMap::Viridis, static_cast<double>(column) / 255);
    }
    paste(bar, {gap + word_width, gap + 3, bar.columns, line_height - 6}, mosaic.picture);
    mosaic.labels.push_back({{gap, gap, word_width, line_height}, "min", false});
    mosaic.labels.push_back({{2 * gap + word_width + bar.columns, gap, 0, line_height},
                             result.signature.paths.empty() ? "max of each channel" : "max of each order",
                             false});
}

}  // namespace

Mosaic make_mosaic(const Result& result, const Job& job) {
    const Tensor& values = result.values;
    const Index channels = std::min(values.shape()[1], most_channels);
    const Index maps = values.plane_count() / values.shape()[0] / values.shape()[1];
    const Index tile_height =
        std::clamp(tile_side * values.rows() / values.columns(), tile_side / 4, tile_side);
    const SheetLayout layout(map_sections(result.signature.paths, maps),
                             {tile_side, tile_height, line_height, gap});
    const Index block_width = std::max(layout.width, least_block_width) + 2 * gap;
    const Shape page{header_height + layout.height, channels * block_width};
    // Three bytes a pixel here, again in OpenCV's order, and at worst again in the encoded file.
    require_memory(9 * static_cast<double>(element_count(page)), result.request.memory_limit, "the mosaic",
                   "lower J or L");

    Mosaic mosaic{Picture(page[0], page[1], {255, 255, 255})};
    add_colour_bar(result, mosaic);
    for (Index channel = 0; channel < channels; ++channel) {
        const auto placed = [&](Box box) {
            return Box{box.x + channel * block_width, box.y + header_height, box.width, box.height};
        };
        mosaic.labels.push_back({placed({gap, -line_height - gap / 2, 0, line_height + gap}),
                                 fmt::format("Channel c{}", channel), false});
        for (const SheetLayout::Heading& heading : layout.headings) {
            const bool angle = heading.role == SheetLayout::Role::Angle;
            mosaic.labels.push_back(
                {placed(heading.box), angle ? heading.text + " deg" : heading.text, angle});
        }
        // With limits of its own, a map of next to nothing would look as bright as any.
        const auto order_of = [&](Index map) {
            return result.signature.paths.empty() ? 0 : result.signature.paths[map].order();
        };
        std::map<Index, ValueRange> ranges;
        for (Index map = 0; map < maps; ++map) {
            const ValueRange own = plane_range(values, channel * maps + map);
            ValueRange& shared = ranges.try_emplace(order_of(map), own).first->second;
            shared = shared.joined(own);
        }
        for (const SheetLayout::Tile& tile : layout.tiles) {
            job.check();
            paste(map_picture(values, channel * maps + tile.id, {ranges[order_of(tile.id)]}),
                  fit_box(placed(tile.box), values.rows(), values.columns()), mosaic.picture);
            mosaic.labels.push_back({placed(tile.caption_box), tile.caption});
        }
    }
    return mosaic;
}

}  // namespace scatterscope
