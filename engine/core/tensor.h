#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/core/memory.h"
#include "engine/core/region.h"
#include "engine/core/tensor_view.h"

namespace scatterscope {

/// A dense array that owns its values. They start uninitialised.
class Tensor {
public:
    Tensor() = default;
    explicit Tensor(Shape shape, DType dtype = DType::Float32, Layout layout = Layout::ChannelsFirst);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] const Shape& strides() const { return strides_; }
    [[nodiscard]] DType dtype() const { return dtype_; }
    [[nodiscard]] Index size() const { return storage_.size() / dtype_bytes(dtype_); }
    [[nodiscard]] Index rows() const { return shape_.end()[-2]; }
    [[nodiscard]] Index columns() const { return shape_.back(); }
    [[nodiscard]] Index plane_count() const { return leading_count(shape_, 2); }

    /// Like a string to a string view.
    operator TensorView() const { return {storage_.data(), dtype_, shape_, strides_}; }

    [[nodiscard]] void* data() { return storage_.data(); }
    [[nodiscard]] const void* data() const { return storage_.data(); }
    [[nodiscard]] std::span<std::byte> bytes() { return storage_.span(); }
    [[nodiscard]] std::span<const std::byte> bytes() const {
        return {storage_.data(), static_cast<std::size_t>(storage_.size())};
    }

    /// In the order of memory.
    template <class T>
    [[nodiscard]] std::span<const T> values() const {
        return {TensorView(*this).data<T>(), static_cast<std::size_t>(size())};
    }

    template <class T>
    [[nodiscard]] std::span<T> values() {
        return {const_cast<T*>(TensorView(*this).data<T>()), static_cast<std::size_t>(size())};
    }

    /// With channels first, a plane is made of the last two axes, and `index` counts through all the others.
    template <class T>
    [[nodiscard]] std::span<const T> plane(Index index) const {
        return values<T>().subspan(index * rows() * columns(), rows() * columns());
    }

    /// The same values, with channels first, under a shape of as many.
    [[nodiscard]] Tensor reshaped(Shape shape) && {
        strides_ = dense_strides(shape_ = std::move(shape), Layout::ChannelsFirst);
        return std::move(*this);
    }

    /// A copy in another floating-point type.
    [[nodiscard]] Tensor converted(DType dtype) const;

private:
    Shape shape_;
    DType dtype_ = DType::Float32;
    Layout layout_ = Layout::ChannelsFirst;
    Buffer<std::byte> storage_;
    Shape strides_;
};

/// Copies a view, however it is arranged, to an array that is dense in `layout`.
void copy_values(const TensorView& source, void* target, Layout layout);

Tensor copy_of(const TensorView& source, Layout layout = Layout::ChannelsFirst);

Tensor copy_of_region(const Tensor& images, const Region& region);

/// A float32 copy of plane `index`, shaped [1,1,H,W].
Tensor copy_of_plane(const Tensor& tensor, Index index);

/// Values uniform in [0, 1), the same for the same seed in either type, in the order of memory.
Tensor random_tensor(const Shape& shape, DType dtype, std::uint32_t seed,
                     Layout layout = Layout::ChannelsFirst);

}  // namespace scatterscope
