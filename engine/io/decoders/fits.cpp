#include <fitsio.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <fstream>
#include <optional>
#include <vector>

#include "engine/core/errors.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/decoders/unpack.h"

namespace scatterscope {
namespace {

constexpr int most_axes = 9;
constexpr Index block_bytes = 2880;

struct CloseFits {
    void operator()(fitsfile* file) const {
        int ignored = 0;
        fits_close_file(file, &ignored);
    }
};

/// CFITSIO's calls do nothing once one has failed, so one check can follow several.
void check(int status) {
    if (status != 0) {
        std::array<char, FLEN_STATUS> text{};
        fits_get_errstatus(status, text.data());
        fits_clear_errmsg();
        refuse_damaged("FITS", text.data());
    }
}

double keyword(fitsfile* file, const char* name, double fallback) {
    int status = 0;
    double value = 0;
    return fits_read_key(file, TDOUBLE, name, &value, nullptr, &status) == 0 ? value : fallback;
}

/// A compressed file, or one whose last block is not whole, is read from memory. CFITSIO could unpack it, but
/// chooses how by the path's spelling, and knows no memory limit.
class FitsFile {
public:
    FitsFile(const std::filesystem::path& path, double memory_limit)
        : bytes_(static_cast<Index>(std::filesystem::file_size(path))) {
        int status = 0;
        fitsfile* opened = nullptr;
        if (std::ifstream(path).peek() == 'S' && bytes_ % block_bytes == 0) {
            // The plain call would take brackets in a name for a filter.
            fits_open_diskfile(&opened, std::filesystem::absolute(path).c_str(), READONLY, &status);
        } else {
            load(path, memory_limit);
            fits_open_memfile(&opened, "image", READONLY, &address_, &padded_bytes_, 0, nullptr, &status);
        }
        check(status);
        file_.reset(opened);
    }

    [[nodiscard]] fitsfile* get() const { return file_.get(); }

    /// Of the current unit: only its padding may be missing.
    void require_whole() const {
        int status = 0;
        LONGLONG start = 0;
        fits_get_hduaddrll(get(), nullptr, &start, nullptr, &status);
        check(status);
        // These are the stored unit's own keywords, so they also hold for the table of a tile-compressed
        // image.
        double values = 1;
        for (int axis = 1; axis <= static_cast<int>(keyword(get(), "NAXIS", 0)); ++axis) {
            values *= keyword(get(), fmt::format("NAXIS{}", axis).c_str(), 0);
        }
        const double needed =
            (values + keyword(get(), "PCOUNT", 0)) * std::abs(keyword(get(), "BITPIX", 0)) / 8;
        if (needed > static_cast<double>(bytes_ - start)) {
            refuse_damaged("FITS", "it ends before its last pixel");
        }
    }

private:
    void load(const std::filesystem::path& path, double memory_limit) {
        unpack(path, [&](std::string_view piece) {
            if (content_.empty() && !piece.empty() && !piece.starts_with("SIMPLE  =")) {
                throw Refusal(
                    "it is compressed, which is unsupported for anything but FITS; unpack it first");
            }
            // A string that grows is held twice for a moment.
            require_memory(2 * static_cast<double>(content_.size() + piece.size()), memory_limit,
                           "unpacking it so far", "unpack it on the disk first");
            content_ += piece;
        });
        bytes_ = std::ssize(content_);
        content_.resize(round_up(std::max<Index>(bytes_, 1), block_bytes));
        address_ = content_.data();
        padded_bytes_ = content_.size();
    }

    Index bytes_;
    std::string content_;

    // CFITSIO keeps pointers to these two.
    void* address_ = nullptr;
    std::size_t padded_bytes_ = 0;

