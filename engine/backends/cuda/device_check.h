#pragma once

#include <string>

namespace scatterscope::cuda {

/// What is left to say of a device that can be used.
struct DeviceVerdict {
    std::string fused_fault;  ///< Why it must scatter on cuFFT; empty if the fused kernels are right there.
};

/// Holds each kind of kernel against the reference on a small input, forward and backward. That shows a
/// broken driver, card or build before any result rests on it. Refuses a device that cannot be used.
DeviceVerdict check_device(int device);

/// The same, but a device that passes is checked only once. A fault is also told on the standard error.
const DeviceVerdict& checked_device(int device);

}  // namespace scatterscope::cuda
