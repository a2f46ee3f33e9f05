#pragma once

#include <cstddef>
#include <limits>

namespace scatterscope::os {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double installed_bytes();

/// The limit that a container, a batch system or the shell has set, or `unlimited`.
double allowed_bytes();

/// Zero if it is not known.
double last_level_cache_bytes();

/// Aligned for any SIMD target. Null if there is not enough.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory);

/// Hands freed memory back to the system. The allocator keeps it otherwise, and it counts against the
/// process.
void release_freed_memory();

double resident_bytes();

/// On macOS, `peak_resident_bytes` is the same as `resident_bytes`.
void reset_peak();
double peak_resident_bytes();

}  // namespace scatterscope::os
