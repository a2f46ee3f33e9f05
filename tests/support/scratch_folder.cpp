#include "tests/support/scratch_folder.h"

#include <algorithm>
#include <fstream>
#include <random>

#include "engine/io/npy.h"

namespace scatterscope::test {

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / fmt::format("scatterscope-test-{:08x}", random());
    } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, std::string_view content) {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
}

std::filesystem::path ScratchFolder::write(const std::string& name, const Tensor& tensor) {
    StagedFiles files;
    stage_npy(files, path_ / name, tensor);
    files.commit();
    return path_ / name;
}

std::vector<std::string> ScratchFolder::names(const std::string& subfolder) const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_ / subfolder)) {
        found.push_back(entry.path().filename().string());
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace scatterscope::test
