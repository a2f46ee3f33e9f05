#include "engine/core/tensor.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

namespace scatterscope {

namespace {

struct CopyAxis {
    Index length;
    Index source_stride;
    Index target_stride;
};

/// Elements are moved as bits, so that indices and floats share the code.
template <std::size_t Bytes>
void copy_strided(std::span<const CopyAxis> axes, const std::byte* source, std::byte* target) {
    const CopyAxis axis = axes.front();
    for (Index index = 0; index < axis.length; ++index) {
        const std::byte* const from = source + index * axis.source_stride * Index{Bytes};
        std::byte* const to = target + index * axis.target_stride * Index{Bytes};
        if (axes.size() == 1) {
            std::memcpy(to, from, Bytes);
        } else {
            copy_strided<Bytes>(axes.subspan(1), from, to);
        }
    }
}

}  // namespace

Tensor::Tensor(Shape shape, DType dtype, Layout layout)
    : shape_(std::move(shape)),
      dtype_(dtype),
      layout_(layout),
      storage_(element_count(shape_) * dtype_bytes(dtype)),
      strides_(dense_strides(shape_, layout)) {}

void copy_values(const TensorView& source, void* target, Layout layout) {
    const Shape shape(source.shape.begin(), source.shape.end());
    const Shape strides = dense_strides(shape, layout);
    const auto* const from = static_cast<const std::byte*>(source.start);
    auto* const to = static_cast<std::byte*>(target);
    if (source.is_arranged_as(strides)) {
        std::copy_n(from, element_count(shape) * dtype_bytes(source.dtype), to);
        return;
    }
    // Channels go just outside the columns: then both layouts keep a row of pixels in the cache.
    std::vector<CopyAxis> axes(shape.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        axes[axis] = {shape[axis], source.strides[axis], strides[axis]};
    }
    if (axes.size() > 3) {
        std::rotate(axes.begin() + 1, axes.begin() + 2, axes.end() - 1);
    }
    (dtype_bytes(source.dtype) == 4 ? copy_strided<4> : copy_strided<8>)(axes, from, to);
}

Tensor Tensor::converted(DType dtype) const {
    Tensor copy(shape_, dtype, layout_);
    with_type(dtype_, [&]<class From>(From) {
        with_type(dtype, [&]<class To>(To) {
            std::ranges::transform(values<From>(), copy.values<To>().begin(),
                                   [](From value) { return static_cast<To>(value); });
        });
    });
    return copy;
}

Tensor copy_of(const TensorView& source, Layout layout) {
    Tensor copy({source.shape.begin(), source.shape.end()}, source.dtype, layout);
    copy_values(source, copy.data(), layout);
    return copy;
}

Tensor copy_of_region(const Tensor& images, const Region& region) {
    const Shape& strides = images.strides();
    Index first = region.pages.first * strides[0] + region.columns.first * strides.back();
    Shape shape{region.pages.count, images.shape()[1], region.columns.count};
    if (strides.size() > 3) {
        first += region.rows.first * strides[2];
        shape.insert(shape.begin() + 2, region.rows.count);
    }
    return copy_of({&images.bytes()[first * dtype_bytes(images.dtype())], images.dtype(), shape, strides});
}

Tensor copy_of_plane(const Tensor& tensor, Index index) {
    Tensor plane({1, 1, tensor.rows(), tensor.columns()});
    with_type(tensor.dtype(),
              [&]<class T>(T) { std::ranges::copy(tensor.plane<T>(index), plane.values<float>().begin()); });
    return plane;
}

Tensor random_tensor(const Shape& shape, DType dtype, std::uint32_t seed, Layout layout) {
    Tensor tensor(shape, dtype, layout);
    // Knuth's linear congruential generator: benchmarks fill gigabytes, and its top bits are good enough.
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0> generator(
        seed);
    with_type(dtype, [&]<class T>(T) {
        // 24 bits are exact in float32, and do not depend on the standard library's distributions.
        std::ranges::generate(tensor.values<T>(), [&] {
            return static_cast<T>(static_cast<std::int32_t>(generator() >> 40U)) * T{0x1p-24};
        });
    });
    return tensor;
}

}  // namespace scatterscope
