#include "engine/io/decoders/dicom_slices.h"

#include <numeric>
#include <set>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// Empty if the attribute is missing.
std::vector<double> decimals(DcmItem* item, const DcmTagKey& key) {
    std::vector<double> numbers;
    if (OFString text; item != nullptr && item->findAndGetOFStringArray(key, text).good() && !text.empty()) {
        for (const std::string_view piece : split({text.c_str(), text.size()}, '\\')) {
            if (!std::isfinite(numbers.emplace_back(number_in(piece, "DICOM", DcmTag(key).getTagName())))) {
                refuse_damaged("DICOM", fmt::format("its {} is not finite", DcmTag(key).getTagName()));
            }
        }
    }
    return numbers;
}

/// From a frame's own `group`, or the one that all frames share, or the file itself.
std::vector<double> decimals_of_frame(DcmDataset& data, Index frame, const DcmTagKey& group,
                                      const DcmTagKey& key) {
    for (DcmItem* const holder : {item_of(&data, DCM_PerFrameFunctionalGroupsSequence, frame),
                                  item_of(&data, DCM_SharedFunctionalGroupsSequence)}) {
        if (std::vector numbers = decimals(item_of(holder, group), key); !numbers.empty()) {
            return numbers;
        }
    }
    return decimals(&data, key);
}

void require_alike(const std::vector<DicomSlice>& slices) {
    const DicomSlice& first = slices.front();
    std::set<std::string> series;
    std::ranges::transform(slices, std::inserter(series, series.end()), &DicomSlice::series);
    if (series.size() > 1) {
        const auto other =
            std::ranges::find_if(slices, [&](const auto& slice) { return slice.series != first.series; });
        throw Refusal(
            fmt::format("it holds {} DICOM series, as {} and {} show; put each in a folder of its own",
                        series.size(), first.name, other->name));
    }
    for (const DicomSlice& slice : slices) {
        if (!slice.position) {
            throw Refusal(fmt::format(
                "{} gives no position and orientation, so the slices cannot be put in order", slice.name));
        }
        if ((slice.along_rows - first.along_rows).length() +
                (slice.along_columns - first.along_columns).length() >
            0.005) {
            throw Refusal(fmt::format(
                "{} and {} are turned differently, as in a localizer; keep only the slices of one stack",
                first.name, slice.name));
        }
        if (!std::ranges::equal(slice.pixels.sides, first.pixels.sides, VoxelSize::same_side)) {
            throw Refusal(fmt::format("{} and {} differ in their pixel spacing", first.name, slice.name));
        }
    }
}

/// `names` and `heights` are in order.
void require_even_gaps(const std::vector<std::string>& names, const std::vector<double>& heights) {
    std::vector<double> gaps(heights.size() - 1);
    std::transform(heights.begin() + 1, heights.end(), heights.begin(), gaps.begin(), std::minus());
    const auto [narrowest, widest] = std::ranges::minmax_element(gaps);
    const auto around = [&](auto gap) {
        return fmt::format("{} and {}", names[gap - gaps.begin()], names[gap - gaps.begin() + 1]);
    };
    if (*narrowest <= std::max(1e-3 * *widest, 1e-5)) {
        throw Refusal(
            fmt::format("{} lie at the same position, as several echoes, times or copies do; keep one slice "
                        "for each position",
                        around(narrowest)));
    }
    std::vector<double> sorted = gaps;
    std::ranges::sort(sorted);
    const double usual = sorted[(sorted.size() - 1) / 2];
    // Positions are often rounded, some to a tenth of a millimetre.
    constexpr double slack = 0.15;
    const double steps = std::round(*widest / usual);
    if (steps > 1 && std::abs(*widest / usual - steps) < slack * steps / 2) {
        throw Refusal(
            fmt::format("{} missing between {}, which are {:.4g} mm apart where others are {:.4g} mm",
                        steps > 2 ? fmt::format("{:.0f} slices are", steps - 1) : "a slice is",
                        around(widest), *widest, usual));
    }
    const double even = (heights.back() - heights.front()) / static_cast<double>(gaps.size());
    for (double expected = heights.front(); const double height : heights) {
        if (std::abs(height - std::exchange(expected, expected + even)) > slack * even) {
            throw Refusal(
                fmt::format("its slices are unevenly spaced: {} are {:.4g} mm apart, and {} are {:.4g} mm; "
                            "keep one even stretch",
                            around(narrowest), *narrowest, around(widest), *widest));
        }
    }
}

}  // namespace

