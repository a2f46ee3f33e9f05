#pragma once

#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// A file's bytes, unpacked if it is gzip or bzip2.
class UnpackedFile {
public:
    explicit UnpackedFile(const std::filesystem::path& path) : file_(path, std::ios::binary) {
        std::string start(3, '\0');
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
        is_bzip2_ = start == "BZh";
        if (is_bzip2_) {
            unpacked_.push(boost::iostreams::bzip2_decompressor());
        } else if (start.starts_with("\x1F\x8B")) {
            unpacked_.push(boost::iostreams::gzip_decompressor());
        }
        unpacked_.push(file_);
    }

    /// Fills `target` unless the file ends, and returns the count. Refuses a damaged stream.
    Index operator()(std::span<char> target) {
        try {
            return unpacked_.sgetn(target.data(), std::ssize(target));
        } catch (const std::ios::failure&) {
            refuse_damaged(is_bzip2_ ? "bzip2" : "gzip",
                           "it ends early, or its data or its checksum is wrong");
        }
    }

private:
    std::ifstream file_;
    boost::iostreams::filtering_istreambuf unpacked_;
    bool is_bzip2_ = false;
};

}  // namespace scatterscope