    std::unique_ptr<fitsfile, CloseFits> file_;
};

/// Empty unless the current unit is an image. Axes past the second make pages.
std::optional<Raster::Size> image_size(fitsfile* file, int& status) {
    int type = 0;
    int axes = 0;
    std::array<LONGLONG, most_axes> lengths{};
    if (fits_get_hdu_type(file, &type, &status) == 0 && type == IMAGE_HDU) {
        fits_get_img_paramll(file, most_axes, nullptr, &axes, lengths.data(), &status);
    }
    if (status != 0 || axes < 2 || axes > most_axes || lengths[0] <= 0) {
        return std::nullopt;
    }
    return Raster::Size{element_count({lengths.begin() + 2, lengths.begin() + axes}), 1, lengths[1],
                        lengths[0]};
}

/// Moves to the first image, which many instruments put in an extension.
Raster::Size find_image(fitsfile* file) {
    for (int status = 0; status != END_OF_FILE; fits_movrel_hdu(file, 1, nullptr, &status)) {
        if (const std::optional size = image_size(file, status)) {
            return *size;
        }
        check(status);
    }
    throw Refusal("it is a FITS file with no image of two or more axes");
}

std::string warning_of_later_images(fitsfile* file) {
    Index count = 1;
    for (int status = 0; fits_movrel_hdu(file, 1, nullptr, &status) == 0;) {
        count += image_size(file, status) ? 1 : 0;
    }
    fits_clear_errmsg();
    return count > 1 ? fmt::format("holds {} images, and only the first was read", count) : "";
}

void verify_checksums(fitsfile* file) {
    int status = 0;
    int data = 0;
    int unit = 0;
    check(fits_verify_chksum(file, &data, &unit, &status));
    if (data < 0) {
        refuse_damaged("FITS", "the checksum of its pixels fails");
    }
    if (unit < 0) {
        refuse_damaged("FITS", "its checksum fails; if its header was edited, write the checksum again");
    }
}

/// Unsigned samples are stored as signed ones, offset by half their range. Any other scaling gives physical
/// values.
double white_level(fitsfile* file, int bitpix) {
    const double unsigned_zero = bitpix == BYTE_IMG ? 0 : std::ldexp(1, bitpix - 1);
    return bitpix > 0 && keyword(file, "BSCALE", 1) == 1 && keyword(file, "BZERO", 0) == unsigned_zero
               ? std::ldexp(1, bitpix) - 1
               : 1;
}

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const FitsFile file(path, options.memory_limit);
    fitsfile* const opened = file.get();
    const Raster::Size size = find_image(opened);
    int status = 0;
    int bitpix = 0;
    check(fits_get_img_type(opened, &bitpix, &status));
    const bool tiled = fits_is_compressed_image(opened, &status) != 0;
    if (tiled && bitpix == LONGLONG_IMG) {  // CFITSIO would take them for doubles.
        refuse_unsupported("FITS", "tile compression of 64-bit integers");
    }
    const int orientation = options.fits_rows == FitsRows::Stored ? Raster::upright : Raster::bottom_up;
    Raster raster(size, orientation, options);
    file.require_whole();
    verify_checksums(opened);
    const double white = white_level(opened, bitpix);
    // Plain floats carry their own NaN, and CFITSIO's check would also change infinities and denormals.
    double blank = bitpix > 0 || tiled ? std::nan("") : 0;
    std::vector<double> line(size.columns);
    for (Index page = 0; page < size.pages; ++page) {
        raster.turn_to_page(page, size, orientation);
        for (Index row = 0; row < size.rows; ++row) {
            int any_blank = 0;
            check(fits_read_img(opened, TDOUBLE, 1 + (page * size.rows + row) * size.columns, size.columns,
                                &blank, line.data(), &any_blank, &status));
            raster.set_row(row, [&](Index column, Index /*channel*/) { return line[column] / white; });
        }
    }
    return raster.finish(fmt::format("FITS, {}-bit{}", std::abs(bitpix), bitpix < 0 ? " float" : ""),
                         warning_of_later_images(opened));
}

}  // namespace
}  // namespace scatterscope

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
