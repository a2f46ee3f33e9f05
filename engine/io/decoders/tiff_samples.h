#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/io/decoders/raster.h"
#include "engine/io/decoders/tiff_file.h"

namespace scatterscope {

/// What the samples of a TIFF file's current page mean.
class TiffSamples {
public:
    /// Refuses a form that it cannot read right. Writers declare a stack's units on its first page only, so
    /// later pages take them from `first`. `as_stored` is the input option.
    TiffSamples(const TiffFile& file, bool as_stored, const TiffSamples* first = nullptr);

    /// GDAL and tifffile tag a fourth band as alpha by default, so one of over 8 bits may be data.
    [[nodiscard]] bool has_doubtful_alpha() const {
        return alpha_ == 3 && bits_ > 8 && channels() >= 3 && channels_[2].band == 2;
    }
    [[nodiscard]] bool is_opaque(double stored) const;
    void take_alpha_as_data();

    /// The band, if there is one.
    [[nodiscard]] std::optional<Index> alpha() const { return alpha_; }

    [[nodiscard]] Index per_pixel() const { return per_pixel_; }
    [[nodiscard]] Index channels() const { return std::ssize(channels_); }
    [[nodiscard]] std::string description() const;
    [[nodiscard]] std::string storage() const;

    /// Sample `index` of a decoded row, as a number. The no-data value becomes NaN.
    [[nodiscard]] double read(const std::uint8_t* row, Index index) const;

    /// Each sample of a strip or tile that the file leaves out.
    [[nodiscard]] double absent() const { return no_data_ ? std::nan("") : 0; }

    /// A channel of a pixel whose samples are `sample(0)`, `sample(1)` and so on.
    template <class Sample>
    [[nodiscard]] double channel(Index channel, Sample sample) const {
        const auto [band, photometric] = channels_[channel];
        const double stored = sample(band);
        if (!rescales_.empty()) {
            return rescales_[band](stored);
        }
        switch (photometric) {
            case PHOTOMETRIC_PALETTE:
                return std::isnan(stored)
                           ? stored
                           : palette_[channel][static_cast<std::size_t>(stored)] / palette_white_;
            case PHOTOMETRIC_SEPARATED:
                return (1 - stored / white_) * (1 - sample(3) / white_);
            case PHOTOMETRIC_MINISWHITE:
                return (white_ - stored) / white_;
            default:
                return stored / white_;
        }
    }

private:
    struct Channel {
        Index band;
        int photometric;
    };

    [[nodiscard]] double number(std::uint64_t word) const;
    void follow(const TiffSamples& first);
    void read_palette(const TiffFile& file);
    void find_channels(const TiffFile& file);
    void read_no_data(const TiffFile& file);
    void read_units(const TiffFile& file);

    int bits_;
    int format_;
    int photometric_;
    Index per_pixel_;
    double white_ = 1;
    std::vector<Channel> channels_;
    std::optional<Index> alpha_;
    std::array<std::vector<std::uint16_t>, 3> palette_;
    double palette_white_ = 65535;
    std::optional<double> no_data_;
    std::vector<Rescale> rescales_;  ///< For each band, or empty if the file declares no units.
};

}  // namespace scatterscope
