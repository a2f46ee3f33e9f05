#pragma once

#include <map>

#include "tests/support/byte_order.h"

namespace scatterscope::test::dicom_files {

struct Element {
    std::string type;
    std::string value;
};

/// By group and element, as in 0x00280010.
using Elements = std::map<std::uint32_t, Element>;

constexpr std::uint32_t pixel_data = 0x7FE00010;
constexpr std::uint32_t colour_model = 0x00280004;
constexpr std::uint32_t frame_count = 0x00280008;
constexpr std::uint32_t intercept = 0x00281052;
constexpr std::uint32_t slope = 0x00281053;

inline Element number(Index value) {
    return {"US", little(value, 2)};
}

inline std::string item(const std::string& content) {
    return little(0xE000FFFE, 4) + little(std::ssize(content), 4) + content;
}

/// In explicit little-endian form. OB stands for fragments, whose length is not given.
inline std::string data_set(const Elements& elements) {
    std::string bytes;
    for (auto [tag, element] : elements) {
        auto& [type, value] = element;
        value.resize(round_up(std::ssize(value), 2), type == "UI" ? '\0' : ' ');
        bytes += little(tag >> 16, 2) + little(tag, 2) + type;
        if (type == "OB") {
            bytes += little(0, 2) + little(-1, 4) + value + little(0xE0DDFFFE, 8);
        } else if (type == "OW" || type == "SQ" || type == "UN") {
            bytes += little(0, 2) + little(std::ssize(value), 4) + value;
        } else {
            bytes += little(std::ssize(value), 2) + value;
        }
    }
    return bytes;
}

/// One row of two grey pixels, 0 and 5, except as `changes` say.
inline Elements two_pixels(Elements changes, int stored_bits = 16) {
    changes.insert({{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.7"}},
                    {colour_model, {"CS", "MONOCHROME2"}},
                    {0x00280010, number(1)},
                    {0x00280011, number(2)},
                    {0x00280100, number(round_up(stored_bits, 8))},
                    {0x00280101, number(stored_bits)},
                    {0x00280102, number(stored_bits - 1)},
                    {pixel_data, {"OW", little(0, 2) + little(5, 2)}}});
    return changes;
}

inline std::string dicom(const Elements& changes, int stored_bits = 16,
                         const char* syntax = "1.2.840.10008.1.2.1") {
    const std::string meta = data_set({{0x00020010, {"UI", syntax}}});
    return std::string(128, '\0') + "DICM" + data_set({{0x00020000, {"UL", little(std::ssize(meta), 4)}}}) +
           meta + data_set(two_pixels(changes, stored_bits));
}

}  // namespace scatterscope::test::dicom_files
