#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "engine/core/memory.h"
#include "engine/core/settings.h"
#include "engine/core/tensor.h"
#include "engine/steps/volume/voxels.h"

namespace scatterscope {

enum class Colour : std::uint8_t { Keep, Grey };
enum class NonFinite : std::uint8_t { Refuse, Zero, Mean, Keep, Mask };
enum class FitsRows : std::uint8_t { Flipped, Stored };

/// In the order of the enumerators.
inline constexpr std::array colour_names{"keep", "grey"};
inline constexpr std::array non_finite_names{"refuse", "zero", "mean", "keep", "mask"};
inline constexpr std::array fits_rows_names{"flipped", "stored"};

/// How a file becomes numbers.
struct InputOptions {
    Colour colour = Colour::Keep;
    NonFinite non_finite = NonFinite::Refuse;
    std::string axes;                   ///< An array file's axes, such as "bhwc"; guessed when empty.
    std::optional<FitsRows> fits_rows;  ///< Flipped if not given, except where that would be a guess.
    DType dtype = DType::Float32;
    double memory_limit = default_memory_limit();
    std::filesystem::path mask;  ///< An image in which 0 marks a missing pixel.
    bool invert_mask = false;    ///< Then 0 marks the pixels that are present.

    /// Of signals, in hertz. Those that have another are resampled. 0 takes each file's own.
    double sample_rate = 0;
    std::string columns;  ///< Those of a CSV file that are read, by heading or number, between commas.

    /// The rate that a signal must have or 0, and a file that has it, so that a folder is not a mixture.
    std::optional<std::pair<double, std::string>> required_rate;
    /// That file's channels. A table must not have one in another place.
    std::vector<std::string> required_order;

    std::string voxel_size;     ///< As in "0.7mm". Volumes that have another are resampled.
    std::string stored_voxels;  ///< Their size in the file, whatever that says, or "cubes".

    /// The voxels that a volume must have, and a file that has them, so that a folder is not a mixture.
    std::optional<std::pair<VoxelSize, std::string>> required_voxels;

    /// Whether the steps take volumes, so that a file that is plainly a stack of slices is read as one.
    bool wants_volumes = false;

    /// All that is read of a `.npy` or TIFF file, and the whole's channels once known. For `RegionReader`.
    std::optional<Region> region;
    Index known_channels = 0;

    /// For `read_mask`: the stored numbers and any alpha, with no palette, inversion or calibration.
    bool as_stored = false;

    /// Whether missing pixels are read as NaN, for a masked request.
    [[nodiscard]] bool masks() const { return non_finite == NonFinite::Mask || !mask.empty(); }

    [[nodiscard]] bool fills_holes() const {
        return non_finite == NonFinite::Zero || non_finite == NonFinite::Mean;
    }

    [[nodiscard]] bool names_depth() const { return axes.find_first_of("dD") != std::string::npos; }

    /// Whether a stack of slices becomes a volume.
    [[nodiscard]] bool reads_volumes() const { return axes.empty() ? wants_volumes : names_depth(); }

    /// By the keys of `reading_parameters`.
    [[nodiscard]] Settings settings() const;
    /// Refuses another key, or a value that the key does not take.
    void set(std::string_view key, const std::string& text);
    /// The keys and the values of those that are not at their defaults.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> given() const;

    bool operator==(const InputOptions&) const = default;
};

/// The options that users give. Every front end offers them from this list.
const std::vector<Parameter>& reading_parameters();

inline Remedy one_channel() {
    return {"colour", {"grey"}, " for one channel"};
}

}  // namespace scatterscope
