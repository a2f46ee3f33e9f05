#include "engine/backends/cuda/cuda_backend.h"

#include <fmt/format.h>

#include "engine/backends/cuda/device_check.h"
#include "engine/core/installation.h"

namespace scatterscope::cuda {
namespace {

const Driver& load_driver() {
    if (!std::filesystem::exists(module_path("cuda"))) {
        throw Refusal("this build has no CUDA module, because nvcc was not found");
    }
    const auto entry = load_module<decltype(scatterscope_cuda_driver)>("cuda", "scatterscope_cuda_driver",
                                                                       "the CUDA libraries did not load");
    const Driver* const driver = entry(std::string(program_version).c_str());
    if (driver == nullptr) {
        throw Refusal("the CUDA module is from another version");
    }
    return *driver;
}

const Driver& driver() {
    static const Driver& loaded = load_driver();
    return loaded;
}

}  // namespace

BlockCopier block_copier(const PlanKey& key) {
    return [session = std::shared_ptr(open_device(key.device))](const BlockCopy& block, void* stream) {
        session->activate();
        session->launch(block, stream);
    };
}

std::unique_ptr<Session> open_device(int device) {
    return driver().open(device);
}

Place place_of(const void* address, int device) {
    return driver().place_of(address, device);
}

CurrentDeviceGuard::CurrentDeviceGuard(const Backend& backend)
    : driver_(backend.devices.empty() ? nullptr : &driver()),
      device_(driver_ != nullptr ? driver_->current_device() : 0) {}

CurrentDeviceGuard::~CurrentDeviceGuard() {
    if (driver_ != nullptr) {
        driver_->restore_device(device_);
    }
}

std::unique_ptr<Plan> plan_on_device(
    const PlanKey& key, const std::function<std::unique_ptr<Plan>(std::unique_ptr<Session>)>& make) {
    std::unique_ptr<Session> session = open_device(key.device);
    const auto free_bytes = static_cast<double>(session->free_bytes());
    try {
        return make(std::move(session));
    } catch (const OutOfDeviceMemory& error) {
        throw OutOfDeviceMemory(fmt::format("{} (it has {} free, too little to plan the {} step)",
                                            error.what(), format_bytes(free_bytes), key.definition->name));
    }
}

Backend backend() {
    Backend result{
        .name = "cuda",
        .description = "NVIDIA GPUs, in float32",
        .steps = {resize(), scatter(), pool(), covariance()},
        .runner = staged_runner,
        .runner_bytes = [](const Batch& batch, double /*workspace*/) { return pinned_bytes(batch); },
        .plan_distance = plan_distance,
        .block_copier = block_copier,
        .require_sound = [](int device) { checked_device(device); }};
    try {
        result.devices = driver().devices();
    } catch (const std::runtime_error& error) {
        result.unavailable = error.what();
    }
    return result;
}

}  // namespace scatterscope::cuda
