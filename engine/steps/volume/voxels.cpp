#include "engine/steps/volume/voxels.h"

#include <mutex>
#include <regex>
#include <set>
#include <span>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

struct LengthUnit {
    double metres;
    std::vector<std::string_view> names;  ///< The first is ours.
};

/// Null for any other unit.
const LengthUnit* length_unit(std::string_view name) {
    // Unicode has two of each sign, and ImageJ writes them as escapes or in Latin-1.
    static const std::vector<LengthUnit> all{
        {1e-12, {"pm"}},
        {1e-10, {"Å", "\u212B", "\\u00C5", "\\xC5", "A", "angstrom", "Angstrom"}},
        {1e-9, {"nm"}},
        {1e-6, {"µm", "\u03BCm", "\\u00B5m", "\\xB5m", "um", "micron", "microns", "micrometer"}},
        {1e-3, {"mm"}},
        {1e-2, {"cm"}},
        {0.0254, {"inch", "inches", "in"}},
        {1, {"m", "meter"}},
        {1e3, {"km"}}};
    const auto found = std::ranges::find_if(
        all, [&](const LengthUnit& unit) { return std::ranges::count(unit.names, name) > 0; });
    return found != all.end() ? &*found : nullptr;
}

/// An axis only points to its unit, and may outlive the file that named it.
std::string_view lasting_unit(const std::string& unit) {
    static std::mutex mutex;
    static std::set<std::string> units;
    const std::scoped_lock lock(mutex);
    return *units.insert(unit).first;
}

std::string cubes_of(double side, const std::string& unit) {
    return fmt::format("{:.4g}{}", side, unit == VoxelSize::unnamed ? "" : unit);
}

}  // namespace

VoxelSize VoxelSize::parse(std::string_view text, const std::string& key, const std::string& usual_unit) {
    std::vector<double> numbers;
    std::string_view rest = trim(text);
    for (bool more = true; more; rest.remove_prefix(more ? 1 : 0)) {
        const char* const first = std::to_address(rest.begin());
        rest.remove_prefix(std::from_chars(first, std::to_address(rest.end()), numbers.emplace_back()).ptr -
                           first);
        more = rest.starts_with('x');
    }
    rest = trim(rest);
    const auto is_side = [](double side) { return side > 0 && std::isnormal(side); };
    // Not the rest of "1,5mm" or of "2mmx1mmx1mm".
    static const std::regex no_unit(R"([\d.,+-].*|.*x\s*\.?\d.*|px)");
    if ((numbers.size() != 1 && numbers.size() != 3) || !std::ranges::all_of(numbers, is_side) ||
        std::regex_match(rest.begin(), rest.end(), no_unit)) {
        throw Refusal(fmt::format("{} must be one side or three, and any unit of length, as in 0.7mm or "
                                  "2x0.5x0.5um, not '{}'",
                                  wording.option(key), text),
                      key);
    }
    VoxelSize size;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        size.set(axis, numbers[axis % numbers.size()], rest.empty() ? usual_unit : rest);
    }
    return size.in_one_unit();
}

VoxelSize VoxelSize::of(const Signature& volume) {
    VoxelSize size;
    for (std::size_t axis = 0; volume.is_volume() && axis < 3; ++axis) {
        if (const Axis& own = std::span(volume.axes).last(3)[axis]; own.unit != unknown) {
            size.set(axis, own.placement.spacing, own.unit);
        }
    }
    return size;
}

std::optional<VoxelSize> VoxelSize::in(const std::string& unit) const {
    const LengthUnit* const wanted = length_unit(unit);
    VoxelSize size = *this;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const LengthUnit* const own = length_unit(units[axis]); own != nullptr && wanted != nullptr) {
            size.set(axis, sides[axis] * (own->metres / wanted->metres), wanted->names.front());
        } else if (units[axis] != unit) {
            return std::nullopt;
        }
    }
    return size;
}

bool VoxelSize::matches(const VoxelSize& other) const {
    const VoxelSize own = in_one_unit();
    const VoxelSize same = other.in(units[2]).value_or(other);
    return own.units == same.units && std::ranges::equal(own.sides, same.sides, same_side);
}

std::string VoxelSize::words() const {
    if (units[0] == units[2] && units[1] == units[2]) {
        return known() ? fmt::format("{:.4g} {}", fmt::join(sides, " × "), units[2]) : "";
    }
    const auto side = [this](std::size_t axis) {
        return units[axis] == unknown ? "unknown" : fmt::format("{:.4g} {}", sides[axis], units[axis]);
    };
    return fmt::format("{} × {} × {}", side(0), side(1), side(2));
}

std::string VoxelSize::text() const {
    if (!is_measured()) {
        return words();
    }
    std::vector<std::string> numbers(3);
    std::ranges::transform(sides, numbers.begin(), [](double side) { return fmt::format("{:.6g}", side); });
    numbers.resize(std::ranges::count(numbers, numbers.front()) == 3 ? 1 : 3);
    return fmt::format("{}{}", fmt::join(numbers, "x"), units[2]);
}

void VoxelSize::place_on(Signature& input) const {
    for (std::size_t axis = 0; known() && input.is_volume() && axis < 3; ++axis) {
        Axis& own = std::span(input.axes).last(3)[axis];
        own.placement = {0, sides[axis]};
        own.unit = lasting_unit(units[axis]);
    }
}

std::string describe_voxels(const Signature& volume) {
    return VoxelSize::of(volume).words();
}

void require_cubic_voxels(const Signature& volume) {
    const VoxelSize voxels = VoxelSize::of(volume);
    const auto [least, most] = std::ranges::minmax(voxels.sides);
    if (!voxels.known() || (voxels.is_measured() && VoxelSize::same_side(least, most))) {
        return;
    }
    const std::string cause = "the wavelets need cubic voxels, and these are " + voxels.words();
    if (!voxels.is_measured()) {
        throw Refusal(
            cause + ", which are not three lengths",
            Remedy{"stored_voxels", {"cubes"}, " to take them as cubes, or give it their three sides"});
    }
    const Remedy as_cubes{"stored_voxels", {"cubes"}, " to take them as cubes"};
    if (std::ranges::any_of(volume.axes, [](const Axis& axis) { return axis.placement.first != 0; })) {
        throw Refusal(cause + " after the earlier steps; change their sizes to suit", as_cubes);
    }
    throw Refusal(cause, Remedy{"voxel_size",
                                {cubes_of(least, voxels.units[2]), cubes_of(most, voxels.units[2])},
                                " to resample them, or " + as_cubes.text()});
}

void require_one_voxel_size(const VoxelSize& voxels, const std::string& file, const VoxelSize& other,
                            const std::string& other_file) {
    if (voxels.matches(other)) {
        return;
    }
    const auto in_words = [](const VoxelSize& size) {
        return size.known() ? "voxels of " + size.words() : "no voxel size";
    };
    const std::string cause =
        fmt::format("{} has {} but '{}' has {}", other_file.empty() ? "it" : "'" + other_file + "'",
                    in_words(other), file, in_words(voxels));
    const VoxelSize& first = voxels.known() ? voxels : other;
    const std::optional second = (other.known() ? other : voxels).in(first.units[2]);
    if (!first.is_measured() || !second) {
        throw Refusal(cause, Remedy{"stored_voxels", {"cubes"}, " to take them all as cubes of one size"});
    }
    const double coarser = std::max(std::ranges::min(first.sides), std::ranges::min(second->sides));
    throw Refusal(cause, Remedy{"voxel_size", {cubes_of(coarser, first.units[2])}, " to resample them"});
}

}  // namespace scatterscope
