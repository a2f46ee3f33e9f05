#include <unistd.h>

#include <algorithm>

#include "engine/core/errors.h"
#include "engine/io/decoders/tiff_pages.h"
#include "engine/io/decoders/tiff_samples.h"

namespace scatterscope {
namespace {

Raster::Size page_size(const TiffFile& file, const TiffSamples& samples, Index pages) {
    return {pages, samples.channels(), file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
            file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)};
}

/// One strip or tile, in each plane of samples.
class Block {
public:
    Block(TiffFile& file, const Raster::Size& size, const InputOptions& options)
        : rows(TIFFIsTiled(file.get()) != 0
                   ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                   : std::min<Index>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.rows)),
          columns(TIFFIsTiled(file.get()) != 0 ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : size.columns),
          planes(file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                     ? file.field(TIFFTAG_SAMPLESPERPIXEL)
                     : 1),
          file_(file),
          tiled_(TIFFIsTiled(file.get()) != 0),
          row_bytes_(tiled_ ? TIFFTileRowSize(file.get()) : TIFFScanlineSize(file.get())),
          absent_(planes) {
        file.require(rows > 0 && columns > 0 && row_bytes_ > 0);
        require_memory(static_cast<double>(planes * rows) * static_cast<double>(row_bytes_),
                       options.memory_limit, "one of its tiles", "save it with smaller ones");
        bytes_ = Buffer<std::uint8_t>(planes * rows * row_bytes_);
    }

    /// `shift` is the distance in the file from the directory's own page to this page of its stack.
    void decode(Index top, Index left, Index present_rows, Index shift) {
        TIFF* const tiff = file_.get();
        const Index wanted = (tiled_ ? rows : present_rows) * row_bytes_;
        const bool plain = file_.field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
        for (Index plane = 0; plane < planes; ++plane) {
            const std::uint32_t number =
                tiled_ ? TIFFComputeTile(tiff, left, top, 0, plane) : TIFFComputeStrip(tiff, top, plane);
            const auto start = static_cast<Index>(TIFFGetStrileOffset(tiff, number));
            const auto stored = static_cast<Index>(TIFFGetStrileByteCount(tiff, number));
            absent_[plane] = stored == 0;
            file_.checked([&] {
                if (stored == 0) {
                    return true;
                }
                if (start == 0 || (plain && stored < wanted)) {  // libtiff would read whatever lies there.
                    return false;
                }
                return shift > 0 ? read_raw(start + shift, {row(plane, 0), static_cast<std::size_t>(wanted)})
                                 : (tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                                       tiff, number, row(plane, 0), wanted) == wanted;
            });
        }
    }

    /// A sparse file leaves out the strips and tiles that hold nothing.
    [[nodiscard]] bool absent(Index plane) const { return absent_[plane]; }

    [[nodiscard]] std::uint8_t* row(Index plane, Index line) {
        return &bytes_[(plane * rows + line) * row_bytes_];
    }

    Index rows;
    Index columns;
    Index planes;

private:
    [[nodiscard]] bool read_raw(Index start, std::span<std::uint8_t> target) const {
        for (ssize_t done = 0, count = 0; done < std::ssize(target); done += count) {
            count = pread(TIFFFileno(file_.get()), &target[done], target.size() - done, start + done);
            if (count <= 0) {
                return false;
            }
        }
        const int bits = file_.field(TIFFTAG_BITSPERSAMPLE);
        if (TIFFIsByteSwapped(file_.get()) != 0 && bits % 8 == 0) {
            for (Index at = 0; at < std::ssize(target); at += bits / 8) {
                std::ranges::reverse(target.subspan(at, bits / 8));
            }
        }
        return true;
    }

    TiffFile& file_;
    bool tiled_;
    Index row_bytes_;
    Buffer<std::uint8_t> bytes_;
    std::vector<bool> absent_;
};

