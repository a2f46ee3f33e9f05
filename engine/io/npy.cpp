#include "engine/io/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <numeric>
#include <ranges>

#include "engine/core/errors.h"
#include "engine/io/decoders/raster.h"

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
    return half_float_value(half.bits);
}

template <class Number>
double sample_value(Number number) {
    const auto value = static_cast<double>(number);
    return std::is_unsigned_v<Number> ? value / static_cast<double>(std::numeric_limits<Number>::max())
                                      : value;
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

auto converter(const NpyHeader& header) {
    const auto width = std::countr_zero(static_cast<unsigned>(header.item_bytes));
    switch (header.kind) {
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

/// Walks through a file's values in their stored order, and says where each goes in the result.
class Destination {
public:
    Destination(const NpyHeader& header, const AxisOrder& order) : axes_(header.shape.size()) {
        Index stride = 1;
        for (const Index axis : std::views::reverse(order)) {
            if (axis != new_axis) {
                axes_[axis] = {header.shape[axis], stride};
                stride *= header.shape[axis];
            }
        }
        if (!header.fortran_order) {
            std::ranges::reverse(axes_);
        }
    }

    Index next() {
        const Index current = offset_;
        for (Axis& axis : axes_) {
            offset_ += axis.stride;
            if (++axis.position < axis.length) {
                break;
            }
            offset_ -= axis.stride * std::exchange(axis.position, 0);
        }
        return current;
    }

private:
    struct Axis {
        Index length = 0;
        Index stride = 0;
        Index position = 0;
    };

    std::vector<Axis> axes_;  ///< The fastest first.
    Index offset_ = 0;
};

void require_whole(std::istream& file, Index bytes) {
    const auto start = file.tellg();
    const Index present = file.seekg(0, std::ios::end).tellg() - start;
    file.seekg(start);
    if (present < bytes) {
        throw Refusal(
            fmt::format("it is cut short: its shape needs {} bytes, and it has {}", bytes, present));
    }
}

}  // namespace

Tensor read_npy_values(std::istream& file, const NpyHeader& header, const AxisOrder& order,
                       const InputOptions& options) {
    const Index count = element_count(header.shape);
    if (count == 0) {
        throw Refusal(fmt::format("its shape, {}, holds no values", format_shape(header.shape)));
    }
    require_whole(file, count * header.item_bytes);
    require_memory(static_cast<double>(count * dtype_bytes(options.dtype)), options.memory_limit, "it",
                   "split it into smaller files");
    Shape shape;
    for (const Index axis : order) {
        shape.push_back(axis == new_axis ? 1 : header.shape[axis]);
    }
    Tensor tensor(shape, options.dtype);

    constexpr Index chunk = 8192;
    std::vector<std::byte> bytes(chunk * header.item_bytes);
    std::vector<double> values;
    Destination destination(header, order);
    Magnitude magnitude;
    for (Index left = count; left > 0; left -= chunk) {
        values.resize(std::min(left, chunk));
        if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(values) * header.item_bytes)) {
            throw Refusal("reading failed before its end");
        }
        converter(header)(bytes.data(), header.big_endian, values);
        with_type(options.dtype, [&]<class T>(T) {
            const std::span<T> target = tensor.values<T>();
            for (const double value : values) {
                magnitude.include(value);
                target[destination.next()] = static_cast<T>(value);
            }
        });
    }
    magnitude.require_fits(options.dtype);
    return tensor;
}

Tensor read_npy(const std::filesystem::path& path, DType dtype, double memory_limit) {
    return naming_file(path, [&] {
        std::ifstream file(path, std::ios::binary);
        if (!file) {
            throw Refusal(std::generic_category().message(errno));
        }
        const NpyHeader header = read_npy_header(file);
        AxisOrder order(header.shape.size());
        std::iota(order.begin(), order.end(), 0);
        return read_npy_values(file, header, order, {.dtype = dtype, .memory_limit = memory_limit});
    });
}

Fingerprint stage_npy(StagedFiles& files, const std::filesystem::path& path, const Tensor& tensor) {
    const std::string header = format_npy_header({.kind = tensor.dtype() == DType::Int64 ? 'i' : 'f',
                                                  .item_bytes = dtype_bytes(tensor.dtype()),
                                                  .shape = tensor.shape()});
    return files.add(path, {bytes_of(header), tensor.bytes()});
}

}  // namespace scatterscope
