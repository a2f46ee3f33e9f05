#include "engine/backends/cuda/cuda_backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/backends/cuda/device_check.h"
#include "engine/core/installation.h"
#include "engine/system/libraries.h"

namespace scatterscope::cuda {
namespace {

std::vector<std::filesystem::path>& preferred_libraries() {
    static std::vector<std::filesystem::path> paths;
    return paths;
}

const Driver& load_driver() {
    if (!std::filesystem::exists(module_path("cuda"))) {
        throw Refusal("this build has no CUDA module; on a machine with an NVIDIA GPU, ./dev builds one");
    }
    for (const std::filesystem::path& library : preferred_libraries()) {
        os::load_library(library);  // The module then finds it by its name.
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

std::vector<std::string> faults(int device) {
    std::vector<std::string> found;
    for (int kind = 0; kind < kinds_of_kernels; ++kind) {
        try {
            found.push_back(fault_of(static_cast<Kernels>(kind), device));
        } catch (const std::runtime_error& error) {
            found.emplace_back(error.what());
        }
    }
    std::erase(found, "");
    return found;
}

}  // namespace

void prefer_libraries(std::vector<std::filesystem::path> paths) {
    preferred_libraries() = std::move(paths);
}

BlockCopier block_copier(const PlanKey& key) {
    require_sound(Kernels::Tiles, key.device);
    return
        [session = std::shared_ptr(open_device(key.device))](const BlockCopy& block, const Context& context) {
            session->activate();
            session->launch(block, context.stream);
        };
}

std::unique_ptr<Session> open_device(int device) {
    static const std::vector<Device> devices = driver().devices();
    if (static std::once_flag told; devices.at(device).compiles_kernels) {
        std::call_once(told, [&] {
            fmt::print(stderr,
                       "scatterscope: this build has no machine code for the {}, so its driver may take half "
                       "a minute to compile some\n",
                       devices[device].name);
        });
    }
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
        .runner = staged_runner,
        .runner_bytes = [](const Batch& batch, double /*workspace*/) { return pinned_bytes(batch); },
        .plan_distance = distance_on_device,
        .block_copier = block_copier,
        .faults = faults};
    try {
        result.devices = driver().devices();
        if (std::ranges::none_of(result.devices, &Device::available)) {
            result.unavailable = result.devices.front().unavailable;
        }
    } catch (const std::runtime_error& error) {
        result.unavailable = error.what();
    }
    return result;
}

}  // namespace scatterscope::cuda
