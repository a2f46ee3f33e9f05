#pragma once

#include "engine/backends/plan.h"

namespace scatterscope {

struct Recording;

/// What a runner is made for. Sizes are those of one item.
struct Batch {
    Index count = 0;
    Index input_bytes = 0;
    Index output_bytes = 0;
    Index index_bytes = 0;        ///< Zero if no indices are wanted.
    Index mask_bytes = 0;         ///< Zero if its calls bring no mask.
    double workspace_bytes = 0;   ///< An estimate, by which a device sizes its chunks.
    bool backward = false;        ///< Whether it runs that pass too,
    bool backward_input = false;  ///< and whether that reads the input.
    int threads = 1;
    int device = 0;

    bool operator==(const Batch&) const = default;
};

/// Asks a call for its times. Those of a device come from its own events, added up over a batch's chunks.
struct Probe {
    Recording* recording = nullptr;  ///< If set, the call is instrumented.
    double upload_ms = 0;
    double compute_ms = 0;
    double download_ms = 0;
    Index device_bytes = 0;
};

/// Runs a plan on arrays in host memory. It owns the workspace, so it serves one thread at a time. The plan
/// must outlive it.
class Runner : public Interface {
public:
    // `probe` may be null.
    virtual void forward(const Plan::Forward& arrays, const Job& job, Probe* probe) = 0;
    virtual void backward(const Plan::Backward& arrays, const Job& job, Probe* probe) = 0;

    /// Turns to another plan if its buffers suit that one too, and are slow enough to make for this to pay.
    [[nodiscard]] virtual bool adopt(const Plan& /*plan*/, const Batch& /*batch*/) { return false; }
};

/// Of whichever of a batch's passes needs more, for `count` of its items.
Index largest_workspace(const Plan& plan, const Batch& batch, Index count);

/// For a plan that computes on the host.
std::unique_ptr<Runner> host_runner(const Plan& plan, const Batch& batch);

}  // namespace scatterscope
