#pragma once

// Small files of volumes, written field by field from their standards.

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tests/support/dicom_files.h"

namespace scatterscope::test {

/// The 16-bit numbers from `first` on.
inline std::string counting_words(Index count, bool big_endian = false, Index first = 0) {
    std::string bytes;
    for (Index value = first; value < first + count; ++value) {
        bytes += (big_endian ? big : little)(value, 2);
    }
    return bytes;
}

inline Index float_bits(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

/// Lengths and sides start with the columns'. Without `data`, its voxels count from 0.
struct NiftiFile {
    Shape lengths{2, 3, 4};
    std::array<float, 3> sides{1, 1, 1};
    int unit = 2;
    int type = 4;
    float slope = 0;
    float intercept = 0;
    std::vector<float> sform;
    bool big_endian = false;
    std::string data;

    [[nodiscard]] std::string bytes() const {
        std::string file(352, '\0');
        const auto put = [&](Index at, int size, Index value) {
            file.replace(at, size, (big_endian ? big : little)(value, size));
        };
        put(0, 4, 348);
        put(40, 2, std::ssize(lengths));
        for (Index axis = 0; axis < std::ssize(lengths); ++axis) {
            put(42 + 2 * axis, 2, lengths[axis]);
        }
        put(70, 2, type);
        for (Index axis = 0; axis < 3; ++axis) {
            put(80 + 4 * axis, 4, float_bits(sides.at(axis)));
        }
        put(108, 4, float_bits(352));
        put(112, 4, float_bits(slope));
        put(116, 4, float_bits(intercept));
        put(123, 1, unit);
        put(254, 2, sform.empty() ? 0 : 1);
        for (Index entry = 0; entry < std::ssize(sform); ++entry) {
            put(280 + 4 * entry, 4, float_bits(sform[entry]));
        }
        file.replace(344, 3, "n+1");
        return file + (data.empty() ? counting_words(element_count(lengths), big_endian) : data);
    }
};

/// A slice of 4 by 4 pixels, of 0.5 mm, whose values count from `first`.
inline std::string dicom_slice(double height, Index first, dicom_files::Elements changes = {}) {
    changes.insert({{0x0020000E, {"UI", "1.2.3"}},
                    {0x00200032, {"DS", fmt::format("0\\0\\{}", height)}},
                    {0x00200037, {"DS", R"(1\0\0\0\1\0)"}},
                    {0x00280010, dicom_files::number(4)},
                    {0x00280011, dicom_files::number(4)},
                    {0x00280030, {"DS", "0.5\\0.5"}},
                    {dicom_files::slope, {"DS", "1"}},
                    {dicom_files::pixel_data, {"OW", counting_words(16, false, first)}}});
    return dicom_files::dicom(changes);
}

}  // namespace scatterscope::test
