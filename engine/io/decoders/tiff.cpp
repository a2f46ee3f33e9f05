#include <algorithm>

#include "engine/io/decoders/tiff_channels.h"
#include "engine/io/decoders/tiff_pages.h"
#include "engine/io/decoders/tiff_samples.h"

namespace scatterscope {
namespace {

Raster::Size page_size(const TiffFile& file, const TiffSamples& samples) {
    return {1, samples.channels(), file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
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
        if (!file_.read_at(start, std::as_writable_bytes(target))) {
            return false;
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
void read_as_rgb(TiffFile& file, const Raster::Size& size, Index first_channel, const InputOptions& options,
                 Raster& raster) {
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
    // It takes a plain tile for damaged unless its buffer is just that size, and its own is rounded up.
    const bool plain_tiles =
        TIFFIsTiled(file.get()) != 0 && file.field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    const Index tile_bytes = plain_tiles ? TIFFTileSize(file.get()) : 0;
    require_memory(static_cast<double>(tile_bytes), options.memory_limit, "one of its tiles",
                   "save it as RGB");
    Buffer<std::uint8_t> tile(tile_bytes);
    file.checked([&] {
        if (tile_bytes > 0) {
            TIFFReadBufferSetup(file.get(), tile.data(), tile_bytes);
        }
        const int done = TIFFReadRGBAImageOriented(file.get(), size.columns, size.rows, pixels.data(),
                                                   file.field(TIFFTAG_ORIENTATION), 1);
        return (tile_bytes == 0 || TIFFReadBufferSetup(file.get(), nullptr, tile_bytes) != 0) && done != 0;
    });
    for (Index row = raster.rows().first; row < raster.rows().end(); ++row) {
        for (Index column = raster.columns().first; column < raster.columns().end(); ++column) {
            for (Index channel = 0; channel < 3; ++channel) {
                raster.set(first_channel + channel, row, column,
                           ((pixels[row * size.columns + column] >> (8 * channel)) & 0xFFU) / 255.0);
            }
        }
    }
}

/// Calls `visit(row, column, sample)` for these pixels of a page, where `sample(band)` is a stored number.
template <class Visit>
void for_each_pixel(TiffFile& file, const TiffSamples& samples, Index shift, const Interval& rows,
                    const Interval& columns, const InputOptions& options, Visit visit) {
    const Raster::Size size = page_size(file, samples);
    Block block(file, size, options);
    const auto visit_block = [&](Index top, Index left) {
        block.decode(top, left, std::min(block.rows, size.rows - top), shift);
        const Index end_x = std::min(block.columns, columns.end() - left);
        for (Index y = std::max<Index>(rows.first - top, 0); y < std::min(block.rows, rows.end() - top);
             ++y) {
            for (Index x = std::max<Index>(columns.first - left, 0); x < end_x; ++x) {
                visit(top + y, left + x, [&](Index band) {
                    if (block.absent(block.planes > 1 ? band : 0)) {
                        return samples.absent();
                    }
                    return block.planes > 1 ? samples.read(block.row(band, y), x)
                                            : samples.read(block.row(0, y), x * samples.per_pixel() + band);
                });
            }
        }
    };
    for (Index top = rows.first / block.rows * block.rows; top < rows.end(); top += block.rows) {
        for (Index left = columns.first / block.columns * block.columns; left < columns.end();
             left += block.columns) {
            visit_block(top, left);
        }
    }
}

/// libtiff trusts the file's colour model, though a JFIF stream holds luma and chroma.
void require_declared_colours(const TiffFile& file) {
    std::array<char, 10> start{};
    if (file.field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB &&
        file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG && file.field(TIFFTAG_SAMPLESPERPIXEL) == 3 &&
        file.read_at(TIFFGetStrileOffset(file.get(), 0), std::as_writable_bytes(std::span(start))) &&
        std::string_view(start.data(), start.size()).ends_with("JFIF")) {
        refuse_damaged("TIFF", "its JPEG data's colour model is YCbCr, not the RGB declared");
    }
}

void read_page(TiffFile& file, const TiffSamples& samples, Index shift, Index first_channel,
               const InputOptions& options, Raster& raster) {
    const int compression = file.field(TIFFTAG_COMPRESSION);
    raster.lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG ||
                   compression == COMPRESSION_WEBP;
    require_declared_colours(file);
    if (file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
        if (compression != COMPRESSION_JPEG || file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
            read_as_rgb(file, page_size(file, samples), first_channel, options, raster);
            return;
        }
        TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    const std::optional alpha = options.as_stored ? samples.alpha() : std::nullopt;
    for_each_pixel(file, samples, shift, raster.rows(), raster.columns(), options,
                   [&](Index row, Index column, auto sample) {
                       for (Index channel = 0; channel < samples.channels(); ++channel) {
                           raster.set(first_channel + channel, row, column, samples.channel(channel, sample));
                       }
                       if (alpha) {
                           raster.set_alpha(row, column, sample(*alpha));
                       }
                   });
}

/// GDAL's internal mask, in the current directory, is 0 where the page just read has no data.
void apply_mask(TiffFile& file, const Raster::Size& page, Index first_channel, const InputOptions& options,
                Raster& raster) {
    const TiffSamples flags(file, true);
    const Raster::Size size = page_size(file, flags);
    if (size.rows != page.rows || size.columns != page.columns) {
        refuse_unsupported("TIFF", "an internal mask of another size than its image");
    }
    for_each_pixel(file, flags, 0, raster.rows(), raster.columns(), options,
                   [&](Index row, Index column, auto sample) {
                       for (Index channel = 0; channel < page.channels; ++channel) {
                           if (sample(std::min(channel, flags.per_pixel() - 1)) == 0) {
                               raster.set(first_channel + channel, row, column, std::nan(""));
                           }
                       }
                   });
}

/// Whether the current directory is from tifffile or GDAL, which leaves no name but GeoTIFF's tags or its
/// own.
bool tags_alpha_by_default(const TiffFile& file) {
    const std::array<std::uint32_t, 5> tags{33550, 34264, 34735, 42112, 42113};
    return file.text(TIFFTAG_SOFTWARE).starts_with("tifffile") ||
           std::ranges::any_of(tags, [&](std::uint32_t tag) { return file.values(tag).first > 0; });
}

/// A doubtful alpha band is data unless it is just opaque or transparent. From other writers, it may also
/// have soft edges, as long as a fair part is opaque.
bool alpha_is_data(TiffFile& file, const TiffPages& pages, const TiffSamples& first,
                   const InputOptions& options) {
    const bool by_default = tags_alpha_by_default(file);
    Index pixels = 0;
    Index opaque = 0;
    Index between = 0;
    for (const TiffPages::Stack& stack : pages.stacks) {
        file.require(TIFFSetSubDirectory(file.get(), stack.directory) != 0);
        const TiffSamples samples(file, options.as_stored, &first);
        const Raster::Size size = page_size(file, samples);
        for (Index within = 0; samples.has_doubtful_alpha() && within < stack.pages; ++within) {
            for_each_pixel(file, samples, within * stack.page_bytes, {0, size.rows}, {0, size.columns},
                           options, [&](Index /*row*/, Index /*column*/, auto sample) {
                               const double value = sample(3);
                               ++pixels;
                               opaque += samples.is_opaque(value) ? 1 : 0;
                               between += std::abs(value) > 0 && !samples.is_opaque(value) ? 1 : 0;
                           });
        }
    }
    return between > 0 && (by_default || 10 * opaque < pixels);
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const TiffPages pages(path);
    TiffFile file(path);
    const auto turn_to = [&](std::uint64_t directory) {
        file.require(TIFFSetSubDirectory(file.get(), directory) != 0);
    };
    turn_to(pages.stacks.front().directory);
    const TiffChannels channels(file, pages.count, options);
    const auto image_size = [&](Raster::Size page) {
        return Raster::Size{pages.count / channels.count, page.channels * channels.count, page.rows,
                            page.columns};
    };
    TiffSamples first(file, options.as_stored);
    if (first.has_doubtful_alpha()) {
        if (!options.region) {
            Raster::require_room(image_size(page_size(file, first)), options);
        }
        if (options.known_channels > 0 ? options.known_channels > first.channels() * channels.count
                                       : alpha_is_data(file, pages, first, options)) {
            first.take_alpha_as_data();
        }
        turn_to(pages.stacks.front().directory);
    }
    Raster raster(image_size(page_size(file, first)), file.field(TIFFTAG_ORIENTATION), options, 2);
    auto place = channels.places.begin();
    for (const TiffPages::Stack& stack : pages.stacks) {
        turn_to(stack.directory);
        const TiffSamples samples(file, options.as_stored, &first);
        const Raster::Size size = page_size(file, samples);
        for (Index within = 0; within < stack.pages; ++within, ++place) {
            if (!raster.pages().holds(place->image)) {
                continue;
            }
            raster.turn_to_page(place->image, image_size(size), file.field(TIFFTAG_ORIENTATION));
            read_page(file, samples, within * stack.page_bytes, place->channel * size.channels, options,
                      raster);
            if (stack.mask != 0) {
                turn_to(stack.mask);
                apply_mask(file, size, place->channel * size.channels, options, raster);
                turn_to(stack.directory);
            }
        }
    }
    raster.storage = first.storage();
    Image image =
        raster.finish(first.description(), pages.warning.empty() ? channels.warning : pages.warning);
    image.slices = channels.slices;
    image.voxels = channels.voxels;
    return image;
}

}  // namespace scatterscope
