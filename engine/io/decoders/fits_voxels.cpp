#include "engine/io/decoders/fits_voxels.h"

#include <regex>

#include "engine/io/decoders/voxel_edges.h"

namespace scatterscope {
namespace {

/// How far a step along one of the image's axes moves a coordinate. Both count from 1.
double coordinate_step(fitsfile* file, Index coordinate, Index axis) {
    const auto entry = [&](const char* matrix, Index row, Index column, double fallback) {
        return keyword(file, fmt::format("{}{}_{}", matrix, row, column).c_str(), fallback);
    };
    // Cubes often give the sky a CD matrix, and their third axis only a CDELT.
    const bool has_matrix =
        std::ranges::any_of(std::array{Index{1}, Index{2}, coordinate},
                            [&](Index column) { return entry("CD", coordinate, column, 0) != 0; });
    if (has_matrix) {
        return entry("CD", coordinate, axis, 0);
    }
    // The standard's step is 1 where there is a matrix to carry the scale.
    const double usual = std::isnan(entry("PC", coordinate, coordinate, NAN)) ? 0 : 1;
    return keyword(file, fmt::format("CDELT{}", coordinate).c_str(), usual) *
           entry("PC", coordinate, axis, coordinate == axis ? 1 : 0);
}

}  // namespace

Cube::Cube(fitsfile* file, const Shape& lengths) {
    static const std::regex of_the_sky("(RA--|DEC-|.LON|.LAT|..LN|..LT).*");
    static const std::regex not_of_space(
        "(FREQ|ENER|WAV|AWAV|LAMBDA|VRAD|VOPT|ZOPT|VEL|FELO|BETA|STOKES|FDEP|TIME|UTC|MJD).*",
        std::regex::icase);
    const auto planes =
        std::find_if(lengths.begin() + 2, lengths.end(), [](Index length) { return length > 1; });
    if (planes == lengths.end()) {
        return;
    }
    const std::array<Index, 3> numbers{planes - lengths.begin() + 1, 2, 1};
    std::array<Vector3, 3> edges;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Index own = numbers[axis];
        edges[axis] = {coordinate_step(file, 1, own), coordinate_step(file, 2, own),
                       coordinate_step(file, numbers[0], own)};
        const std::string type = text_keyword(file, fmt::format("CTYPE{}", own).c_str());
        const std::string unit = text_keyword(file, fmt::format("CUNIT{}", own).c_str());
        const double side = edges[axis].length();
        if (std::regex_match(type, not_of_space)) {
            // Not even a wavelength is a depth.
            voxels.set(axis, side > 0 ? side : 1,
                       fmt::format("{} of {}", unit.empty() ? "step" : unit, type));
        } else {
            voxels.set(axis, side, unit.empty() && std::regex_match(type, of_the_sky) ? "deg" : unit);
        }
    }
    slices = {Slices::Kind::Stack, *planes, skew_degrees(edges)};
}

}  // namespace scatterscope
