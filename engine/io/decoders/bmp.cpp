// BMP is read here because the Python package has no OpenCV, and Debian has no small library that reads all
// of its forms.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

class BmpFile {
public:
    explicit BmpFile(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

    void seek(Index offset) { file_.seekg(offset); }

    void read(std::span<std::uint8_t> bytes) {
        if (!file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
            refuse_damaged("BMP", "it ends early");
        }
    }

    template <class Number>
    [[nodiscard]] Number next() {
        std::array<std::uint8_t, sizeof(Number)> bytes{};
        read(bytes);
        return std::bit_cast<Number>(bytes);
    }

private:
    std::ifstream file_;
};

/// The bits of a pixel that hold red, green and blue.
using BitFields = std::array<std::uint32_t, 3>;
constexpr BitFields byte_masks{0xFF0000, 0xFF00, 0xFF};

struct Header {
    explicit Header(BmpFile& file) {
        constexpr Index info_start = 14;
        file.seek(10);
        pixels_start = file.next<std::uint32_t>();
        const Index info_bytes = file.next<std::uint32_t>();
        const bool oldest_form = info_bytes == 12;
        columns = oldest_form ? file.next<std::uint16_t>() : file.next<std::int32_t>();
        const Index height = oldest_form ? file.next<std::uint16_t>() : file.next<std::int32_t>();
        rows = std::abs(height);
        orientation = height < 0 ? Raster::upright : Raster::bottom_up;
        std::ignore = file.next<std::uint16_t>();  // The planes, of which there is always one.
        bits = file.next<std::uint16_t>();
        // Later forms only add fields, and those that a file leaves out are zero.
        const Index compression = info_bytes >= 20 ? file.next<std::uint32_t>() : 0;
        pixel_bytes = info_bytes >= 24 ? file.next<std::uint32_t>() : 0;
        run_lengths = (compression == 1 && bits == 8) || (compression == 2 && bits == 4);
        const bool has_masks = (compression == 3 || compression == 6) && (bits == 16 || bits == 32);
        const bool plain =
            compression == 0 && std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, bits) > 0;
        if (!plain && !run_lengths && !has_masks) {
            throw Refusal(
                fmt::format("it is a BMP file with {} bits a pixel and compression {}, which is "
                            "unsupported; convert it to PNG",
                            bits, compression));
        }
        if (has_masks) {
            file.seek(info_start + 40);
            masks = file.next<BitFields>();
            alpha_mask = info_bytes >= 56 || compression == 6 ? file.next<std::uint32_t>() : 0;
        } else if (bits == 32) {
            alpha_mask = 0xFF000000;
        } else if (bits == 16) {
            masks = {0x7C00, 0x3E0, 0x1F};
        } else if (bits <= 8) {
            read_palette(file, info_start + info_bytes, oldest_form ? 3 : 4);
        }
    }

    /// The palette fills the room before the pixels.
    void read_palette(BmpFile& file, Index start, std::size_t entry_bytes) {
        Index count = std::min(Index{1} << bits, (pixels_start - start) / static_cast<Index>(entry_bytes));
        for (file.seek(start); count > 0; --count) {
            std::array<std::uint8_t, 4> entry{};
            file.read({entry.data(), entry_bytes});
            palette.push_back(std::bit_cast<std::uint32_t>(entry) & 0xFFFFFFU);
        }
    }

    /// Writers put all sorts in that field, so it counts only if the file bears it out.
    void require_declared_length(Index row_bytes, Index file_bytes) const {
        if (!run_lengths && pixel_bytes > rows * row_bytes + 2 && pixels_start + pixel_bytes == file_bytes) {
            require_as_declared("BMP", {1, 1, rows, columns}, rows * row_bytes, pixel_bytes);
        }
    }

    /// Of a pixel, from 0 to 1.
    [[nodiscard]] double level(std::uint32_t pixel, Index channel) const {
        if (bits <= 8 && pixel >= palette.size()) {
            refuse_damaged("BMP", "a pixel lies beyond its palette");
        }
        return static_cast<double>((bits <= 8 ? palette[pixel] : pixel) & masks[channel]) / masks[channel];
    }

