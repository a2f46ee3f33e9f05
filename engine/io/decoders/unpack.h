#pragma once

#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string_view>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// Hands over a file's bytes piece by piece, unpacked if it is gzip or bzip2. Refuses a damaged stream.
inline void unpack(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
    namespace streams = boost::iostreams;
    std::ifstream file(path, std::ios::binary);
    const int first = file.peek();
    streams::filtering_istreambuf unpacked;
    if (first == 'B') {
        unpacked.push(streams::bzip2_decompressor());
    } else if (first == 0x1F) {
        unpacked.push(streams::gzip_decompressor());
    }
    unpacked.push(file);
    std::string piece(1 << 16, '\0');
    try {
        while (const std::streamsize count = unpacked.sgetn(piece.data(), std::ssize(piece))) {
            take(std::string_view(piece).substr(0, count));
        }
    } catch (const std::ios::failure&) {
        refuse_damaged(first == 'B' ? "bzip2" : "gzip",
                       "it ends early, or its data or its checksum is wrong");
    }
}

}  // namespace scatterscope
