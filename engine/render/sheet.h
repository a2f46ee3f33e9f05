#pragma once

#include <string>
#include <vector>

#include "engine/core/picture.h"
#include "engine/steps/scatter/paths.h"

namespace scatterscope {

/// A titled grid of small pictures. The window and the exported mosaic lay out the same sections.
struct SheetSection {
    struct Tile {
        Index id;
        std::string caption;
    };

    std::string title;
    std::vector<double> column_degrees;  ///< The angle above each column; empty for a single column.
    std::vector<Tile> tiles;

    [[nodiscard]] Index columns() const { return std::max<Index>(std::ssize(column_degrees), 1); }
};

/// The `maps` of one channel: order 0, order 1, order 2 for each pair of scales, and order 3 for each first
/// wavelet and pair of later scales. Without `paths` they are plain planes. A tile's id is its map's index.
std::vector<SheetSection> map_sections(const std::vector<Path>& paths, Index maps);

/// As in "j0 l3 -> j1 l1": the last two wavelets, since its section names any before them.
std::string path_caption(const Path& path);

/// What a map is called when there is no scattering to give it a path.
std::string slice_caption(Index slice, Index slices);

/// Where everything goes, in pixels. Both lists run from top to bottom.
struct SheetLayout {
    struct Metrics {
        Index tile_width;
        Index tile_height;
        Index line_height;
        Index gap;
    };

    enum class Role : std::uint8_t { Title, Angle };

    struct Heading {
        Box box;
        Role role;
        std::string text;  ///< An angle is a bare number of degrees.
    };

    struct Tile {
        Box box;
        Box caption_box;
        Index id;
        std::string caption;
    };

    SheetLayout() = default;
    SheetLayout(const std::vector<SheetSection>& sections, const Metrics& metrics);

    std::vector<Heading> headings;
    std::vector<Tile> tiles;
    Index width = 0;
    Index height = 0;
};

/// A section is cut only if it is taller than a page, and then repeats its headings.
std::vector<SheetLayout> paginate(const std::vector<SheetSection>& sections,
                                  const SheetLayout::Metrics& metrics, Index page_height);

Index most_columns(const std::vector<SheetSection>& sections);

/// The largest box of the given proportions that is centred in `frame`.
Box fit_box(const Box& frame, Index rows, Index columns);

}  // namespace scatterscope
