#include "engine/render/sheet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>

namespace scatterscope {
namespace {

std::string section_title(const Path& path) {
    if (path.order() == 0) {
        return "Order 0: the local average";
    }
    if (path.order() == 1) {
        return "Order 1: a row for each scale j, a column for each edge angle l";
    }
    if (path.order() == 2) {
        return fmt::format("Order 2, scales j{} -> j{}: a row for each first angle, a column for each second",
                           path.wavelets[0].j, path.wavelets[1].j);
    }
    return fmt::format("Order 3, j{} l{} -> j{} -> j{}: a row for each second angle, a column for each third",
                       path.wavelets[0].j, path.wavelets[0].l, path.wavelets[1].j, path.wavelets[2].j);
}

/// Paths share a section if they differ only in their last two angles. Order 1 has a single section.
std::vector<Index> section_key(const Path& path) {
    std::vector<Index> key{path.order()};
    if (path.order() > 1) {
        std::ranges::transform(path.wavelets, std::back_inserter(key), &Wavelet::j);
        std::transform(path.wavelets.begin(), path.wavelets.end() - 2, std::back_inserter(key),
                       std::mem_fn(&Wavelet::l));
    }
    return key;
}

Index row_height(const SheetLayout::Metrics& metrics) {
    return metrics.tile_height + metrics.line_height + metrics.gap / 2;
}

}  // namespace

std::string path_caption(const Path& path) {
    std::vector<std::string> wavelets;
    wavelets.reserve(path.wavelets.size());
    for (const Wavelet& wavelet : std::span(path.wavelets).last(std::min<Index>(path.order(), 2))) {
        wavelets.push_back(fmt::format("j{} l{}", wavelet.j, wavelet.l));
    }
    return wavelets.empty() ? path.name() : fmt::to_string(fmt::join(wavelets, " -> "));
}

std::string slice_caption(Index slice, Index slices) {
    return slices > 1 ? fmt::format("d{}", slice) : "result";
}

std::vector<SheetSection> map_sections(const std::vector<Path>& paths, Index maps) {
    if (paths.empty()) {
        SheetSection planes{.title = "Without scattering"};
        for (Index id = 0; id < maps; ++id) {
            planes.tiles.push_back({id, slice_caption(id, maps)});
        }
        return {planes};
    }
    std::map<std::vector<Index>, SheetSection> by_order_and_scales;
    for (Index id = 0; id < std::ssize(paths); ++id) {
        const Path& path = paths[id];
        SheetSection& section = by_order_and_scales[section_key(path)];
        if (section.tiles.empty()) {
            section.title = section_title(path);
        }
        if (path.order() > 0 && path.wavelets.back().l == std::ssize(section.column_degrees)) {
            section.column_degrees.push_back(path.wavelets.back().degrees);
        }
        section.tiles.push_back({id, path_caption(path)});
    }
    std::vector<SheetSection> sections;
    sections.reserve(by_order_and_scales.size());
    for (auto& [key, section] : by_order_and_scales) {
        sections.push_back(std::move(section));
    }
    return sections;
}

SheetLayout::SheetLayout(const std::vector<SheetSection>& sections, const Metrics& metrics)
    : width(metrics.gap + most_columns(sections) * (metrics.tile_width + metrics.gap)), height(metrics.gap) {
    const auto left = [&](Index column) { return metrics.gap + column * (metrics.tile_width + metrics.gap); };
    for (const SheetSection& section : sections) {
        headings.push_back({{metrics.gap, height, width - 2 * metrics.gap, metrics.line_height},
                            Role::Title,
                            section.title});
        height += metrics.line_height + metrics.gap / 2;
        for (Index column = 0; column < std::ssize(section.column_degrees); ++column) {
            headings.push_back({{left(column), height, metrics.tile_width, metrics.line_height},
                                Role::Angle,
                                fmt::format("{:.4g}", section.column_degrees[column])});
        }
        height += section.column_degrees.empty() ? 0 : metrics.line_height;
        for (Index index = 0; index < std::ssize(section.tiles); ++index) {
            const Box box{left(index % section.columns()),
                          height + index / section.columns() * row_height(metrics), metrics.tile_width,
                          metrics.tile_height};
            const Box caption{box.x - metrics.gap / 2, box.y + box.height, box.width + metrics.gap,
                              metrics.line_height};
            tiles.push_back({box, caption, section.tiles[index].id, section.tiles[index].caption});
        }
        height += ceil_div(std::ssize(section.tiles), section.columns()) * row_height(metrics) + metrics.gap;
    }
}

std::vector<SheetLayout> paginate(const std::vector<SheetSection>& sections,
                                  const SheetLayout::Metrics& metrics, Index page_height) {
    std::vector<std::vector<SheetSection>> pages(1);
    Index room = page_height - metrics.gap;
    for (const SheetSection& section : sections) {
        SheetSection piece{section.title, section.column_degrees};
        const Index heading = SheetLayout({piece}, metrics).height - metrics.gap;
        for (std::span rest = section.tiles; !rest.empty(); rest = rest.subspan(piece.tiles.size())) {
            const Index rows = ceil_div(std::ssize(rest), section.columns());
            const Index wanted = heading + rows * row_height(metrics);
            const bool must_be_cut = wanted > page_height - metrics.gap;
            if (!pages.back().empty() && (must_be_cut ? heading + row_height(metrics) : wanted) > room) {
                pages.emplace_back();
                room = page_height - metrics.gap;
            }
            const Index taken = std::clamp<Index>((room - heading) / row_height(metrics), 1, rows);
            piece.tiles.assign(rest.begin(),
                               rest.begin() + std::min<Index>(taken * section.columns(), std::ssize(rest)));
            pages.back().push_back(piece);
            room -= heading + taken * row_height(metrics);
        }
    }
    std::vector<SheetLayout> layouts;
    layouts.reserve(pages.size());
    for (const std::vector<SheetSection>& page : pages) {
        layouts.emplace_back(page, metrics);
    }
    return layouts;
}

Index most_columns(const std::vector<SheetSection>& sections) {
    Index most = 1;
    for (const SheetSection& section : sections) {
        most = std::max(most, section.columns());
    }
    return most;
}

Box fit_box(const Box& frame, Index rows, Index columns) {
    const Index width = std::max<Index>(std::min(frame.width, frame.height * columns / rows), 1);
    const Index height = std::max<Index>(std::min(frame.height, frame.width * rows / columns), 1);
    return {frame.x + (frame.width - width) / 2, frame.y + (frame.height - height) / 2, width, height};
}

}  // namespace scatterscope
