#include "engine/io/decoders/tiff_samples.h"

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <map>
#include <pugixml.hpp>

#include "engine/io/input.h"

namespace scatterscope {
namespace {

constexpr std::uint32_t gdal_metadata_tag = 42112;
constexpr std::uint32_t gdal_no_data_tag = 42113;

void require_form(bool readable, std::string_view form) {
    if (!readable) {
        refuse_unsupported("TIFF", form);
    }
}

int sample_format(const TiffFile& file) {
    const int format = file.field(TIFFTAG_SAMPLEFORMAT);
    return format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format;
}

int colour_model(const TiffFile& file, bool as_stored) {
    std::uint16_t model = file.field(TIFFTAG_SAMPLESPERPIXEL) < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    TIFFGetField(file.get(), TIFFTAG_PHOTOMETRIC, &model);
    const bool coded = model == PHOTOMETRIC_PALETTE || model == PHOTOMETRIC_MINISWHITE;
    if (model == PHOTOMETRIC_MASK || (as_stored && coded)) {
        return PHOTOMETRIC_MINISBLACK;
    }
    return model == PHOTOMETRIC_YCBCR ? PHOTOMETRIC_RGB : model;  // libtiff converts it.
}

std::string compression_name(int number) {
    const std::map<int, const char*> names{{33003, "JPEG 2000"}, {33004, "JPEG 2000"}, {33005, "JPEG 2000"},
                                           {34712, "JPEG 2000"}, {34933, "PNG"},       {34934, "JPEG XR"},
                                           {50002, "JPEG XL"},   {52546, "JPEG XL"}};
    return names.contains(number) ? fmt::format("{} compression", names.at(number))
                                  : fmt::format("compression {}", number);
}

/// libtiff puts samples of whole bytes in this machine's order. Others are packed from the highest bit down.
std::uint64_t word_at(const std::uint8_t* row, Index index, int bits) {
    std::uint64_t word = 0;
    if (bits == 8) {
        return row[index];
    }
    if (bits % 8 == 0) {
        std::memcpy(&word, row + index * (bits / 8), bits / 8);
        return word;
    }
    for (Index bit = index * bits; bit < (index + 1) * bits; ++bit) {
        word = 2 * word + ((row[bit / 8] >> (7 - bit % 8)) & 1U);
    }
    return word;
}

}  // namespace

TiffSamples::TiffSamples(const TiffFile& file, bool as_stored, const TiffSamples* first)
    : bits_(file.field(TIFFTAG_BITSPERSAMPLE)),
      format_(sample_format(file)),
      photometric_(colour_model(file, as_stored)),
      per_pixel_(file.field(TIFFTAG_SAMPLESPERPIXEL)) {
    const bool integers = (format_ == SAMPLEFORMAT_UINT || format_ == SAMPLEFORMAT_INT) && bits_ >= 1 &&
                          (bits_ <= 32 || bits_ == 64);
    require_form(integers || (format_ == SAMPLEFORMAT_IEEEFP && (bits_ == 16 || bits_ == 32 || bits_ == 64)),
                 "complex or odd-sized samples");
    require_form(file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) <= 1, "volumetric tiles");
    const int compression = file.field(TIFFTAG_COMPRESSION);
    require_form(TIFFIsCODECConfigured(compression) != 0, compression_name(compression));
    require_form(compression != COMPRESSION_JPEG || bits_ == 8,
                 "lossless JPEG coding, or JPEG of over 8 bits");
    white_ = format_ == SAMPLEFORMAT_UINT ? std::ldexp(1, bits_) - 1 : 1;
    const bool plain =
        photometric_ == PHOTOMETRIC_MINISBLACK || (photometric_ == PHOTOMETRIC_RGB && per_pixel_ >= 3);
    const bool inks =
        photometric_ == PHOTOMETRIC_SEPARATED && per_pixel_ >= 4 && file.field(TIFFTAG_INKSET) == INKSET_CMYK;
    const bool indexed = photometric_ == PHOTOMETRIC_PALETTE && bits_ <= 16;
    require_form(plain || (format_ == SAMPLEFORMAT_UINT &&
                           (inks || indexed || photometric_ == PHOTOMETRIC_MINISWHITE)),
                 "this colour model");
    if (indexed) {
        read_palette(file);
    }
    find_channels(file);
    read_no_data(file);
    if (!as_stored) {
        read_units(file);
    } else if (no_data_ == 0) {
        no_data_.reset();  // So that a mask's 0 can be inverted.
    }
    if (first != nullptr && first->per_pixel_ == per_pixel_) {
        follow(*first);
    }
    require_form(rescales_.empty() || !(inks || indexed), "both a calibration and a palette or inks");
}

void TiffSamples::follow(const TiffSamples& first) {
    no_data_ = no_data_ ? no_data_ : first.no_data_;
    if (rescales_.empty()) {
        rescales_ = first.rescales_;
    }
    if (has_doubtful_alpha() && !first.alpha_) {
        take_alpha_as_data();
    }
}

bool TiffSamples::is_opaque(double stored) const {
    // GDAL writes 255 in a band of any type.
    return stored == 255 || stored == (format_ == SAMPLEFORMAT_INT ? std::ldexp(1, bits_ - 1) - 1 : white_);
}

