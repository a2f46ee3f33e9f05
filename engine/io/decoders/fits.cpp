#include <fmt/format.h>

#include <array>
#include <cmath>
#include <fstream>
#include <optional>
#include <set>
#include <vector>

#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/io/decoders/fits_voxels.h"
#include "engine/io/decoders/raster.h"
#include "engine/io/decoders/unpack.h"

namespace scatterscope {
namespace {

constexpr int most_axes = 9;
constexpr Index block_bytes = 2880;

/// CFITSIO's calls do nothing once one has failed, so one check can follow several.
void check(int status) {
    if (status != 0) {
        refuse_damaged("FITS", fits_failure(status));
    }
}

/// A compressed file, or one whose last block is not whole, is read from memory. CFITSIO could unpack it, but
/// chooses how by the path's spelling, and knows no memory limit.
class FitsFile {
public:
    FitsFile(const std::filesystem::path& path, double memory_limit)
        : path_(path), bytes_(static_cast<Index>(std::filesystem::file_size(path))) {
        int status = 0;
        fitsfile* opened = nullptr;
        if (std::ifstream(path, std::ios::binary).peek() == 'S' && bytes_ % block_bytes == 0) {
            // The plain call would take brackets in a name for a filter.
            fits_open_diskfile(&opened, std::filesystem::absolute(path).string().c_str(), READONLY, &status);
        } else {
            load(path, memory_limit);
            fits_open_memfile(&opened, "image", READONLY, &address_, &padded_bytes_, 0, nullptr, &status);
        }
        check(status);
        file_.reset(opened);
    }

    [[nodiscard]] fitsfile* get() const { return file_.get(); }

    /// Of the current unit: only its padding may be missing, and no further row or column may follow it.
    void require_whole(const Raster::Size& size) const {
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
        if (fits_is_compressed_image(get(), &status) == 0 && needed > 0 &&
            holds_pixels_at(start + static_cast<Index>(needed), std::min(size.rows, size.columns))) {
            refuse_damaged("FITS", "it holds more pixels than its header declares");
        }
    }

private:
    /// Padding is zeros, or from careless writers, anything up to the very end of the block.
    [[nodiscard]] bool holds_pixels_at(Index end, Index least_bytes) const {
        const Index padding = round_up(end, block_bytes) - end;
        std::string rest(padding + block_bytes, '\0');
        if (content_.empty()) {
            std::ifstream(path_, std::ios::binary).seekg(end).read(rest.data(), std::ssize(rest));
        } else {
            content_.copy(rest.data(), rest.size(), end);
        }
        if (rest.substr(padding, 8) == "XTENSION" || rest.substr(padding, 6) == "SIMPLE") {
            rest.resize(padding);
        }
        const std::string filler{'\0', ' '};
        const auto used = static_cast<Index>(rest.find_last_not_of(filler) + 1);
        const bool follows_on = padding == 0 || std::cmp_less(rest.find_first_not_of(filler), padding);
        return follows_on && used >= std::min(least_bytes, block_bytes / 2) &&
               (used > padding || used + 8 < padding);
    }

    void load(const std::filesystem::path& path, double memory_limit) {
        UnpackedFile read(path);
        std::string buffer(1 << 16, '\0');
        while (const Index count = read(buffer)) {
            const std::string_view piece = std::string_view(buffer).substr(0, count);
            if (content_.empty() && !piece.starts_with("SIMPLE  =")) {
                throw Refusal(
                    "it is compressed, which is unsupported for anything but FITS, or NIfTI and MRC with "
                    "gzip; unpack it first");
            }
            // A string that grows is held twice for a moment.
            require_memory(2 * static_cast<double>(content_.size() + piece.size()), memory_limit,
                           "unpacking it so far", "unpack it on the disk first");
            content_ += piece;
        }
        bytes_ = std::ssize(content_);
        content_.resize(round_up(std::max<Index>(bytes_, 1), block_bytes));
        address_ = content_.data();
        padded_bytes_ = content_.size();
    }

    std::filesystem::path path_;
    Index bytes_;
    std::string content_;

    // CFITSIO keeps pointers to these two.
    void* address_ = nullptr;
    std::size_t padded_bytes_ = 0;