    [[nodiscard]] bool grey() const {
        return bits <= 8 && std::ranges::all_of(
                                palette, [](std::uint32_t rgb) { return rgb == (rgb & 0xFFU) * 0x10101U; });
    }

    Index pixels_start;
    Index pixel_bytes;  ///< Zero if the file does not say.
    Index rows;
    Index columns;
    int orientation;
    int bits;
    bool run_lengths;
    BitFields masks = byte_masks;
    std::uint32_t alpha_mask = 0;
    std::vector<std::uint32_t> palette;
};

/// Pixel `column` of a packed row. Those under a byte come highest first.
std::uint32_t pixel_at(const std::uint8_t* row, Index column, int bits) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, row + column * bits / 8, (bits + 7) / 8);
    return bits < 8 ? (pixel >> (8 - bits - column * bits % 8)) & ((1U << bits) - 1) : pixel;
}

/// A byte for each pixel. Those that the runs pass over take the palette's first colour.
std::vector<std::uint8_t> expand_runs(BmpFile& file, const Header& header) {
    enum Escape : std::uint8_t { EndOfRow, EndOfImage, Jump };
    std::vector<std::uint8_t> pixels(header.rows * header.columns);
    Index row = 0;
    Index column = 0;
    const auto put = [&](std::uint32_t pixel) {
        if (column >= round_up(header.columns, 32 / header.bits)) {
            refuse_damaged("BMP", "a run passes the end of its row");
        }
        if (column++ < header.columns) {  // Some writers encode a row's padding too.
            pixels[row * header.columns + column - 1] = pixel;
        }
    };
    while (row < header.rows) {
        const auto [count, code] = file.next<std::array<std::uint8_t, 2>>();
        if (count > 0) {
            for (Index at = 0; at < Index{count}; ++at) {
                put(pixel_at(&code, at % (8 / header.bits), header.bits));
            }
        } else if (code == EndOfRow) {
            ++row;
            column = 0;
        } else if (code == EndOfImage) {
            break;
        } else if (code == Jump) {
            column += file.next<std::uint8_t>();
            row += file.next<std::uint8_t>();
        } else {
            std::vector<std::uint8_t> literal(round_up(Index{code} * header.bits, 16) / 8);
            file.read(literal);
            for (Index at = 0; at < Index{code}; ++at) {
                put(pixel_at(literal.data(), at, header.bits));
            }
        }
    }
    return pixels;
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    BmpFile file(path);
    const Header header(file);
    if (std::ranges::count(header.masks, 0) > 0) {
        refuse_damaged("BMP", "one of its colours has no bits");
    }
    const bool indices = header.bits <= 8 && options.as_stored;
    const Raster::Size size{1, indices || header.grey() ? 1 : 3, header.rows, header.columns};
    Raster raster(size, header.orientation, options, 1);
    file.seek(header.pixels_start);
    const std::vector expanded = header.run_lengths ? expand_runs(file, header) : std::vector<std::uint8_t>();
    std::vector<std::uint8_t> packed(header.run_lengths ? 0 : round_up(header.columns * header.bits, 32) / 8);
    header.require_declared_length(std::ssize(packed), static_cast<Index>(file_size(path)));
    bool has_alpha = false;  // Most writers leave its bits at zero.
    for (Index row = 0; row < header.rows; ++row) {
        if (!header.run_lengths) {
            file.read(packed);
        }
        raster.set_row(row, [&](Index column, Index channel) {
            const std::uint32_t pixel = header.run_lengths ? expanded[row * header.columns + column]
                                                           : pixel_at(packed.data(), column, header.bits);
            return indices ? pixel : header.level(pixel, channel);
        });
        if (header.alpha_mask != 0) {
            raster.set_alpha_row(row, [&](Index column) {
                const std::uint32_t alpha = pixel_at(packed.data(), column, header.bits) & header.alpha_mask;
                has_alpha = has_alpha || alpha != 0;
                return static_cast<double>(alpha) / header.alpha_mask;
            });
        }
    }
    Image image = raster.finish(fmt::format("BMP, {} bits a pixel", header.bits));
    if (!has_alpha) {
        image.alpha = {};
    }
    return image;
}

}  // namespace scatterscope
