#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "engine/steps/signature.h"

namespace scatterscope {

/// The sides of a volume's voxels, along its depth, its rows and its columns.
struct VoxelSize {
    static constexpr auto unknown = "px";     ///< The unit of a side that is not known.
    static constexpr auto unnamed = "units";  ///< That of one whose file does not say what it is in.

    /// Reads one side or three, and their unit, as in "0.7mm" or "2x0.5x0.5um". A refusal names `key`.
    static VoxelSize parse(std::string_view text, const std::string& key,
                           const std::string& usual_unit = unnamed);

    static VoxelSize of(const Signature& volume);

    /// Sides that differ by less are the same, since files round them.
    static bool same_side(double one, double other) {
        return std::max(one, other) <= 1.01 * std::min(one, other);
    }

    /// Files give 0 or NaN for a side that they do not know, and a sign for its direction.
    void set(std::size_t axis, double side, std::string_view unit) {
        if (std::isnormal(side)) {
            sides.at(axis) = std::abs(side);
            units.at(axis) = unit.empty() ? unnamed : unit;
        }
    }

    /// Whether any side is.
    [[nodiscard]] bool known() const { return units != VoxelSize().units; }

    /// Nothing unless each side can be converted.
    [[nodiscard]] std::optional<VoxelSize> in(const std::string& unit) const;

    /// In the unit of its columns as we spell that, if all three can be.
    [[nodiscard]] VoxelSize in_one_unit() const { return in(units[2]).value_or(*this); }

    /// Whether its sides are known, and in one unit.
    [[nodiscard]] bool is_measured() const { return known() && in(units[2]); }

    [[nodiscard]] bool matches(const VoxelSize& other) const;

    /// As in "2.5 × 0.7 × 0.7 mm". Empty if it is not known.
    [[nodiscard]] std::string words() const;

    /// As `parse` reads it, if it `is_measured`, and otherwise its words.
    [[nodiscard]] std::string text() const;

    /// Gives an input's axes of space these sides, if it is a volume.
    void place_on(Signature& input) const;

    bool operator==(const VoxelSize&) const = default;

    std::array<double, 3> sides{1, 1, 1};
    std::array<std::string, 3> units{unknown, unknown, unknown};
};

/// A volume's voxels along its depth, its rows and its columns, as in "2.5 × 0.7 × 0.7 mm". Empty if their
/// size is not known.
std::string describe_voxels(const Signature& volume);

/// Refuses voxels whose size is known, and which are not cubes.
void require_cubic_voxels(const Signature& volume);

/// Refuses volumes of two voxel sizes, and says how to give them one. An empty `other_file` is called "it".
void require_one_voxel_size(const VoxelSize& voxels, const std::string& file, const VoxelSize& other,
                            const std::string& other_file);

}  // namespace scatterscope
