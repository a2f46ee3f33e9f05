#pragma once

#include <string>

#include "engine/backends/backend.h"

namespace scatterscope {

/// What a reader of a profile needs to know of the computer that took it.
struct Machine {
    std::string processor;
    int cores = 0;
    std::string simd;
    Index memory_bytes = 0;
    std::string system;
    std::string compiler;

    // Measured with every core. Zero if they were not.
    double peak_gflops = 0;
    double bandwidth_gbps = 0;

    bool operator==(const Machine&) const = default;
};

Machine this_machine();

/// The same with its peak and bandwidth, which the first call takes a fraction of a second to measure.
const Machine& measured_machine();

/// Likewise for a GPU. They are zero while others leave too little of its memory.
Roof measured_gpu(int device);

/// How far the process's resident memory has risen, at its highest, since this was made.
class MemoryWatch {
public:
    MemoryWatch();

    [[nodiscard]] double peak_growth_bytes() const;

private:
    double start_bytes_ = 0;
};

}  // namespace scatterscope