void TiffSamples::take_alpha_as_data() {
    channels_.insert(channels_.begin() + 3, {3, PHOTOMETRIC_MINISBLACK});
    alpha_.reset();
}

std::string TiffSamples::description() const {
    constexpr std::array kinds{"", "", " signed", " float"};
    return fmt::format("TIFF, {}-bit{}{}", bits_, kinds.at(format_),
                       photometric_ == PHOTOMETRIC_PALETTE ? " palette" : "");
}

std::string TiffSamples::storage() const {
    if (!rescales_.empty() || format_ == SAMPLEFORMAT_IEEEFP) {
        return float_storage;
    }
    return format_ == SAMPLEFORMAT_INT ? signed_storage : storage_of(white_);
}

double TiffSamples::read(const std::uint8_t* row, Index index) const {
    const double value = number(word_at(row, index, bits_));
    return value == no_data_ ? std::nan("") : value;
}

double TiffSamples::number(std::uint64_t word) const {
    if (format_ == SAMPLEFORMAT_UINT) {
        return static_cast<double>(word);
    }
    if (format_ == SAMPLEFORMAT_INT) {
        return static_cast<double>(static_cast<std::int64_t>(word << (64 - bits_)) >> (64 - bits_));
    }
    if (bits_ == 16) {
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(word)));
    }
    return bits_ == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word)) : std::bit_cast<double>(word);
}

void TiffSamples::read_palette(const TiffFile& file) {
    std::array<std::uint16_t*, 3> maps{};
    file.require(TIFFGetField(file.get(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) != 0);
    for (std::size_t channel = 0; channel < maps.size(); ++channel) {
        palette_[channel].assign(maps[channel], maps[channel] + power_of_two(bits_));
    }
    // Some writers keep to 8 bits, and others shift 8 bits up without filling the rest.
    const auto all = [this](auto holds) {
        return std::ranges::all_of(palette_,
                                   [&](const auto& map) { return std::ranges::all_of(map, holds); });
    };
    if (all([](int level) { return level < 256; })) {
        palette_white_ = 255;
    } else if (all([](int level) { return level % 256 == 0; })) {
        palette_white_ = 255 * 256;
    }
}

void TiffSamples::find_channels(const TiffFile& file) {
    const bool grey = photometric_ == PHOTOMETRIC_MINISBLACK || photometric_ == PHOTOMETRIC_MINISWHITE;
    const bool indexed = photometric_ == PHOTOMETRIC_PALETTE;
    for (Index channel = 0; channel < (grey ? 1 : 3); ++channel) {
        channels_.push_back({indexed ? 0 : channel, photometric_});
    }
    std::uint16_t extras = 0;
    std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    for (Index band = photometric_ == PHOTOMETRIC_SEPARATED ? 4 : channels_.back().band + 1;
         band < per_pixel_; ++band) {
        const Index extra = band - (per_pixel_ - extras);
        if (extra < 0 || kinds[extra] == EXTRASAMPLE_UNSPECIFIED) {
            channels_.push_back({band, grey ? photometric_ : PHOTOMETRIC_MINISBLACK});
        } else if (!alpha_) {
            alpha_ = band;
        }
    }
}

void TiffSamples::read_no_data(const TiffFile& file) {
    if (const std::string_view text = file.text(gdal_no_data_tag); !text.empty()) {
        double value = number_in(text, "TIFF", "no-data value");
        if (format_ == SAMPLEFORMAT_IEEEFP && bits_ == 32 && std::isfinite(value)) {
            // The largest float is often written with too few digits to come back.
            constexpr double largest = std::numeric_limits<float>::max();
            const bool extreme = std::abs(std::abs(value) / largest - 1) < 1e-5;
            value = extreme ? std::copysign(largest, value) : static_cast<float>(value);
        }
        no_data_ = value;
    }
}

void TiffSamples::read_units(const TiffFile& file) {
    const std::string_view description = file.text(TIFFTAG_IMAGEDESCRIPTION);
    if (const auto function = text_after(description, "\ncf=", "\r\n");
        function && description.starts_with("ImageJ=")) {
        require_form(function == "0", "an ImageJ calibration that is not a straight line");
        const auto term = [&](std::string_view key) {
            return number_in(text_after(description, key, "\n").value_or(""), "TIFF", "ImageJ calibration");
        };
        rescales_.assign(per_pixel_, {term("\nc1="), term("\nc0=")});
    }
    // GDAL writes items such as <Item name="SCALE" sample="0" role="scale">0.01</Item>.
    pugi::xml_document metadata;
    const std::string_view items = file.text(gdal_metadata_tag);
    metadata.load_buffer(items.data(), items.size(), pugi::parse_default, pugi::encoding_utf8);
    for (const pugi::xpath_node& found : metadata.select_nodes("//Item")) {
        const pugi::xml_node item = found.node();
        if (const std::string_view role = item.attribute("role").value();
            role == "scale" || role == "offset") {
            const Index band = item.attribute("sample").as_int(-1);
            file.require(band >= 0 && band < per_pixel_);
            rescales_.resize(per_pixel_);
            (role == "scale" ? rescales_[band].slope : rescales_[band].intercept) =
                number_in(item.child_value(), "TIFF", "scale or offset");
        }
    }
}

}  // namespace scatterscope
