#include <webp/demux.h>

#include "engine/io/decoders/exif.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

int orientation_of(const WebPDemuxer* container) {
    WebPChunkIterator chunk;
    if (WebPDemuxGetChunk(container, "EXIF", 1, &chunk) == 0) {
        return Raster::upright;
    }
    const int orientation = exif_orientation({chunk.chunk.bytes, chunk.chunk.size});
    WebPDemuxReleaseChunkIterator(&chunk);
    return orientation;
}

bool is_lossy(const WebPDemuxer* container, Index page) {
    WebPIterator frame{};
    WebPDemuxGetFrame(container, static_cast<int>(page + 1), &frame);
    const std::string_view chunks(reinterpret_cast<const char*>(frame.fragment.bytes), frame.fragment.size);
    WebPDemuxReleaseIterator(&frame);
    return !chunks.starts_with("VP8L");
}

}  // namespace

/// A still image is an animation of one frame.
Image decode(const std::filesystem::path& path, const InputOptions& options) {
    const auto length = static_cast<Index>(std::filesystem::file_size(path));
    require_memory(static_cast<double>(length), options.memory_limit, "it", "shrink it first");
    Buffer<std::uint8_t> bytes(length);
    const WebPData data{bytes.data(), std::fread(bytes.data(), 1, length, open_for_reading(path).get())};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> container(WebPDemux(&data),
                                                                             WebPDemuxDelete);
    if (!container) {
        refuse_damaged("WebP", "its chunks do not add up");
    }
    const Raster::Size size{WebPDemuxGetI(container.get(), WEBP_FF_FRAME_COUNT), 3,
                            WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_HEIGHT),
                            WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_WIDTH)};
    const int orientation = orientation_of(container.get());
    Raster raster(size, orientation, options, 4);
    const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> frames(
        WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    for (Index page = 0; page < size.pages; ++page) {
        std::uint8_t* rgba = nullptr;
        int milliseconds = 0;
        if (!frames || WebPAnimDecoderGetNext(frames.get(), &rgba, &milliseconds) == 0) {
            refuse_damaged("WebP", "a frame could not be decoded");
        }
        raster.turn_to_page(page, size, orientation);
        for (Index row = 0; row < size.rows; ++row) {
            raster.set_row(row, [&](Index column, Index channel) {
                return rgba[4 * (row * size.columns + column) + channel] / 255.0;
            });
            raster.set_alpha_row(
                row, [&](Index column) { return rgba[4 * (row * size.columns + column) + 3] / 255.0; });
        }
        raster.lossy = raster.lossy || is_lossy(container.get(), page);
    }
    return raster.finish("WebP, 8-bit");
}

}  // namespace scatterscope
