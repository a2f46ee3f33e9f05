#pragma once

// An item kernel is a struct whose call operator does one item of a grid, given its plane, row and column.
// The host runs it in loops and a GPU in threads, so it is written once. nvcc reads these headers too, as
// C++17.

#include <typeinfo>

#include "engine/backends/block_copy.h"
#include "engine/core/host_device.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// For the GPU's module, which looks the kernel up by its type. Both pointers are to the host's memory.
struct ItemsCall {
    const std::type_info* type;
    const void* kernel;
    BlockAxes counts;
};

/// Where the pixels of a group of planes lie in a batch.
struct PlaneLayout {
    Index rows;
    Index columns;
    Index channels;  ///< That are interleaved.
    Index first;     ///< The group's first plane.

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Index at(Index plane, Index y, Index x) const {
        const Index channel = channels > 1 ? (first + plane) % channels : 0;
        return (first + plane - channel) * rows * columns + (y * columns + x) * channels + channel;
    }
};

/// Applies a function's `value` to each input or, given the gradient of those values, its `gradient`.
template <class Function, class T>
struct Pointwise {
    Function function;
    const T* input;
    const T* gradient;
    T* result;
    Index columns;

    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index y, Index x) const {
        const Index at = y * columns + x;
        result[at] =
            gradient != nullptr ? function.gradient(input[at], gradient[at]) : function.value(input[at]);
    }
};

}  // namespace scatterscope
