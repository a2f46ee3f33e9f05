#pragma once

#include <cstdint>
#include <string>

namespace scatterscope::cuda {

/// The kinds that are checked apart, so that a fault in one leaves the others in use.
enum class Kernels : std::uint8_t { Windows, Fused, Cufft, Covariance, Tiles, Items, Signals, Volumes };
constexpr int kinds_of_kernels = 8;

/// Holds them against the reference on small inputs, forward and backward. That shows a broken driver, card
/// or build before any result rests on it. Returns their fault, which is empty if they pass.
std::string check_kernels(Kernels kernels, int device);

/// The same, but only once. A fault of the fused kernels is also told on the standard error.
std::string fault_of(Kernels kernels, int device);

/// Refuses if they have a fault.
void require_sound(Kernels kernels, int device);

}  // namespace scatterscope::cuda
