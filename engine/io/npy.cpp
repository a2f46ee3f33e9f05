#include "engine/io/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "engine/core/errors.h"
#include "engine/io/decoders/plain_samples.h"

namespace scatterscope {
namespace {

/// Moves through the wanted values of a file in their stored order, and says where each lies in some array.
class Cursor {
public:
    /// `lengths` and `strides` are by the file's axes, the fastest first.
    Cursor(Shape lengths, Shape strides, Index first = 0)
        : lengths_(std::move(lengths)),
          strides_(std::move(strides)),
          positions_(lengths_.size()),
          offset_(first) {}

    /// How many values are left along the fastest axis, and how far apart they lie.
    [[nodiscard]] Index left() const { return lengths_.front() - positions_.front(); }
    [[nodiscard]] Index stride() const { return strides_.front(); }

    /// Returns the first of at most `left()` values.
    Index take(Index count) {
        const Index current = offset_;
        for (std::size_t axis = 0; axis < lengths_.size(); ++axis, count = 1) {
            offset_ += count * strides_[axis];
            positions_[axis] += count;
            if (positions_[axis] < lengths_[axis]) {
                break;
            }
            offset_ -= strides_[axis] * std::exchange(positions_[axis], 0);
        }
        return current;
    }

private:
    Shape lengths_;
    Shape strides_;
    Shape positions_;
    Index offset_;
};

/// What is wanted of an array, and its axes in the file and in the result.
struct Selection {
    Selection(const NpyHeader& header, const AxisOrder& order, const std::optional<Region>& region) {
        std::vector<Interval> wanted;
        for (const Index axis : order) {
            wanted.push_back({0, whole.emplace_back(axis == new_axis ? 1 : header.shape[axis])});
        }
        if (region) {
            wanted.front() = region->pages;
            wanted.end()[-2] = wanted.size() > 3 ? region->rows : wanted[1];
            wanted.back() = region->columns;
        }
        std::ranges::transform(wanted, std::back_inserter(shape), &Interval::count);
        const Shape result_strides = dense_strides(shape, Layout::ChannelsFirst);
        Index stride = 1;
        for (Index rank = 0; rank < std::ssize(header.shape); ++rank) {
            const Index axis = header.fortran_order ? rank : std::ssize(header.shape) - 1 - rank;
            const Index place = std::ranges::find(order, axis) - order.begin();
            first += wanted[place].first * stride;
            add_axis(in_file, shape[place], stride);
            add_axis(in_result, shape[place], result_strides[place]);
            stride *= header.shape[axis];
        }
    }

    struct Axes {
        Shape lengths{1};
        Shape strides{1};
    };

    /// An axis that continues the last one joins it.
    static void add_axis(Axes& axes, Index length, Index stride) {
        if (stride == axes.lengths.back() * axes.strides.back()) {
            axes.lengths.back() *= length;
        } else {
            axes.lengths.push_back(length);
            axes.strides.push_back(stride);
        }
    }

    Shape whole;
    Shape shape;
    Index first = 0;
    Axes in_file;
    Axes in_result;
};

void require_whole(std::istream& file, Index bytes) {
    const auto start = file.tellg();
    const Index present = file.seekg(0, std::ios::end).tellg() - start;
    file.seekg(start);
    if (present < bytes) {
        throw Refusal(
            fmt::format("it is cut short: its shape needs {} bytes, and it has {}", bytes, present));
    }
    if (present > bytes) {
        throw Refusal(
            fmt::format("it holds more than its header declares: its shape needs {} bytes, and it has {}; "
                        "save each array in a file of its own",
                        bytes, present));
    }
}

}  // namespace

Image read_npy_values(std::istream& file, const NpyHeader& header, const AxisOrder& order,
                      const InputOptions& options) {
    if (element_count(header.shape) == 0) {
        throw Refusal(fmt::format("its shape, {}, holds no values", format_shape(header.shape)));
    }
    require_whole(file, element_count(header.shape) * header.item_bytes);
    const Selection selection(header, order, options.region);
    const Index count = element_count(selection.shape);
    require_memory(static_cast<double>(count * dtype_bytes(options.dtype)), options.memory_limit, "it",
                   too_large_to_read);
    Tensor tensor(selection.shape, options.dtype);

    constexpr Index chunk = 8192;
    std::vector<std::byte> bytes(chunk * header.item_bytes);
    std::vector<double> values;
    Cursor source(selection.in_file.lengths, selection.in_file.strides, selection.first);
    Cursor target(selection.in_result.lengths, selection.in_result.strides);
    Magnitude magnitude;
    const SampleType type{header.kind, header.item_bytes, header.big_endian};
    const Index start = file.tellg();
    for (Index left = count; left > 0; left -= std::ssize(values)) {
        values.resize(std::min(source.left(), chunk));
        file.seekg(start + source.take(std::ssize(values)) * header.item_bytes);
        if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(values) * header.item_bytes)) {
            throw Refusal("reading failed before its end");
        }
        type.convert(bytes.data(), values);
        if (const double white = type.white(); white > 1) {
            std::ranges::for_each(values, [white](double& value) { value /= white; });
        }
        with_type(options.dtype, [&]<class T>(T) {
            T* const result = tensor.values<T>().data();
            for (std::span<const double> rest = values; !rest.empty();) {
                const Index run = std::min<Index>(target.left(), std::ssize(rest));
                for (Index at = target.take(run); const double value : rest.first(run)) {
                    magnitude.include(value);
                    result[std::exchange(at, at + target.stride())] = static_cast<T>(value);
                }
                rest = rest.subspan(run);
            }
        });
    }
    magnitude.require_fits(options);
    return {.values = std::move(tensor), .whole = selection.whole, .largest = magnitude.largest()};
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
        return read_npy_values(file, header, order, {.dtype = dtype, .memory_limit = memory_limit}).values;
    });
}

std::string npy_header_for(const Shape& shape, DType dtype) {
    return format_npy_header(
        {.kind = dtype == DType::Int64 ? 'i' : 'f', .item_bytes = dtype_bytes(dtype), .shape = shape});
}

Fingerprint stage_npy(StagedFiles& files, const std::filesystem::path& path, const Tensor& tensor) {
    return files.add(path, {bytes_of(npy_header_for(tensor.shape(), tensor.dtype())), tensor.bytes()});
}

}  // namespace scatterscope
