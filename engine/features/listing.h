#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/job.h"
#include "engine/core/shape.h"

namespace scatterscope {

/// How many files there are with each ending.
using EndingCounts = std::map<std::string, Index>;

/// As in "2 .mat, 1 .tar.gz".
std::string format_endings(const EndingCounts& counts);

struct Listing {
    std::filesystem::path folder;  ///< Empty with several inputs, whose paths then stay as they were given.
    std::set<std::string> named;   ///< The images that were inputs themselves.
    /// By their paths from the folder, with "/" on every system. Each input's are in byte order.
    std::vector<std::string> images;
    EndingCounts passed_over;  ///< Tables of features, and what is an image by neither name nor content.
    Index exports = 0;         ///< How many images were left out as our own.
};

/// Files that go with the images, and may lie among them.
struct Companions {
    std::filesystem::path mask;
    std::filesystem::path labels;
};

/// The inputs that are files, and what is under those that are folders, except a mask and a table of labels,
/// hidden files and folders, and our own exports where there is anything else. A folder that cannot be read
/// is listed as if it were an image, so that it gets reported. Refuses a folder that has no image.
/// `for_volumes`, a folder that is a DICOM series is one image.
Listing list_images(const std::vector<std::filesystem::path>& inputs, const Companions& companions,
                    const Job& job, bool for_volumes = false);

/// A checksum of up to `bytes` from the middle of a file, or of those in a folder, which tells it from
/// another of its name and size.
std::uint32_t partial_checksum(const std::filesystem::path& file, std::uintmax_t bytes);

/// Part `number` of `count`, from 1. Each is an unbroken stretch of the listing, so that merging is joining.
struct Shard {
    Index number = 1;
    Index count = 1;

    /// Reads "K/N".
    static Shard parse(std::string_view text);

    [[nodiscard]] std::vector<std::string> of(const std::vector<std::string>& files) const;
};

/// For each of `count` shards, a checksum of samples of its files.
std::vector<std::uint32_t> shard_contents(const Listing& listing, Index count, const Job& job);

}  // namespace scatterscope
