#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/render/colour_map.h"
#include "engine/render/filter_pictures.h"
#include "engine/render/sheet.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

TEST(MapPicture, SpansTheFiniteRangeAndShowsNaNInGrey) {
    const Picture picture = map_picture(tensor_of({1, 4}, {-2, 6, std::nan(""), INFINITY}), 0);
    EXPECT_THAT(picture.pixels, testing::ElementsAre(Rgb{68, 1, 84}, Rgb{253, 231, 37}, Rgb{128, 128, 128},
                                                     Rgb{253, 231, 37}));
    EXPECT_THAT(map_picture(tensor_of({1, 2}, {3, 3}), 0).pixels,
                testing::Each(colour_at(ColourMap::Viridis, 0)));
}

TEST(Sheet, PagesHoldEveryTileOnceInOrderAndCutOnlyWhatIsTallerThanAPage) {
    Dice dice(4);
    for (int round = 0; round < 30; ++round) {
        const PathOrder paths{{dice.between(1, 4), dice.between(1, 6)}, dice.between(0, 3)};
        const std::vector<SheetSection> sections = map_sections(paths.list(), paths.count());
        const SheetLayout::Metrics metrics{40, dice.between(10, 60), 14, 6};
        const Index height = dice.between(140, 700);
        std::vector<Index> ids;
        std::map<std::string, int> pieces;
        for (const SheetLayout& page : paginate(sections, metrics, height)) {
            EXPECT_LE(page.height, height);
            std::ranges::transform(page.tiles, std::back_inserter(ids), &SheetLayout::Tile::id);
            std::ranges::for_each(page.headings,
                                  [&](const SheetLayout::Heading& each) { ++pieces[each.text]; });
        }
        EXPECT_TRUE(
            std::ranges::equal(ids, SheetLayout(sections, metrics).tiles, {}, {}, &SheetLayout::Tile::id));
        for (const SheetSection& section : sections) {
            EXPECT_EQ(pieces[section.title] > 1, SheetLayout({section}, metrics).height > height);
        }
    }
}

TEST(FilterPortrait, PeaksAtTheWaveletsFrequency) {
    // Horizontal stripes vary down the rows, at 3π/8 for j = 1.
    const Picture picture = FilterPortrait::of_wavelet({3, 8}, 1, 3).in_frequency();
    const auto peak = std::ranges::max_element(picture.pixels, {},
                                               [](const Rgb& colour) { return colour[0] + colour[1]; }) -
                      picture.pixels.begin();
    EXPECT_EQ(peak / picture.columns, 32 + 12);
    EXPECT_EQ(peak % picture.columns, 32);
    EXPECT_EQ(picture.at(32, 32), colour_at(ColourMap::Viridis, 0));
}

TEST(Sheet, HasEveryPathOnceUnderItsAngle) {
    const std::vector<Path> paths = PathOrder{{3, 4}, 2}.list();
    const SheetLayout layout(map_sections(paths, std::ssize(paths)), {50, 40, 10, 4});
    std::set<Index> ids;
    std::set<std::pair<Index, Index>> places;
    for (const SheetLayout::Tile& tile : layout.tiles) {
        ids.insert(tile.id);
        places.emplace(tile.box.x, tile.box.y);
        EXPECT_EQ(tile.caption, path_caption(paths[tile.id]));
        EXPECT_LE(tile.caption_box.y + tile.caption_box.height, layout.height);
        for (const SheetLayout::Heading& heading : layout.headings) {
            if (tile.id > 0 && heading.role == SheetLayout::Role::Angle && heading.box.x == tile.box.x) {
                EXPECT_EQ(std::stod(heading.text), paths[tile.id].wavelets.back().degrees);
            }
        }
    }
    EXPECT_EQ(ids.size(), paths.size());
    EXPECT_EQ(places.size(), paths.size());
    EXPECT_EQ(layout.tiles.back().caption, "j1 l3 -> j2 l3");
}

}  // namespace
}  // namespace scatterscope::test
