#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "engine/core/job.h"

namespace scatterscope {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// What ties a description to the file that it describes.
struct Fingerprint {
    /// Of as much as can be read.
    static Fingerprint of(const std::filesystem::path& file, const Job& job);

    void add(Bytes more);

    /// For a file whose length is known, and whose pieces come once each, in any order.
    void insert(std::uint64_t offset, Bytes piece);

    bool operator==(const Fingerprint&) const = default;

    std::uint64_t bytes = 0;
    std::uint32_t crc32 = 0;  ///< As zlib computes it.
};

}  // namespace scatterscope
