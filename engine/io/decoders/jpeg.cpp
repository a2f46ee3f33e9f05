#include <algorithm>
#include <array>
#include <cstdio>

// These two need FILE, and the second needs the first.
#include <jpeglib.h>
//
#include <jerror.h>

#include "engine/core/uncopyable.h"
#include "engine/io/decoders/exif.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

/// libjpeg expects a long jump here. An exception passes through its frames just as well, and runs
/// destructors.
void on_error(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    const int code = jpeg->err->msg_code;
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED) {
        refuse_unsupported("JPEG", "12-bit or lossless coding");
    }
    if (code == JERR_UNKNOWN_MARKER && jpeg->err->msg_parm.i[0] == 0xF7) {
        refuse_unsupported("JPEG", "JPEG-LS coding");
    }
    refuse_damaged("JPEG", message.data());
}

/// Whether the `count` bytes just passed over are padding or text. A hole in the file can also leave bytes
/// over, but those are coded pixels, which look random.
bool passed_over_filler(const jpeg_decompress_struct& jpeg, int count) {
    auto* const file = static_cast<std::FILE*>(jpeg.client_data);
    std::vector<unsigned char> bytes(std::clamp(count, 1, 4096));
    std::fpos_t place{};
    std::fgetpos(file, &place);
    const bool was_read =
        std::fseek(file, -static_cast<long>(jpeg.src->bytes_in_buffer + bytes.size()), SEEK_CUR) == 0 &&
        std::fread(bytes.data(), 1, bytes.size(), file) == bytes.size();
    return std::fsetpos(file, &place) == 0 && was_read &&
           (std::ranges::max(bytes) < 0x80 || std::ranges::min(bytes) == std::ranges::max(bytes));
}

/// libjpeg fills in lost pixels with only a warning. Those about the headers are harmless, and so is filler
/// after the last pixel.
void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const jpeg_decompress_struct& reader = *reinterpret_cast<j_decompress_ptr>(jpeg);
    const bool in_headers = reader.input_scan_number == 0;
    const bool spare_bytes = code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[1] == JPEG_EOI &&
                             passed_over_filler(reader, jpeg->err->msg_parm.i[0]);
    if (level < 0 && code != JWRN_NOT_SEQUENTIAL && !spare_bytes && (!in_headers || code == JWRN_JPEG_EOF)) {
        on_error(jpeg);
    }
}

struct Reader : Uncopyable {
    Reader() {
        jpeg.err = jpeg_std_error(&errors);
        errors.error_exit = on_error;
        errors.emit_message = on_message;
        jpeg_create_decompress(&jpeg);
    }
    ~Reader() { jpeg_destroy_decompress(&jpeg); }

    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
};

/// XMP shares its marker with EXIF, and may come first.
int orientation_of(const jpeg_decompress_struct& jpeg) {
    for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        if (std::string_view(reinterpret_cast<const char*>(marker->data), marker->data_length)
                .starts_with("Exif")) {
            return exif_orientation({marker->data, marker->data_length});
        }
    }
    return Raster::upright;
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const auto file = open_for_reading(path);
    Reader reader;
    jpeg_decompress_struct& jpeg = reader.jpeg;
    jpeg.client_data = file.get();
    jpeg_stdio_src(&jpeg, file.get());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    const bool inks = jpeg.out_color_space == JCS_CMYK;
    const Raster::Size size{1, inks ? 3 : jpeg.num_components, jpeg.image_height, jpeg.image_width};
    Raster raster(size, orientation_of(jpeg), options, jpeg.progressive_mode != FALSE ? 2 : 0);
    raster.lossy = true;
    jpeg_start_decompress(&jpeg);
    std::vector<JSAMPLE> line(size.columns * jpeg.output_components);
    // Adobe's programs store each ink's complement.
    const auto paper = [&](Index at) {
        return (jpeg.saw_Adobe_marker != FALSE ? line[at] : 255 - line[at]) / 255.0;
    };
    for (Index row = 0; row < size.rows; ++row) {
        JSAMPROW target = line.data();
        jpeg_read_scanlines(&jpeg, &target, 1);
        raster.set_row(row, [&](Index column, Index channel) {
            return inks ? paper(4 * column + channel) * paper(4 * column + 3)
                        : line[column * size.channels + channel] / 255.0;
        });
    }
    jpeg_finish_decompress(&jpeg);
    return raster.finish(inks ? "JPEG, 8-bit CMYK" : "JPEG, 8-bit");
}

}  // namespace scatterscope
