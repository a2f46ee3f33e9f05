// gemmi reads the header. Its release in Debian 12 reads no 16-bit floats, and converts big-endian integers
// before it swaps their bytes.

#include <cstring>
#include <gemmi/ccp4.hpp>
#include <map>

#include "engine/io/decoders/plain_samples.h"
#include "engine/io/decoders/unpack.h"

namespace scatterscope {
namespace {

using Header = gemmi::Ccp4<float>;

/// As the MRC2014 standard numbers them.
enum Word : std::uint8_t {
    Lengths = 1,
    Mode = 4,
    CellSamples = 8,
    CellSides = 11,
    CellAngles = 14,
    AxisMap = 17,
    SpaceGroup = 23,
    ExtensionBytes = 24,
    ImodStamp = 39,
    ImodFlags = 40
};

Header read_header(UnpackedFile& file) {
    std::array<char, 1024> bytes{};
    if (file(bytes) < std::ssize(bytes)) {
        refuse_damaged("MRC", "it ends within its header");
    }
    // gemmi would want the extension too, which says nothing of the voxels and may be long.
    std::int32_t extension = 0;
    char* const place = &bytes[sizeof(extension) * (ExtensionBytes - 1)];
    std::memcpy(&extension, place, sizeof(extension));
    std::memset(place, 0, sizeof(extension));
    bytes[211] = ' ';  // Some writers end "MAP" with a zero.
    Header header;
    try {
        gemmi::MemoryStream stream(bytes.data(), bytes.size());
        header.read_ccp4_header(stream, "its header");
    } catch (const std::runtime_error& error) {
        refuse_damaged("MRC", error.what());
    }
    header.ccp4_header[ExtensionBytes - 1] = extension;
    return header;
}

SampleType sample_type(const Header& header) {
    // IMOD's bytes are unsigned, unless it flags them as the standard's.
    constexpr std::int32_t imod = 1146047817;
    const bool unsigned_bytes = header.header_i32(ImodStamp) == imod && header.header_i32(ImodFlags) % 2 == 0;
    const std::map<int, SampleType> types{
        {0, {unsigned_bytes ? 'u' : 'i', 1}}, {1, {'i', 2}}, {2, {'f', 4}}, {6, {'u', 2}}, {12, {'f', 2}}};
    const int mode = header.header_i32(Mode);
    if (!types.contains(mode)) {
        refuse_unsupported(
            "MRC", fmt::format("{}samples of mode {}", mode == 3 || mode == 4 ? "complex " : "", mode));
    }
    return {types.at(mode).kind, types.at(mode).bytes, !header.same_byte_order};
}

/// Space group 0 is a stack of images, such as particles or a tilt series, and those from 401 are of volumes.
Slices slices_of(const Header& header, Index sections) {
    const int group = header.header_i32(SpaceGroup);
    const Index depth = group > 400 && group <= 630 ? header.header_i32(CellSamples + 2) : sections;
    if (depth < 1 || sections % depth != 0) {
        refuse_damaged("MRC", fmt::format("its {} sections are not whole volumes of {}", sections, depth));
    }
    Slices slices{group == 0 ? Slices::Kind::Pages : Slices::Kind::Volume, depth};
    for (int axis = 0; axis < 3; ++axis) {
        const double angle = header.header_float(CellAngles + axis);
        slices.skew_degrees = std::max(slices.skew_degrees, angle > 0 ? std::abs(angle - 90) : 0);
    }
    return slices;
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    UnpackedFile file(path);
    const Header header = read_header(file);
    const auto [columns, rows, sections] = header.header_3i32(Lengths);
    const Index extension = header.header_i32(ExtensionBytes);
    if (std::min({columns, rows, sections}) < 1 || extension < 0) {
        refuse_damaged("MRC", "its header's lengths cannot be right");
    }
    const Slices slices = slices_of(header, sections);
    const PlainPages pages{"MRC", {sections, 1, rows, columns}, sample_type(header), std::nullopt, extension};
    Image image = pages.decode(std::ref(file), options);
    image.slices = slices;
    for (int axis = 0; axis < 3; ++axis) {
        const int of_cell = header.header_i32(AxisMap + 2 - axis) - 1;
        const double side = header.header_float(CellSides + of_cell);
        image.voxels.set(axis, side / header.header_i32(CellSamples + of_cell), "Å");
    }
    return image;
}

}  // namespace scatterscope
