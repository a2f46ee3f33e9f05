#pragma once

#include <filesystem>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"
#include "engine/io/input.h"
#include "engine/io/staged_files.h"

namespace scatterscope {

/// For each axis of a result, the axis of a file that it comes from, or `new_axis` for one of length 1.
using AxisOrder = std::vector<Index>;
constexpr Index new_axis = -1;

/// Reads an array as [B,C,N], [B,C,H,W] or [B,C,D,H,W], by its `letters` or else by its shape if that is
/// unambiguous, or is so `for_volumes`.
AxisOrder image_axes(const Shape& shape, std::string_view letters, bool for_volumes = false);

struct NpyHeader {
    char kind = 'f';  ///< NumPy's letter: b, i, u or f.
    Index item_bytes = 4;
    bool big_endian = false;
    bool fortran_order = false;
    Shape shape;
};

/// Leaves the stream at the first value. Refuses a file that is not an array.
NpyHeader read_npy_header(std::istream& file);

std::string format_npy_header(const NpyHeader& header);

/// Reads the values that follow `header` into the given order of axes. Unsigned integers are divided by their
/// maximum; all others keep their values.
Image read_npy_values(std::istream& file, const NpyHeader& header, const AxisOrder& order,
                      const InputOptions& options);

/// An array with its own axes.
Tensor read_npy(const std::filesystem::path& path, DType dtype, double memory_limit = default_memory_limit());

// Little-endian and C-ordered.
std::string npy_header_for(const Shape& shape, DType dtype);
Fingerprint stage_npy(StagedFiles& files, const std::filesystem::path& path, const Tensor& tensor);

}  // namespace scatterscope
