#include "engine/io/decoders/tiff_pages.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

constexpr std::uint32_t metamorph_planes_tag = 33629;

Shape page_shape(const TiffFile& file) {
    return {file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH), file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
            file.field(TIFFTAG_SAMPLESPERPIXEL)};
}

std::vector<TiffPages::Stack> full_size_directories(const TiffFile& file) {
    // Aperio gives a slide's thumbnail, label and smaller levels no flag.
    const bool slide = file.text(TIFFTAG_IMAGEDESCRIPTION).starts_with("Aperio");
    const Shape first = page_shape(file);
    std::vector<TiffPages::Stack> directories;
    do {
        const auto kind =
            file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
        if (kind == 0 && (!slide || page_shape(file) == first)) {
            directories.push_back({TIFFCurrentDirOffset(file.get()), 1, 0});
        } else if (kind == FILETYPE_MASK && !directories.empty()) {
            directories.back().mask = TIFFCurrentDirOffset(file.get());
        }
    } while (file.next_directory());
    if (directories.empty()) {
        throw Refusal(
            "it is a TIFF file with only thumbnails, as a camera's raw files are; develop it first");
    }
    return directories;
}

/// By the description that ImageJ or tifffile gave the current directory.
Index described_pages(const TiffFile& file, bool only_directory) {
    const std::string_view description = file.text(TIFFTAG_IMAGEDESCRIPTION);
    TifffileArray array(description);
    if (!only_directory && !array.truncated) {
        return 1;
    }
    if (description.starts_with("ImageJ=")) {
        return parse_number<Index>(text_after(description, "\nimages=", "\r\n").value_or("")).value_or(1);
    }
    Shape& shape = array.shape;
    std::ranges::replace_if(shape, [](Index length) { return length < 1; }, 1);
    const Index page = element_count(page_shape(file));
    return page > 0 && element_count(shape) % page == 0 ? element_count(shape) / page : 1;
}

Index uncompressed_bytes(const TiffFile& file) {
    TIFF* const tiff = file.get();
    const Shape shape = page_shape(file);
    const Index planes = file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? shape[2] : 1;
    return element_count(TIFFIsTiled(tiff) != 0 ? Shape{TIFFNumberOfTiles(tiff), TIFFTileSize(tiff)}
                                                : Shape{planes, shape[0], TIFFScanlineSize(tiff)});
}

/// From the first pixel to the end of the file, or to the directory if that comes after the pixels.
Index room_for_pixels(const TiffFile& file) {
    TIFF* const tiff = file.get();
    const std::uint64_t start = TIFFGetStrileOffset(tiff, 0);
    const std::uint64_t directory = TIFFCurrentDirOffset(tiff);
    const std::uint64_t end = directory > start ? directory : TIFFGetSizeProc(tiff)(TIFFClientdata(tiff));
    return static_cast<Index>(end - std::min(start, end));
}

/// Plain rows that are longer than declared would be read askew. A last strip may be padded with whole rows.
void require_declared_rows(const TiffFile& file) {
    TIFF* const tiff = file.get();
    const Shape shape = page_shape(file);
    const Index strip_rows = file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
    const Index rows = std::min(strip_rows, shape[0]);
    const Index row_bytes = TIFFScanlineSize(tiff);
    const auto held = static_cast<Index>(TIFFGetStrileByteCount(tiff, 0));
    if (TIFFIsTiled(tiff) == 0 && rows > 0 && row_bytes > 0 && held / rows > row_bytes && held % rows == 0 &&
        (held % row_bytes != 0 || held / row_bytes != strip_rows)) {
        require_as_declared("TIFF", {1, shape[2], rows, shape[1]}, rows * row_bytes, held);
    }
}

}  // namespace

TiffPages::TiffPages(const std::filesystem::path& path) {
    const TiffFile file(path, true);
    stacks = full_size_directories(file);
    for (Stack& stack : stacks) {
        file.require(TIFFSetSubDirectory(file.get(), stack.directory) != 0);
        const bool alone = stacks.size() == 1;
        const Index planes = alone ? file.values(metamorph_planes_tag).first : 0;
        stack.pages = std::max({planes, described_pages(file, alone), Index{1}});
        const bool plain = file.field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                           file.field(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_YCBCR;
        if (stack.pages == 1 && plain) {
            require_declared_rows(file);
        } else if (stack.pages > 1) {
            if (planes > 1 && !plain) {
                refuse_unsupported("TIFF", "a compressed MetaMorph stack");
            }
            stack.page_bytes = uncompressed_bytes(file);
            // Programs that save one page of a stack keep the stack's description.
            if (planes <= 1 && (!plain || room_for_pixels(file) <= round_up(stack.page_bytes, 2))) {
                warning = fmt::format("describes a stack of {} pages, but holds only one", stack.pages);
                stack.pages = 1;
            } else if (room_for_pixels(file) / std::max<Index>(stack.page_bytes, 1) < stack.pages) {
                refuse_damaged("TIFF", fmt::format("it has no room for its {} pages", stack.pages));
            }
        }
        count += stack.pages;
    }
}

}  // namespace scatterscope