/// Subsampled YCbCr outside JPEG is old and rare, and libtiff's general reader knows it.
void read_as_rgb(TiffFile& file, const Raster::Size& size, const InputOptions& options, Raster& raster) {
    const std::uint32_t blocks =
        (TIFFIsTiled(file.get()) != 0 ? TIFFNumberOfTiles : TIFFNumberOfStrips)(file.get());
    for (std::uint32_t number = 0; number < blocks; ++number) {
        if (TIFFGetStrileByteCount(file.get(), number) == 0 || TIFFGetStrileOffset(file.get(), number) == 0) {
            refuse_unsupported("TIFF", "sparse YCbCr samples");
        }
    }
    if (size.channels != 3) {
        refuse_unsupported("TIFF", "YCbCr samples and further bands");
    }
    require_memory(4 * static_cast<double>(size.rows) * static_cast<double>(size.columns),
                   options.memory_limit, "one of its pages", "save it as RGB");
    Buffer<std::uint32_t> pixels(size.rows * size.columns);
    file.checked([&] {
        return TIFFReadRGBAImageOriented(file.get(), size.columns, size.rows, pixels.data(),
                                         file.field(TIFFTAG_ORIENTATION), 1) != 0;
    });
    for (Index row = raster.rows().first; row < raster.rows().end(); ++row) {
        raster.set_row(row, [&](Index column, Index channel) {
            return ((pixels[row * size.columns + column] >> (8 * channel)) & 0xFFU) / 255.0;
        });
    }
}

/// The wanted pixels of the block that starts at `top` and `left`.
void read_block(Block& block, Index top, Index left, const TiffSamples& samples, Raster& raster) {
    const Index end_x = std::min(block.columns, raster.columns().end() - left);
    for (Index y = std::max<Index>(raster.rows().first - top, 0);
         y < std::min(block.rows, raster.rows().end() - top); ++y) {
        for (Index channel = 0; channel < samples.channels(); ++channel) {
            for (Index x = std::max<Index>(raster.columns().first - left, 0); x < end_x; ++x) {
                raster.set(channel, top + y, left + x, samples.channel(channel, [&](Index band) {
                    if (block.absent(block.planes > 1 ? band : 0)) {
                        return samples.absent();
                    }
                    return block.planes > 1 ? samples.read(block.row(band, y), x)
                                            : samples.read(block.row(0, y), x * samples.per_pixel() + band);
                }));
            }
        }
    }
}

void read_page(TiffFile& file, const TiffSamples& samples, const Raster::Size& size, Index shift,
               const InputOptions& options, Raster& raster) {
    if (file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
        if (file.field(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG ||
            file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
            read_as_rgb(file, size, options, raster);
            return;
        }
        TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    Block block(file, size, options);
    for (Index top = raster.rows().first / block.rows * block.rows; top < raster.rows().end();
         top += block.rows) {
        for (Index left = raster.columns().first / block.columns * block.columns;
             left < raster.columns().end(); left += block.columns) {
            block.decode(top, left, std::min(block.rows, size.rows - top), shift);
            read_block(block, top, left, samples, raster);
        }
    }
}

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    TiffFile file(path);
    const TiffPages pages(file);
    file.require(TIFFSetSubDirectory(file.get(), pages.stacks.front().directory) != 0);
    const TiffSamples first(file);
    Raster raster(page_size(file, first, pages.count), file.field(TIFFTAG_ORIENTATION), options, 2);
    Index page = 0;
    for (const TiffPages::Stack& stack : pages.stacks) {
        file.require(TIFFSetSubDirectory(file.get(), stack.directory) != 0);
        const TiffSamples samples(file, &first);
        const Raster::Size size = page_size(file, samples, pages.count);
        for (Index within = 0; within < stack.pages; ++within, ++page) {
            if (raster.pages().holds(page)) {
                raster.turn_to_page(page, size, file.field(TIFFTAG_ORIENTATION));
                read_page(file, samples, size, within * stack.page_bytes, options, raster);
            }
        }
    }
    return raster.finish(first.description(), pages.warning);
}

}  // namespace
}  // namespace scatterscope

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
