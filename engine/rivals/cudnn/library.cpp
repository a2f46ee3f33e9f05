#include "engine/rivals/cudnn/library.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/backends/cuda/driver.h"
#include "engine/system/libraries.h"

namespace scatterscope::cudnn {

void check(cudnnStatus_t status, const char* action) {
    switch (status) {
        case CUDNN_STATUS_SUCCESS:
            return;
        case CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED:
            throw cuda::OutOfDeviceMemory(
                fmt::format("cuDNN ran out of GPU memory while {}; lower the batch or the net step's "
                            "workspace, or close other programs that use the GPU",
                            action));
        case CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED:
            throw Refusal(fmt::format("cuDNN ran out of host memory while {}; lower the batch", action));
        case CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED:
        case CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH:
        case CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE:
            throw Refusal(
                fmt::format("a sub-library of cuDNN is missing or of another version ({} while {}); install "
                            "all of one cuDNN {}",
                            cudnnGetErrorString(status), action, CUDNN_MAJOR));
        default:
            throw std::runtime_error(fmt::format("cuDNN failed while {}: {}. The CPU back ends still work",
                                                 action, cudnnGetErrorString(status)));
    }
}

void require_sub_libraries(const std::vector<std::string>& names) {
    const std::filesystem::path cudnn = os::file_of_code(reinterpret_cast<void*>(&cudnnCreate));
    for (const std::string& name : names) {
        const std::string file = fmt::format("libcudnn_{}.so.{}", name, CUDNN_MAJOR);
        // cuDNN looks in its own folder as well as on the system's path.
        const auto beside = cudnn.parent_path() / file;
        if (os::load_library(exists(beside) ? beside : beside.filename()) == nullptr) {
            throw Refusal(fmt::format("net needs cuDNN's sub-library {}, which did not load: {}", file,
                                      os::library_error()));
        }
    }
}

}  // namespace scatterscope::cudnn
