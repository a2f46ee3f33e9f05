#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr Index longest_header = 65535;

[[noreturn]] void refuse_header() {
    throw Refusal("its .npy header is damaged");
}

std::string read_exactly(std::istream& file, Index count) {
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), count)) {
        refuse_header();
    }
    return bytes;
}

/// What follows a key of the header, which is a Python dictionary.
std::string_view value_after(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    const std::string_view rest = colon == std::string_view::npos ? "" : trim(dictionary.substr(colon + 1));
    if (rest.empty()) {
        refuse_header();
    }
    return rest;
}

/// What lies between the first character and the next `closer`.
std::string_view enclosed(std::string_view text, char closer) {
    const std::size_t end = text.find(closer, 1);
    if (end == std::string_view::npos) {
        refuse_header();
    }
    return text.substr(1, end - 1);
}

void parse_type(std::string_view text, NpyHeader& header) {
    if (text.front() != '\'' && text.front() != '"') {
        throw Refusal("it holds records, not numbers; save one field as an array of its own");
    }
    const std::string_view type = enclosed(text, text.front());
    const std::vector<std::string_view> known{"b1", "i1", "i2", "i4", "i8", "u1",
                                              "u2", "u4", "u8", "f2", "f4", "f8"};
    if (type.empty() || std::ranges::count(known, type.substr(1)) == 0) {
        throw Refusal(fmt::format("its dtype '{}' is not boolean, integer or real; save it as float32",
                                  type.substr(0, 16)));
    }
    header.big_endian = type[0] == '>';
    header.kind = type[1];
    header.item_bytes = type[2] - '0';
}

Shape parse_shape(std::string_view text) {
    Shape shape;
    for (std::string_view piece : split(enclosed(text, ')'), ',')) {
        if (piece.ends_with('L')) {  // As Python 2 wrote them.
            piece.remove_suffix(1);
        }
        if (piece.empty()) {
            continue;
        }
        const auto length = parse_number<Index>(piece);
        if (!length || *length < 0) {
            refuse_header();
        }
        shape.push_back(*length);
    }
    return shape;
}

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
    if (std::string start(magic.size(), '\0');
        !file.read(start.data(), std::ssize(start)) || start != magic) {
        throw Refusal("it is not a .npy file");
    }
    const int version = static_cast<unsigned char>(read_exactly(file, 2).front());
    if (version < 1 || version > 3) {
        throw Refusal(fmt::format("it is a .npy file of version {}, and only 1 to 3 are known", version));
    }
    Index length = 0;
    Index place = 1;
    for (const char byte : read_exactly(file, version == 1 ? 2 : 4)) {
        length += static_cast<unsigned char>(byte) * place;
        place *= 256;
    }
    if (length > longest_header) {
        refuse_header();
    }
    const std::string dictionary = read_exactly(file, length);
    NpyHeader header;
    parse_type(value_after(dictionary, "descr"), header);
    const std::string_view order = value_after(dictionary, "fortran_order");
    header.fortran_order = order.starts_with("True");
    if (!header.fortran_order && !order.starts_with("False")) {
        refuse_header();
    }
    header.shape = parse_shape(value_after(dictionary, "shape"));
    return header;
}

std::string format_npy_header(const NpyHeader& header) {
    constexpr Index preamble = 10;
    constexpr Index alignment = 64;
    std::string dictionary = fmt::format(
        "{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.big_endian ? '>' : '<',
        header.kind, header.item_bytes, header.fortran_order ? "True" : "False",
        format_shape(header.shape, ", "), header.shape.size() == 1 ? "," : "");
    const Index length = round_up(preamble + std::ssize(dictionary) + 1, alignment) - preamble;
    dictionary.resize(length - 1, ' ');
    return std::string(magic) +
           std::string{1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)} + dictionary +
           '\n';
}

}  // namespace scatterscope
