#include "engine/backends/cuda/driver.h"
#include "engine/backends/cuda/module/module.h"
#include "engine/core/installation.h"

namespace scatterscope::cuda {
namespace {

std::string why_no_devices(cudaError_t status) {
    const auto spell = [](int version) {
        return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
    };
    int driver = 0;
    switch (status) {
        case cudaErrorInsufficientDriver:
            if (cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0) {
                return "the NVIDIA driver supports CUDA " + spell(driver) + ", and this build needs " +
                       spell(CUDART_VERSION);
            }
            return "no NVIDIA driver";
        case cudaErrorStubLibrary:
            return "only a stub of the NVIDIA driver was found";
        case cudaSuccess:
        case cudaErrorNoDevice:
            return "no NVIDIA GPU is visible";
        default:
            return cudaGetErrorString(status);
    }
}

class CudaDriver final : public Driver {
public:
    [[nodiscard]] std::vector<Device> devices() const override {
        int count = 0;  // A failed call leaves it unwritten.
        const cudaError_t status = cudaGetDeviceCount(&count);
        if (status != cudaSuccess || count == 0) {
            throw Refusal(why_no_devices(status));
        }
        std::vector<Device> found;
        for (int device = 0; device < count; ++device) {
            cudaDeviceProp properties{};
            check(cudaGetDeviceProperties(&properties, device), "listing the devices");
            found.push_back({properties.name, static_cast<Index>(properties.totalGlobalMem)});
        }
        return found;
    }

    [[nodiscard]] std::unique_ptr<Session> open(int device) const override { return open_session(device); }

    [[nodiscard]] Place place_of(const void* address, int device) const override {
        cudaPointerAttributes attributes{};
        check(cudaPointerGetAttributes(&attributes, address), "asking where an array lies");
        switch (attributes.type) {
            case cudaMemoryTypeHost:
                return Place::Pinned;
            case cudaMemoryTypeDevice:
                return attributes.device == device ? Place::Device : Place::OtherDevice;
            case cudaMemoryTypeManaged:
                return Place::Managed;
            default:
                return Place::Pageable;
        }
    }

    [[nodiscard]] int current_device() const override {
        int device = 0;
        check(cudaGetDevice(&device), "asking for the current device");
        return device;
    }

    void restore_device(int device) const noexcept override { give_back_device(device); }
};

}  // namespace

void give_back_device(int device) noexcept {
    if (cudaSetDevice(device) != cudaSuccess) {
        cudaGetLastError();
    }
}

}  // namespace scatterscope::cuda

const scatterscope::cuda::Driver* scatterscope_cuda_driver(const char* version) {
    static const scatterscope::cuda::CudaDriver driver;
    return version == scatterscope::program_version ? &driver : nullptr;
}
