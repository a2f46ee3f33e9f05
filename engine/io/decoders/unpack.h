#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace scatterscope {

/// Hands over a file's bytes piece by piece, unpacked if it is gzip or bzip2. Refuses a damaged stream.
void unpack(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

}  // namespace scatterscope
