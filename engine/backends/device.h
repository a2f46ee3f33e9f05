#pragma once

#include <string>

#include "engine/core/breakdown.h"

namespace scatterscope {

struct Device {
    std::string name;
    Index memory_bytes = 0;

    [[nodiscard]] std::string description() const;
};

/// By the device's own events, added up over a batch's chunks.
struct DeviceTimes {
    double upload_ms = 0;
    double compute_ms = 0;
    double download_ms = 0;
};

/// Asks an execution for its times.
struct Probe : DeviceTimes {
    Breakdown* breakdown = nullptr;  ///< If set, the execution is instrumented, and copies do not overlap.
    Index device_bytes = 0;

    void add(const DeviceTimes& more) {
        upload_ms += more.upload_ms;
        compute_ms += more.compute_ms;
        download_ms += more.download_ms;
    }
};

inline Breakdown* breakdown_of(const Probe* probe) {
    return probe != nullptr ? probe->breakdown : nullptr;
}

}  // namespace scatterscope
