#include "engine/io/fingerprint.h"

#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace scatterscope {

Fingerprint Fingerprint::of(const std::filesystem::path& file, const Job& job) {
    Fingerprint fingerprint;
    std::ifstream stream(file, std::ios::binary);
    for (std::string block(1 << 16, '\0'); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
        job.check();
        fingerprint.add(bytes_of(block).first(stream.gcount()));
    }
    return fingerprint;
}

void Fingerprint::add(Bytes more) {
    if (!more.empty()) {  // zlib starts again when it is given null.
        crc32 = crc32_z(crc32, reinterpret_cast<const Bytef*>(more.data()), more.size());
        bytes += more.size();
    }
}

void Fingerprint::insert(std::uint64_t offset, Bytes piece) {
    Fingerprint own;
    own.add(piece);
    // A CRC is linear, so each piece's adds to it, once it is carried past the bytes that follow.
    constexpr std::uint64_t most_at_once = std::numeric_limits<z_off_t>::max();  // Only 2 GB on Windows.
    for (std::uint64_t rest = bytes - offset - piece.size(), count = 0; rest > 0; rest -= count) {
        count = std::min(rest, most_at_once);
        own.crc32 = crc32_combine(own.crc32, 0, static_cast<z_off_t>(count));
    }
    crc32 ^= own.crc32;
}

}  // namespace scatterscope
