// A mask is data, and not a picture. These rules turn a file of any format into present and missing pixels.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/io/input.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

/// How far a lossy format may have moved a value, as a share of the largest.
constexpr float lossy_noise = 0.25;

bool has_format(const std::filesystem::path& path, std::string_view name) {
    const Format* const format = format_of(path);
    return format != nullptr && format->name == name;
}

/// The image's own axes if they can apply. Otherwise its size shows which of the array's are which.
std::string mask_axes(const Shape& array, const Shape& image, const std::string& given) {
    const std::size_t rank = array.size();
    if (rank == given.size()) {
        return given;
    }
    if (rank != 3 && rank != 4) {
        return {};
    }
    const bool channels_last = !std::equal(image.end() - 2, image.end(), array.end() - 2) &&
                               std::equal(image.end() - 2, image.end(), array.end() - 3);
    if (channels_last) {
        return rank == 3 ? "hwc" : "bhwc";
    }
    if (rank == 4) {
        return "bchw";
    }
    return array[0] != image[0] && (array[0] == 3 || array[0] == 4) ? "chw" : "bhw";
}

Image read_stored(InputOptions options, const Shape& image) {
    options.as_stored = true;
    try {
        if (std::ifstream file(options.mask, std::ios::binary); file && has_format(options.mask, "npy")) {
            options.axes = mask_axes(read_npy_header(file).shape, image, options.axes);
        }
        return decode_file(options.mask, options);
    } catch (const Refusal& refusal) {
        throw refusal.after(fmt::format("its mask '{}' cannot be read: ", options.mask.string()));
    }
}

/// The pixels of a [B,C,H,W] tensor, numbered through all its pages.
template <class T>
class Pixels {
public:
    explicit Pixels(const Tensor& tensor)
        : values_(tensor.values<T>()),
          channels_(tensor.shape()[1]),
          plane_(tensor.rows() * tensor.columns()),
          levels_(tensor.size() / channels_, std::numeric_limits<T>::quiet_NaN()) {
        for (Index plane = 0; plane < tensor.plane_count(); ++plane) {
            T* const page = &levels_[plane / channels_ * plane_];
            std::ranges::transform(tensor.plane<T>(plane), std::span(page, plane_), page,
                                   [](T value, T level) { return std::fmax(std::abs(value), level); });
        }
        for (const T level : levels_) {
            largest_ = level > largest_ ? level : largest_;
        }
    }

    /// Each pixel's largest magnitude in any channel. NaN if it has no number.
    [[nodiscard]] const std::vector<T>& levels() const { return levels_; }
    [[nodiscard]] T largest() const { return largest_; }

    /// A lossy format scatters the values about each colour, so there it asks of the darker pixels' mean.
    [[nodiscard]] bool has_zero(bool lossy) const {
        double excess = 0;
        bool any = false;
        for (const T level : levels_) {
            if (std::isnan(level) || level == 0 || (lossy && level <= largest_ / 2)) {
                any = true;
                excess += lossy ? std::fmax(level, T{0}) - largest_ * lossy_noise : 0;
            }
        }
        return any && excess <= 0;
    }

