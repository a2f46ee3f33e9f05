#pragma once

#include <filesystem>
#include <istream>

#include "engine/io/array_axes.h"
#include "engine/io/input_options.h"
#include "engine/io/npy_header.h"
#include "engine/io/staged_files.h"

namespace scatterscope {

/// Reads the values that follow `header` into the given order of axes. Unsigned integers are divided by their
/// maximum; all others keep their values.
Tensor read_npy_values(std::istream& file, const NpyHeader& header, const AxisOrder& order,
                       const InputOptions& options);

/// An array with its own axes.
Tensor read_npy(const std::filesystem::path& path, DType dtype, double memory_limit = default_memory_limit());

/// Little-endian and C-ordered.
void stage_npy(StagedFiles& files, const std::filesystem::path& path, const Tensor& tensor);

}  // namespace scatterscope
