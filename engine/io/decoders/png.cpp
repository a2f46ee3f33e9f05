#include <fmt/format.h>
#include <png.h>

#include <array>
#include <cctype>

#include "engine/io/decoders/exif.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

/// libpng expects a long jump here. An exception passes through its frames just as well, and runs
/// destructors.
void on_error(png_structp /*png*/, const char* message) {
    refuse_damaged("PNG", message);
}

/// A failed checksum of the pixels is only a warning to libpng.
void on_warning(png_structp png, const char* message) {
    const std::string_view text = message;
    if (text.starts_with("IDAT: ") && !text.ends_with("Too much image data") &&
        !text.ends_with("Extra compressed data")) {
        on_error(png, message);
    }
}

/// libpng reads only the still image of an animation, and would not tell.
int note_animation(png_structp png, png_unknown_chunkp chunk) {
    if (std::string_view(reinterpret_cast<const char*>(chunk->name), 4) == "acTL" && chunk->size >= 4) {
        *static_cast<Index*>(png_get_user_chunk_ptr(png)) = png_get_uint_32(chunk->data);
    }
    const bool optional = std::islower(chunk->name[0]) != 0;
    return optional ? 1 : 0;
}

struct Reader {
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
};

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const auto file = open_for_reading(path);
    const Reader reader;
    const auto& [png, info] = reader;
    png_init_io(png, file.get());
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    Index frames = 1;
    png_set_read_user_chunk_fn(png, &frames, note_animation);
    png_read_info(png, info);
    const int bits = png_get_bit_depth(png, info);
    const int colour = png_get_color_type(png, info);
    const Raster::Size size{1, (colour & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1, png_get_image_height(png, info),
                            png_get_image_width(png, info)};
    const Index sample_bytes = bits == 16 ? 2 : 1;
    Raster::require_room(size, options, static_cast<double>(sample_bytes));
    png_colorp palette = nullptr;
    int palette_size = 0;
    if (colour == PNG_COLOR_TYPE_PALETTE) {
        png_get_PLTE(png, info, &palette, &palette_size);
        png_set_packing(png);  // If libpng looked the colours up, a missing one would be black.
        png_set_check_for_invalid_index(png, 0);  // Only some of its releases check, so we do.
    } else {
        png_set_expand(png);
    }
    png_set_strip_alpha(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    // The orientation may follow the pixels, so they wait here.
    const auto row_bytes = static_cast<Index>(png_get_rowbytes(png, info));
    Buffer<png_byte> stored(size.rows * row_bytes);
    for (Index line = 0; line < passes * size.rows; ++line) {
        png_read_row(png, &stored[line % size.rows * row_bytes], nullptr);
    }
    png_read_end(png, info);
    png_bytep exif = nullptr;
    png_uint_32 exif_bytes = 0;
    png_get_eXIf_1(png, info, &exif_bytes, &exif);
    Raster raster(size, exif_orientation({exif, exif_bytes}), options);
    for (Index row = 0; row < size.rows; ++row) {
        raster.set_row(row, [&](Index column, Index channel) {
            if (colour == PNG_COLOR_TYPE_PALETTE) {
                const int index = stored[row * row_bytes + column];
                if (index >= palette_size) {
                    refuse_damaged("PNG", "a pixel lies beyond its palette");
                }
                return std::array{palette[index].red, palette[index].green, palette[index].blue}[channel] /
                       255.0;
            }
            const png_byte* const sample =
                &stored[row * row_bytes + (column * size.channels + channel) * sample_bytes];
            return bits == 16 ? (sample[0] * 256 + sample[1]) / 65535.0 : sample[0] / 255.0;
        });
    }
    return raster.finish(
        fmt::format("PNG, {}-bit{}", bits, colour == PNG_COLOR_TYPE_PALETTE ? " palette" : ""),
        frames > 1 ? fmt::format("is an animation of {} frames, and only its still image was read", frames)
                   : "");
}

}  // namespace
}  // namespace scatterscope

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
