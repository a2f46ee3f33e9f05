#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/core/tensor.h"

namespace scatterscope::test {

/// A new folder that is removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

    // Each returns the file's path.
    std::filesystem::path write(const std::string& name, std::string_view content);
    std::filesystem::path write(const std::string& name, const Tensor& tensor);

    /// Sorted, hidden files included.
    [[nodiscard]] std::vector<std::string> names(const std::string& subfolder = {}) const;

private:
    std::filesystem::path path_;
};

}  // namespace scatterscope::test
