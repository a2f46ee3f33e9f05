#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/errors.h"
#include "engine/core/tensor.h"
#include "engine/io/file_names.h"
#include "engine/io/fits.h"
#include "engine/io/input_options.h"
#include "engine/steps/signature.h"

namespace scatterscope {

class RegionReader;

/// What a file says of its pages as the slices of volumes.
struct Slices {
    enum class Kind : std::uint8_t {
        Pages,  ///< Only the user can tell that they are slices.
        Stack,  ///< They are, for steps that take volumes.
        Volume  ///< They are, unless the user says otherwise.
    };

    Kind kind = Kind::Pages;
    Index depth = 0;          ///< The pages of each volume, or 0 if all make one.
    double skew_degrees = 0;  ///< How far its axes are from right angles.
};

/// A file as numbers: images, volumes or signals.
struct Image {
    Tensor values;
    std::string encoding;  ///< As in "PNG, 16-bit".
    std::string warning;   ///< Names the file and a doubt, such as images that were not read. Usually empty.
    Index filled = 0;      ///< The values that were not finite, and became zero or the mean.

    // Of a region: the shape of the whole, and the largest magnitude, by which only the whole can be judged.
    Shape whole;
    double largest = 0;

    // Of a file that was read `as_stored`.
    Tensor alpha;  ///< One plane for each page, or empty.
    bool lossy = false;

    /// The samples' type, whatever the format: one of those below, after "lossy " if its coding is.
    std::string storage = "uint8";
    std::filesystem::path file;

    double sample_rate = 0;                  ///< Of signals, in hertz, or 0 if it is not known.
    std::vector<std::string> channel_names;  ///< A table's headings.

    std::shared_ptr<const FitsHeader> fits;  ///< Null for another format.

    /// For a recording that is too long to hold. `values` is then only its start. See `open_input`.
    std::shared_ptr<RegionReader> unread;

    VoxelSize voxels;  ///< Of volumes.
    Slices slices;     ///< From a decoder, which gives a volume as its pages.

    [[nodiscard]] const Shape& shape() const { return unread ? whole : values.shape(); }
    [[nodiscard]] bool is_signal() const { return values.shape().size() == 3; }
    [[nodiscard]] bool is_volume() const { return values.shape().size() == 5; }

    /// Before the file's name is put in front, as in "holds 3 images".
    void add_warning(const std::string& doubt) { warning += (warning.empty() ? "" : "; it ") + doubt; }

    /// The pixels of one plane, or the samples of one channel.
    [[nodiscard]] Index plane_size() const {
        return is_signal() ? shape().back() : values.rows() * values.columns();
    }

    /// With its sample rate or its voxels, its warning, and whether its holes were filled.
    [[nodiscard]] Signature signature() const;
};

/// Which pixels are present, in each of its pages.
struct Mask {
    Index pages = 0;
    std::vector<bool> present;
    std::string warning;  ///< As in "holds 3 images, and only the first was read".
};

/// As in "uint16", for unsigned samples that are divided by `white`.
inline std::string storage_of(double white) {
    return "uint" + std::to_string(std::lround(std::log2(white + 1)));
}

/// Of samples that keep their values. Calibrated ones count as floats.
constexpr auto signed_storage = "int";
constexpr auto float_storage = "float";

/// What a refusal for memory suggests.
constexpr auto too_large_to_read =
    "split it, or have scatterscope-cli run stream it from .npy or TIFF, with scatter:tile=auto as the only "
    "step, or a recording with scatter1d as the first";

struct Format {
    std::string_view name;  ///< Also of its module, unless the engine reads it itself.
    std::vector<std::string_view> extensions;
    bool (*recognises)(std::string_view start);
};

const std::vector<Format>& formats();

/// By the file's content. Null if it is none of them, or cannot be read.
const Format* format_of(const std::filesystem::path& path);

/// Refuses by its name a file or folder in a format that is known, but not read.
void refuse_foreign_format(const std::filesystem::path& path);

/// In lower case, as in ".png" or ".nii.gz". Empty if the name has none.
std::string ending_of(const std::filesystem::path& path);

/// By name or by content. Also true of some image formats that cannot be read.
bool seems_an_image(const std::filesystem::directory_entry& entry);

/// By its name, since text has no signature.
bool is_text_table(const std::filesystem::path& path);

/// What its format's reader makes of a file, before any mask or policy. A refusal calls the file "it".
Image decode_file(const std::filesystem::path& path, const InputOptions& options);

/// The options' mask, for the file `image` of this shape. A refusal calls that file "it".
Mask read_mask(const std::filesystem::path& image, const Shape& shape, const InputOptions& options);

/// One page, as a batch of one.
Tensor copy_of_page(const Tensor& images, Index page);

/// Refuses a FITS file and an array that must lie on one another, unless the options say which way up.
void require_one_way_up(const std::filesystem::path& image, const std::filesystem::path& other,
                        std::string_view other_name, const InputOptions& options);

/// Writes `value` on each missing pixel.
void set_missing(Tensor& images, const Mask& mask, double value);

/// Applies the options' mask and policies to what was decoded, or to a region of it.
void finish_reading(Image& image, const std::filesystem::path& path, const InputOptions& options);

/// Stacks pages that are slices, and gives volumes the voxels that the options ask for.
void settle_volumes(Image& image, const InputOptions& options);

/// Refuses signals of two sample rates, and says how to give them one. An empty `other` is called "it".
void require_one_rate(double rate, const std::string& file, double other_rate, const std::string& other);

/// Reads images as [B,C,H,W] or [B,C,D,H,W], or signals as [B,C,N]. A folder is read as a DICOM series. A
/// refusal names the file.
Image read_image(const std::filesystem::path& path, const InputOptions& options);

/// Just its values.
Tensor read_input(const std::filesystem::path& path, const InputOptions& options);

/// The columns of a CSV file as the channels of a signal, with the sample rate of any column of times.
Image read_signal_table(const std::filesystem::path& path, const InputOptions& options);

/// PBM, PGM and PPM, as text or binary, divided by the file's own maximum. They need no library.
Image read_pnm(std::istream& file, const InputOptions& options);

/// Returns what `read` does, and puts the file's name before any refusal, so that a reader can just say "it".
template <class Read>
auto naming_file(const std::filesystem::path& path, Read read) {
    try {
        return read();
    } catch (const Refusal& refusal) {
        throw refusal.after("cannot read '" + path.string() + "': ");
    }
}

/// A refusal of what was read from a file, with the file's name before it.
inline Refusal about_file(const std::filesystem::path& path, const Refusal& refusal) {
    return refusal.after(std::string("'").append(path.string()) + "': ");
}

}  // namespace scatterscope
