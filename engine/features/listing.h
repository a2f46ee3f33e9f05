#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/job.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// The images under a folder, by their paths from it, in the order of those paths' bytes.
///
/// Hidden files and folders are passed over, and so are files that are images by neither name nor content,
/// and tables of features. A folder that cannot be read is listed as if it were an image, so that it gets
/// reported. Refuses a folder that has none.
std::vector<std::string> list_images(const std::filesystem::path& folder, const Job& job);

/// The name of the folder that holds a listed file; empty at the top.
std::string label_of(const std::string& file);

/// Part `number` of `count`, from 1. Each is an unbroken stretch of the listing, so that merging is joining.
struct Shard {
    Index number = 1;
    Index count = 1;

    /// Reads "K/N".
    static Shard parse(std::string_view text);

    [[nodiscard]] std::vector<std::string> of(const std::vector<std::string>& files) const;
};

}  // namespace scatterscope