    FitsHandle file_;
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

/// Each as it can be chosen, with any name, as in "[1] SCI". It leaves the file at another unit.
std::vector<std::string> image_names(fitsfile* file) {
    std::vector<std::string> names;
    for (int unit = 0, status = 0; fits_movabs_hdu(file, unit + 1, nullptr, &status) == 0; ++unit) {
        if (image_size(file, status)) {
            const std::string name = text_keyword(file, "EXTNAME");
            names.push_back(fmt::format("[{}]{}{}", unit, name.empty() ? "" : " ", name));
        }
    }
    fits_clear_errmsg();
    return names;
}

std::string listed(std::vector<std::string> names) {
    constexpr std::size_t most_names = 6;
    if (names.size() > most_names) {
        names.resize(most_names);
        names.back() = "a later one";
    }
    return list_alternatives(names);
}

/// Moves to the image that `choice` names, as in "[2]", "[SCI]" or "[SCI,2]".
Raster::Size find_image(fitsfile* file, const std::string& choice) {
    int status = 0;
    int number = 0;
    int version = 0;
    int type = ANY_HDU;
    std::array<char, FLEN_FILENAME> name{};
    // CFITSIO would go on to a table's cell after a semicolon.
    if (std::string inner = choice.substr(1, choice.size() - 2);
        inner.size() < FLEN_VALUE && inner.find(';') == std::string::npos) {
        std::array<char, FLEN_FILENAME> unused{};
        fits_parse_extspec(inner.data(), &number, name.data(), &version, &type, unused.data(), unused.data(),
                           &status);
        if (name[0] == 0) {
            fits_movabs_hdu(file, number + 1, nullptr, &status);
        } else {
            fits_movnam_hdu(file, type, name.data(), version, &status);
        }
        if (const std::optional size = image_size(file, status)) {
            return *size;
        }
    }
    const std::vector<std::string> names = image_names(file);
    throw Refusal(fmt::format("it is a FITS file with no image {}{}", choice,
                              names.empty() ? "" : "; choose " + listed(names)));
}

std::string warning_of_later_images(fitsfile* file) {
    const std::vector<std::string> names = image_names(file);
    return names.size() < 2 ? ""
                            : fmt::format(
                                  "holds {} images, and only the first was read; to choose one, put "
                                  "its number in brackets after the file's name: {}",
                                  names.size(), listed(names));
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

/// Of the current unit, as if it were not compressed. Those whose keys `cards` already has are left out.
void add_cards(fitsfile* file, std::vector<std::string>& cards) {
    constexpr std::size_t card_length = FLEN_CARD - 1;
    constexpr std::array of_storage{TYP_STRUC_KEY, TYP_CMPRS_KEY, TYP_SCAL_KEY, TYP_NULL_KEY,
                                    TYP_RANG_KEY,  TYP_HDUID_KEY, TYP_CKSUM_KEY};
    int status = 0;
    int count = 0;
    char* text = nullptr;
    fits_convert_hdr2str(file, 0, nullptr, 0, &text, &count, &status);
    const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
    check(status);
    // Commentary has no value, and so no key to repeat.
    const auto key_of = [](const std::string& card) {
        return card[8] == '=' || card.starts_with("HIERARCH") ? card.substr(0, card.find('=')) : "";
    };
    std::set<std::string> known{"INHERIT "};
    std::ranges::transform(cards, std::inserter(known, known.end()), key_of);
    known.erase("");
    bool kept = false;
    for (std::string_view rest = text; rest.size() >= card_length; rest.remove_prefix(card_length)) {
        std::string card(rest.substr(0, card_length));
        if (!card.starts_with("CONTINUE")) {
            kept = std::ranges::count(of_storage, fits_get_keyclass(card.data())) == 0 &&
                   !known.contains(key_of(card));
        }
        if (kept) {
            cards.push_back(std::move(card));
        }
    }
}

Shape axis_lengths(fitsfile* file) {
    int status = 0;
    int axes = 0;
    std::array<LONGLONG, most_axes> lengths{};
    check(fits_get_img_paramll(file, most_axes, nullptr, &axes, lengths.data(), &status));
    return {lengths.begin(), lengths.begin() + axes};
}

/// It may leave the file at another unit.
FitsHeader header_of(fitsfile* file, double white) {
    int status = 0;
    FitsHeader header{{}, axis_lengths(file), white};
    add_cards(file, header.cards);
    if (text_keyword(file, "INHERIT") == "T" && fits_movabs_hdu(file, 1, nullptr, &status) == 0) {
        add_cards(file, header.cards);
    }
    return header;
}

Tensor with_planes_as_channels(Tensor pages, Index channels) {
    const Shape shape{pages.shape()[0] / channels, channels, pages.rows(), pages.columns()};
    return std::move(pages).reshaped(shape);
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const FitsFile file(file_of(path), options.memory_limit);
    fitsfile* const opened = file.get();
    const std::string choice = choice_in(path);
    const Raster::Size size = choice.empty() ? find_image(opened) : find_image(opened, choice);
    int status = 0;
    int bitpix = 0;
    check(fits_get_img_type(opened, &bitpix, &status));
    const bool tiled = fits_is_compressed_image(opened, &status) != 0;
    if (tiled && bitpix == LONGLONG_IMG) {  // CFITSIO would take them for doubles.
        refuse_unsupported("FITS", "tile compression of 64-bit integers");
    }
    // They are valid, but CFITSIO 4.2 reads only its own form of them, which has a second column.
    if (tiled && text_keyword(opened, "ZCMPTYPE") == "NOCOMPRESS" && keyword(opened, "TFIELDS", 0) < 2) {
        refuse_unsupported("FITS", "NOCOMPRESS tiles");
    }
    const int orientation = options.fits_rows == FitsRows::Stored ? Raster::upright : Raster::bottom_up;
    Raster raster(size, orientation, options);
    file.require_whole(size);
    verify_checksums(opened);
    const double white = white_level(opened, bitpix);
    const bool real = bitpix < 0 || keyword(opened, "BSCALE", 1) != 1 || keyword(opened, "BZERO", 0) != 0;
    const std::string unscaled = real ? float_storage : signed_storage;
    raster.storage = white > 1 ? storage_of(white) : unscaled;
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
    const Cube cube(opened, axis_lengths(opened));
    auto header = std::make_shared<const FitsHeader>(header_of(opened, white));
    Image image = raster.finish(fmt::format("FITS, {}-bit{}", std::abs(bitpix), bitpix < 0 ? " float" : ""),
                                choice.empty() ? warning_of_later_images(opened) : "");
    if ((options.axes == "chw" || options.axes == "bchw") && !options.as_stored) {
        image.values = with_planes_as_channels(std::move(image.values), cube.slices.depth);
    }
    image.slices = cube.slices;
    image.voxels = cube.voxels;
    image.fits = std::move(header);
    return image;
}

}  // namespace scatterscope
