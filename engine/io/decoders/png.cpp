#include <fmt/format.h>
#include <png.h>

#include <array>
#include <cctype>

#include "engine/core/uncopyable.h"
#include "engine/io/decoders/exif.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

/// libpng expects a long jump here. An exception passes through its frames just as well, and runs
/// destructors.
void on_error(png_structp /*png*/, const char* message) {
    refuse_damaged("PNG", message);
}

/// A failed checksum of the pixels, or more of them than were declared, is only a warning to libpng.
void on_warning(png_structp png, const char* message) {
    const std::string_view text = message;
    if (text.starts_with("IDAT: ") && !text.ends_with("Extra compressed data")) {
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

struct Reader : Uncopyable {
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
};

class Palette {
public:
    Palette(png_structp png, png_infop info) {
        png_get_PLTE(png, info, &colours_, &size_);
        png_get_tRNS(png, info, &opacities_, &opacity_count_, nullptr);
    }

    [[nodiscard]] double level(int index, Index channel) const {
        if (index >= size_) {
            refuse_damaged("PNG", "a pixel lies beyond its palette");
        }
        return std::array{colours_[index].red, colours_[index].green, colours_[index].blue}[channel] / 255.0;
    }

    [[nodiscard]] double opacity(int index) const {
        return index < opacity_count_ ? opacities_[index] / 255.0 : 1;
    }

private:
    png_colorp colours_ = nullptr;
    int size_ = 0;
    png_bytep opacities_ = nullptr;
    int opacity_count_ = 0;
};

}  // namespace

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
    const bool indexed = colour == PNG_COLOR_TYPE_PALETTE;
    const bool coloured = (colour & PNG_COLOR_MASK_COLOR) != 0 && !(indexed && options.as_stored);
    const Raster::Size size{1, coloured ? 3 : 1, png_get_image_height(png, info),
                            png_get_image_width(png, info)};
    const Index sample_bytes = bits == 16 ? 2 : 1;
    Raster::require_room(size, options, static_cast<double>(sample_bytes));
    const Palette palette(png, info);
    if (indexed) {
        png_set_packing(png);  // If libpng looked the colours up, a missing one would be black.
        png_set_check_for_invalid_index(png, 0);  // Only some of its releases check, so we do.
    } else {
        png_set_expand(png);
    }
    if (!options.as_stored) {
        png_set_strip_alpha(png);
    }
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
    const Index samples = png_get_channels(png, info);
    for (Index row = 0; row < size.rows; ++row) {
        const png_byte* const line = &stored[row * row_bytes];
        const auto level = [&](Index column, Index channel) {
            const png_byte* const sample = line + (column * samples + channel) * sample_bytes;
            return bits == 16 ? (sample[0] * 256 + sample[1]) / 65535.0 : sample[0] / 255.0;
        };
        raster.set_row(row, [&](Index column, Index channel) {
            return indexed && !options.as_stored ? palette.level(line[column], channel)
                                                 : level(column, channel);
        });
        if (indexed) {
            raster.set_alpha_row(row, [&](Index column) { return palette.opacity(line[column]); });
        } else if (samples > size.channels) {
            raster.set_alpha_row(row, [&](Index column) { return level(column, size.channels); });
        }
    }
    raster.storage = storage_of(bits == 16 ? 65535 : 255);
    return raster.finish(
        fmt::format("PNG, {}-bit{}", bits, indexed ? " palette" : ""),
        frames > 1 ? fmt::format("is an animation of {} frames, and only its still image was read", frames)
                   : "");
}

}  // namespace scatterscope
