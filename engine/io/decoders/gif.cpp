#include <gif_lib.h>

#include <array>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

using Colour8 = std::array<GifByteType, 4>;  // With alpha.

struct CloseGif {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
};

using Gif = std::unique_ptr<GifFileType, CloseGif>;

void check(int status, int error) {
    if (status != GIF_OK) {
        refuse_damaged("GIF", GifErrorString(error) != nullptr ? GifErrorString(error) : "it has no frame");
    }
}

Gif open_gif(const std::filesystem::path& path) {
    int error = 0;
    Gif gif(DGifOpenFileName(path.string().c_str(), &error));
    check(gif ? GIF_OK : GIF_ERROR, error);
    return gif;
}

/// Finds the frames without decoding them, so that the size can be checked first. The canvas grows to hold
/// them all.
Raster::Size measure(const std::filesystem::path& path) {
    const Gif gif = open_gif(path);
    const auto call = [&](int status) { check(status, gif->Error); };
    Raster::Size size{0, 3, gif->SHeight, gif->SWidth};
    for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != TERMINATE_RECORD_TYPE;) {
        call(DGifGetRecordType(gif.get(), &record));
        GifByteType* block = nullptr;
        int code = 0;
        if (record == IMAGE_DESC_RECORD_TYPE) {
            call(DGifGetImageDesc(gif.get()));
            size = {size.pages + 1, 3, std::max<Index>(size.rows, gif->Image.Top + gif->Image.Height),
                    std::max<Index>(size.columns, gif->Image.Left + gif->Image.Width)};
            call(DGifGetCode(gif.get(), &code, &block));
        } else if (record == EXTENSION_RECORD_TYPE) {
            call(DGifGetExtension(gif.get(), &code, &block));
        }
        while (block != nullptr) {
            call(record == IMAGE_DESC_RECORD_TYPE ? DGifGetCodeNext(gif.get(), &block)
                                                  : DGifGetExtensionNext(gif.get(), &block));
        }
    }
    return size;
}

/// Calls `visit(pixel of the canvas, index into the palette)` over a frame.
template <class Visit>
void for_each_pixel(const SavedImage& frame, std::vector<Colour8>& canvas, Index columns, Visit visit) {
    const GifImageDesc& box = frame.ImageDesc;
    for (Index at = 0; at < Index{box.Height} * box.Width; ++at) {
        visit(canvas[(box.Top + at / box.Width) * columns + box.Left + at % box.Width], frame.RasterBits[at]);
    }
}

Colour8 colour_in(const ColorMapObject* palette, int index, const InputOptions& options) {
    if (palette == nullptr || index >= palette->ColorCount) {
        refuse_damaged("GIF", "a pixel has no colour in the palette");
    }
    const auto level = static_cast<GifByteType>(index);
    const auto [red, green, blue] =
        options.as_stored ? GifColorType{level, level, level} : palette->Colors[index];
    return {red, green, blue, 255};
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const Raster::Size size = measure(path);
    // There are two canvases, and giflib holds a byte for each pixel of every frame.
    Raster raster(size, Raster::upright, options, 3 + static_cast<double>(size.pages) / 3);
    const Gif gif = open_gif(path);
    const int status = DGifSlurp(gif.get());
    check(status == GIF_OK && gif->ImageCount == size.pages ? GIF_OK : GIF_ERROR, gif->Error);
    const bool has_background =
        gif->SColorMap != nullptr && gif->SBackGroundColor < gif->SColorMap->ColorCount;
    const Colour8 background =
        has_background ? colour_in(gif->SColorMap, gif->SBackGroundColor, options) : Colour8{};
    std::vector<Colour8> canvas(size.rows * size.columns, background);
    for (int page = 0; page < size.pages; ++page) {
        const SavedImage& frame = gif->SavedImages[page];
        const ColorMapObject* const palette =
            frame.ImageDesc.ColorMap != nullptr ? frame.ImageDesc.ColorMap : gif->SColorMap;
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), page, &control);
        const std::vector<Colour8> before =
            control.DisposalMode == DISPOSE_PREVIOUS ? canvas : std::vector<Colour8>();
        // Alpha is dropped, so the first frame keeps the colour under it. Later ones show the frame before.
        for_each_pixel(frame, canvas, size.columns, [&](Colour8& pixel, int index) {
            if (index != control.TransparentColor ||
                (page == 0 && palette != nullptr && index < palette->ColorCount)) {
                pixel = colour_in(palette, index, options);
            }
            pixel[3] = page == 0 && index == control.TransparentColor ? 0 : pixel[3];
        });
        raster.turn_to_page(page, size, Raster::upright);
        for (Index row = 0; row < size.rows; ++row) {
            raster.set_row(row, [&](Index column, Index channel) {
                return canvas[row * size.columns + column][channel] / 255.0;
            });
            raster.set_alpha_row(
                row, [&](Index column) { return canvas[row * size.columns + column][3] / 255.0; });
        }
        if (control.DisposalMode == DISPOSE_PREVIOUS) {
            canvas = before;
        } else if (control.DisposalMode == DISPOSE_BACKGROUND) {
            for_each_pixel(frame, canvas, size.columns,
                           [&](Colour8& pixel, int /*index*/) { pixel = background; });
        }
    }
    return raster.finish("GIF, 8-bit palette");
}

}  // namespace scatterscope