    /// Among the pixels that `counts`.
    template <class Counts>
    [[nodiscard]] bool has_one_colour(T tolerance, Counts counts) const {
        Index first = -1;
        for (Index pixel = 0; pixel < std::ssize(levels_); ++pixel) {
            if (!counts(pixel)) {
                continue;
            }
            first = first < 0 ? pixel : first;
            for (Index channel = 0; channel < channels_; ++channel) {
                if (std::abs(value(pixel, channel) - value(first, channel)) > tolerance) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    [[nodiscard]] T value(Index pixel, Index channel) const {
        return values_[(pixel / plane_ * channels_ + channel) * plane_ + pixel % plane_];
    }

    std::span<const T> values_;
    Index channels_;
    Index plane_;
    std::vector<T> levels_;
    T largest_ = 0;
};

template <class T>
std::vector<bool> present_pixels(const Image& stored, const InputOptions& options) {
    const auto flags = [&](const Pixels<T>& pixels) {
        const T cut = stored.lossy ? pixels.largest() / 2 : 0;
        std::vector<bool> present(pixels.levels().size());
        // NaN is missing either way.
        std::transform(pixels.levels().begin(), pixels.levels().end(), present.begin(),
                       [&](T level) { return options.invert_mask ? level <= cut : level > cut; });
        return present;
    };
    const Pixels<T> colours(stored.values);
    const T noise = stored.lossy ? lossy_noise : 0;
    if (stored.alpha.size() > 0) {
        // The colour under a transparent pixel is whatever the editor left there.
        const Pixels<T> alpha(stored.alpha);
        const auto opaque = [&](Index pixel) { return alpha.levels()[pixel] == alpha.largest(); };
        if (alpha.has_zero(stored.lossy) && colours.has_one_colour(noise, opaque)) {
            return flags(alpha);
        }
    }
    // A map of weights or counts is no picture, and may well leave every pixel in.
    const bool weights = stored.values.shape()[1] == 1 &&
                         (has_format(options.mask, "npy") || has_format(options.mask, "fits") ||
                          stored.encoding.ends_with("float"));
    if (const T tolerance = stored.lossy ? noise * colours.largest() : 0;
        !weights && !colours.has_zero(stored.lossy) &&
        !colours.has_one_colour(tolerance, [](Index /*pixel*/) { return true; })) {
        throw Refusal(fmt::format(
            "its mask '{}' is a picture with several colours and no 0, as a colour map leaves it; "
            "save the mask itself, with 0 for a missing pixel",
            options.mask.string()));
    }
    return flags(colours);
}

/// Means keep away from holes, so specks in a mask that is mostly missing are of no use.
bool leaves_usable_pixel(const std::vector<bool>& present, Index rows, Index columns) {
    if (2 * std::ranges::count(present, true) >= std::ssize(present)) {
        return true;
    }
    for (Index at = 0; at < std::ssize(present); ++at) {
        bool clear = present[at];
        for (Index beside = 0; clear && beside < 9; ++beside) {
            const Index down = beside / 3 - 1;
            const Index across = beside % 3 - 1;
            clear = !Interval{0, rows}.holds(at / columns % rows + down) ||
                    !Interval{0, columns}.holds(at % columns + across) ||
                    present[at + down * columns + across];
        }
        if (clear) {
            return true;
        }
    }
    return false;
}

bool changes_when_flipped(const std::vector<bool>& present, Index rows, Index columns) {
    for (Index line = 0; line < std::ssize(present) / columns; ++line) {
        const auto row = present.begin() + line * columns;
        if (!std::equal(row, row + columns, row + (rows - 1 - 2 * (line % rows)) * columns)) {
            return true;
        }
    }
    return false;
}

}  // namespace

Mask read_mask(const std::filesystem::path& image, const Shape& shape, const InputOptions& options) {
    const std::string name = options.mask.string();
    const Image stored = read_stored(options, shape);
    const Shape& own = stored.values.shape();
    if (own.size() != 4 || !std::equal(shape.end() - 2, shape.end(), own.end() - 2) ||
        (own[0] != 1 && own[0] != shape[0])) {
        throw Refusal(
            fmt::format("it is {}, but its mask '{}' is {}; a mask needs the image's size, and one page or "
                        "as many, so clear it or choose another",
                        format_shape(shape), name, format_shape(own)));
    }
    Mask mask{.pages = own[0], .warning = stored.warning};
    with_type(options.dtype, [&]<class T>(T) { mask.present = present_pixels<T>(stored, options); });
    if (!leaves_usable_pixel(mask.present, own[2], own[3])) {
        throw Refusal(fmt::format("its mask '{}' leaves no usable pixel", name),
                      options.invert_mask
                          ? Remedy{"invert_mask", {"false"}, " if it marks the missing pixels with 0"}
                          : Remedy{"invert_mask", {"true"}, " if it marks the good pixels with 0"});
    }
    if (changes_when_flipped(mask.present, own[2], own[3])) {
        require_one_way_up(image, options.mask, fmt::format("its mask '{}'", name), options);
    }
    return mask;
}

void require_one_way_up(const std::filesystem::path& image, const std::filesystem::path& other,
                        std::string_view other_name, const InputOptions& options) {
    const bool mixed = (has_format(image, "fits") && has_format(other, "npy")) ||
                       (has_format(image, "npy") && has_format(other, "fits"));
    if (mixed && !options.fits_rows) {
        throw Refusal(
            fmt::format("which way up {} lies is ambiguous, since FITS is flipped and .npy is not",
                        other_name),
            Remedy{"fits_rows",
                   {"stored", "flipped"},
                   ": stored for an array from astropy, and flipped for one that is as DS9 shows it"});
    }
}

}  // namespace scatterscope
