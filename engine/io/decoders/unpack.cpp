#include "engine/io/decoders/unpack.h"

#include <bzlib.h>
#include <zlib.h>

#include <fstream>

#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

constexpr int piece_bytes = 1 << 16;

using Take = std::function<void(std::string_view)>;

/// zlib passes a plain file through.
void unpack_gzip(const std::filesystem::path& path, const Take& take) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
    if (!file) {
        throw Refusal(std::generic_category().message(errno));
    }
    std::string piece(piece_bytes, '\0');
    for (int count = piece_bytes; count > 0;) {
        count = gzread(file.get(), piece.data(), piece_bytes);
        int status = Z_OK;
        gzerror(file.get(), &status);  // From zlib 1.3.2, the next read forgets an early end.
        if (status != Z_OK) {
            refuse_damaged("gzip",
                           status == Z_BUF_ERROR ? "it ends early" : "its data or its checksum is wrong");
        }
        take(std::string_view(piece).substr(0, count));
    }
}

/// Parallel compressors write several streams, one after another.
void unpack_bzip2(const std::filesystem::path& path, const Take& take) {
    const auto file = open_for_reading(path);
    const auto close = [](BZFILE* stream) { BZ2_bzReadClose(nullptr, stream); };
    std::string piece(piece_bytes, '\0');
    while (std::ungetc(std::fgetc(file.get()), file.get()) == 'B') {
        int status = BZ_OK;
        const std::unique_ptr<BZFILE, decltype(close)> stream(
            BZ2_bzReadOpen(&status, file.get(), 0, 0, nullptr, 0));
        while (status == BZ_OK) {
            const int count = BZ2_bzRead(&status, stream.get(), piece.data(), piece_bytes);
            take(std::string_view(piece).substr(0, count));
        }
        if (status != BZ_STREAM_END) {
            refuse_damaged(
                "bzip2", status == BZ_UNEXPECTED_EOF ? "it ends early" : "its data or its checksum is wrong");
        }
        void* unused = nullptr;
        int unused_bytes = 0;
        BZ2_bzReadGetUnused(&status, stream.get(), &unused, &unused_bytes);
        std::fseek(file.get(), -unused_bytes, SEEK_CUR);
    }
}

}  // namespace

void unpack(const std::filesystem::path& path, const Take& take) {
    (std::ifstream(path).peek() == 'B' ? unpack_bzip2 : unpack_gzip)(path, take);
}

}  // namespace scatterscope
