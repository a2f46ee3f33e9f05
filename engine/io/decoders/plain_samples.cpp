#include "engine/io/decoders/plain_samples.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>

namespace scatterscope {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Half {
    std::uint16_t bits;
};

struct Flag {
    std::uint8_t byte;
};

double sample_value(Flag flag) {
    return flag.byte != 0 ? 1 : 0;
}

double sample_value(Half half) {
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(half.bits));
}

template <class Number>
double sample_value(Number number) {
    return static_cast<double>(number);
}

template <class Sample>
void convert(const std::byte* source, bool big_endian, std::span<double> values) {
    std::array<std::byte, sizeof(Sample)> bytes{};
    for (double& value : values) {
        std::memcpy(bytes.data(), source, bytes.size());
        source += bytes.size();
        if (big_endian) {
            std::ranges::reverse(bytes);
        }
        value = sample_value(std::bit_cast<Sample>(bytes));
    }
}

auto converter(const SampleType& type) {
    const auto width = std::countr_zero(static_cast<unsigned>(type.bytes));
    switch (type.kind) {
        case 'u':
            return std::array{convert<std::uint8_t>, convert<std::uint16_t>, convert<std::uint32_t>,
                              convert<std::uint64_t>}
                .at(width);
        case 'i':
            return std::array{convert<std::int8_t>, convert<std::int16_t>, convert<std::int32_t>,
                              convert<std::int64_t>}
                .at(width);
        case 'f':
            return std::array{convert<Half>, convert<float>, convert<double>}.at(width - 1);
        default:
            return &convert<Flag>;
    }
}

/// Returns how many bytes there were.
Index skip(const std::function<Index(std::span<char>)>& read, Index most) {
    std::vector<char> piece(1 << 16);
    Index done = 0;
    for (Index count = 1; count > 0 && done < most; done += count) {
        count = read(std::span(piece).first(std::min<Index>(most - done, std::ssize(piece))));
    }
    return done;
}

}  // namespace

std::string SampleType::storage() const {
    if (kind == 'u' || kind == 'b') {
        return storage_of(white());
    }
    return kind == 'f' ? float_storage : signed_storage;
}

std::string SampleType::description(std::string_view format) const {
    const std::map<char, const char*> kinds{
        {'b', "boolean"}, {'i', "signed"}, {'u', "unsigned"}, {'f', "float"}};
    return fmt::format("{}, {}-bit {}", format, 8 * bytes, kinds.at(kind));
}

void SampleType::convert(const std::byte* source, std::span<double> values) const {
    converter (*this)(source, big_endian, values);
}

Image PlainPages::decode(const std::function<Index(std::span<char>)>& read,
                         const InputOptions& options) const {
    Raster raster(size, Raster::upright, options, 16 / static_cast<double>(size.rows));
    const bool calibrated = rescale && !options.as_stored;
    const double white = type.white();
    const Index needed = element_count({size.pages, size.channels, size.rows, size.columns, type.bytes});
    std::vector<char> bytes(size.columns * type.bytes);
    std::vector<double> line(size.columns);
    Index held = 0;
    skip(read, gap_bytes);
    for (Index plane = 0; plane < size.channels * size.pages; ++plane) {
        raster.turn_to_page(plane % size.pages, size, Raster::upright);
        for (Index row = 0; row < size.rows; ++row) {
            const Index count = read(bytes);
            held += count;
            if (count < std::ssize(bytes)) {
                require_as_declared(format, size, needed, held);
            }
            type.convert(std::as_bytes(std::span(bytes)).data(), line);
            for (Index column = 0; const double stored : line) {
                raster.set(plane / size.pages, row, column++,
                           calibrated ? (*rescale)(stored) : stored / white);
            }
        }
    }
    // Reading to the end also has gzip verify its checksum.
    require_as_declared(format, size, needed, held + skip(read, 64 * needed));
    raster.storage = calibrated ? float_storage : type.storage();
    return raster.finish(type.description(format));
}

}  // namespace scatterscope
