#pragma once

#include <filesystem>

#include "engine/backends/cuda/driver.h"

/// NVIDIA GPUs. Everything here is plain C++ that decides what to run; `module/` holds what needs CUDA.
namespace scatterscope::cuda {

/// NVIDIA's libraries that are to be loaded before the module, whenever that is first needed.
void prefer_libraries(std::vector<std::filesystem::path> paths);

/// Loads the module and asks for its devices, which can take a second.
Backend backend();

/// Each plan keeps its tables in a session of its own, and each runner its buffers.
std::unique_ptr<Session> open_device(int device);

Place place_of(const void* address, int device);

/// Gives the thread its current device back when it ends, if the back end has devices.
class CurrentDeviceGuard : Uncopyable {
public:
    explicit CurrentDeviceGuard(const Backend& backend);
    ~CurrentDeviceGuard();

private:
    const Driver* driver_;
    int device_;
};

/// It takes a fraction of a second, and up to a quarter of the free memory.
Roof measure_roof(int device);

/// Hands `make` a session on the key's device. If that runs out of memory, the refusal says how much it had.
std::unique_ptr<Plan> plan_on_device(
    const PlanKey& key, const std::function<std::unique_ptr<Plan>(std::unique_ptr<Session>)>& make);

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();
BlockCopier block_copier(const PlanKey& key);

/// Takes host arrays through a plan on a device, chunk by chunk. After an error it frees all that it holds
/// there, and starts again when next used.
std::unique_ptr<Runner> staged_runner(const Plan& plan, const Batch& batch);

// The stages of a profile in which such a runner copies: on the host, and over the link.
inline constexpr auto staging_stage = "copy to and from pinned memory";
inline constexpr auto upload_stage = "upload";
inline constexpr auto download_stage = "download";

/// The host memory that such a runner pins.
double pinned_bytes(const Batch& batch);

/// On the fused kernels where they can take it. A `reason_for_cufft` that is not empty rules them out.
std::unique_ptr<Plan> plan_scatter(const PlanKey& key, int threads, const Job& job,
                                   const std::string& reason_for_cufft);

}  // namespace scatterscope::cuda