std::vector<DicomSlice> DicomSlice::all_in(DcmDataset& data, Index frames, const std::string& name) {
    OFString series;
    data.findAndGetOFString(DCM_SeriesInstanceUID, series);
    // A dose's frames lie at offsets from its first. Other frames have places of their own, or none.
    const std::vector offsets = decimals(&data, DCM_GridFrameOffsetVector);
    const bool by_offsets = std::ssize(offsets) == frames;
    std::vector<DicomSlice> slices(frames, {"'" + name + "'", std::string(series.begin(), series.end())});
    for (Index frame = 0; frame < frames; ++frame) {
        DicomSlice& slice = slices[frame];
        if (frames > 1) {
            slice.name = fmt::format("frame {}{}", frame + 1, name.empty() ? "" : " of " + slice.name);
        }
        const std::vector spacing =
            decimals_of_frame(data, frame, DCM_PixelMeasuresSequence, DCM_PixelSpacing);
        for (std::size_t axis = 0; spacing.size() == 2 && axis < 2; ++axis) {
            slice.pixels.set(axis + 1, spacing[axis], "mm");
        }
        const std::vector at =
            decimals_of_frame(data, frame, DCM_PlanePositionSequence, DCM_ImagePositionPatient);
        const std::vector way =
            decimals_of_frame(data, frame, DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient);
        if (at.size() != 3 || way.size() != 6 ||
            (frames > 1 && !by_offsets && !data.tagExists(DCM_PerFrameFunctionalGroupsSequence))) {
            continue;
        }
        slice.along_rows = {way[0], way[1], way[2]};
        slice.along_columns = {way[3], way[4], way[5]};
        if (const Vector3 normal = slice.along_rows.cross(slice.along_columns);
            std::abs(normal.length() - 1) < 0.01) {
            slice.position =
                Vector3{at[0], at[1], at[2]} - normal * (by_offsets ? offsets[0] - offsets[frame] : 0);
        }
    }
    return slices;
}

DicomStack::DicomStack(const std::vector<DicomSlice>& slices)
    : pages(slices.size()), voxels(slices.front().pixels) {
    if (slices.size() == 1) {
        return;
    }
    require_alike(slices);
    const DicomSlice& first = slices.front();
    const Vector3 normal = first.along_rows.cross(first.along_columns);
    const auto position = [&](Index slice) { return slices[slice].position.value_or(Vector3()); };
    const auto height = [&](Index slice) { return position(slice).dot(normal) / normal.length(); };
    Shape order(slices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index slice) { return std::pair(height(slice), slice); });
    std::vector<std::string> names;
    std::vector<double> heights;
    for (const Index slice : order) {
        pages[slice] = std::ssize(names);
        names.push_back(slices[slice].name);
        heights.push_back(height(slice));
    }
    require_even_gaps(names, heights);
    const auto gaps = static_cast<double>(slices.size() - 1);
    const Vector3 step = (position(order.back()) - position(order.front())) * (1 / gaps);
    for (const Index slice : order) {
        const Vector3 off =
            position(slice) - position(order.front()) - step * static_cast<double>(pages[slice]);
        if (off.cross(normal).length() > std::max(voxels.sides[2] / 2, 0.1)) {
            throw Refusal(fmt::format("{} lies {:.3g} mm to the side of the other slices", slices[slice].name,
                                      off.cross(normal).length()));
        }
    }
    voxels.set(0, (heights.back() - heights.front()) / gaps, "mm");
    skew = skew_degrees({step, first.along_columns, first.along_rows});
}

}  // namespace scatterscope
