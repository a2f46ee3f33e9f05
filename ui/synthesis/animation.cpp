#include "ui/synthesis/animation.h"

#include <gif_lib.h>

#include <QPainter>
#include <array>
#include <memory>
#include <span>

#include "ui/controls/images.h"

#if GIFLIB_MAJOR >= 6
// The library still has it, but its header does not. Qt's own palettes would dither, which looks like noise.
extern "C" int GifQuantizeBuffer(unsigned width, unsigned height, int* palette_size, const GifByteType* red,
                                 const GifByteType* green, const GifByteType* blue, GifByteType* indices,
                                 GifColorType* palette);
#endif

namespace scatterscope::ui {
namespace {

constexpr int largest_side = 512;
constexpr int least_side = 192;
constexpr int palette_size = 256;

QImage compose(const QImage& original, const AnimationFrame& frame) {
    constexpr int gap = 8;
    constexpr int caption = 24;
    const QSize own = frame.image.size();
    const QSize size = own * ceil_div(least_side, std::max(own.width(), own.height()));
    const int column = std::max(size.width(), least_side / 2 + 3 * gap);
    QImage page(2 * column + 3 * gap, size.height() + gap + caption, QImage::Format_RGB32);
    page.fill(Qt::white);
    QPainter painter(&page);
    QFont font;
    font.setPixelSize(13);
    painter.setFont(font);
    int left = gap;
    for (const auto& [image, text] : {std::pair{reduced_to(original, largest_side), QString("Original")},
                                      {frame.image, QString("Iteration %1").arg(frame.iteration)}}) {
        painter.drawImage(QRect({left, gap}, size), image);
        painter.drawText(QRect(left, gap + size.height(), column, caption), Qt::AlignVCenter, text);
        left += column + gap;
    }
    return page;
}

void require_written(int status) {
    if (status == GIF_ERROR) {
        throw std::runtime_error("the animation could not be encoded");
    }
}

/// giflib's palettes have 32 levels a channel, so a grey picture gets its own, which is exact.
void put_frame(GifFileType& file, const QImage& page, int hundredths) {
    const int count = page.width() * page.height();
    std::array<std::vector<GifByteType>, 3> channels;
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(page.constBits()), count)) {
        channels[0].push_back(qRed(pixel));
        channels[1].push_back(qGreen(pixel));
        channels[2].push_back(qBlue(pixel));
    }
    std::vector<GifByteType> indices = channels[1];
    std::array<GifColorType, palette_size> colours{};
    for (GifByteType level = 0; GifColorType & colour : colours) {
        colour = {level, level, level};
        ++level;
    }
    if (int size = palette_size; !page.allGray()) {
        require_written(GifQuantizeBuffer(page.width(), page.height(), &size, channels[0].data(),
                                          channels[1].data(), channels[2].data(), indices.data(),
                                          colours.data()));
    }
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths, NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    require_written(EGifPutExtension(&file, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    const ColorMapObject palette{palette_size, 8, false, colours.data()};
    require_written(EGifPutImageDesc(&file, 0, 0, page.width(), page.height(), false, &palette));
    require_written(EGifPutLine(&file, indices.data(), count));
}

void put_header(GifFileType& file, const QSize& size) {
    constexpr std::string_view looping = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    EGifSetGifVersion(&file, true);
    require_written(EGifPutScreenDesc(&file, size.width(), size.height(), 8, 0, nullptr));
    require_written(EGifPutExtensionLeader(&file, APPLICATION_EXT_FUNC_CODE));
    require_written(EGifPutExtensionBlock(&file, looping.size(), looping.data()));
    require_written(EGifPutExtensionBlock(&file, for_ever.size(), for_ever.data()));
    require_written(EGifPutExtensionTrailer(&file));
    require_written(EGifPutComment(&file, "Scatterscope"));  // So that no data set takes it for an image.
}

}  // namespace

AnimationFrame::AnimationFrame(const QImage& picture, Index number)
    : image(reduced_to(picture, largest_side)), iteration(number) {}

std::string encode_animation(const QImage& original, const std::vector<AnimationFrame>& frames,
                             const Job& job) {
    std::string content;
    const auto append = [](GifFileType* file, const GifByteType* bytes, int count) {
        static_cast<std::string*>(file->UserData)->append(bytes, bytes + count);
        return count;
    };
    const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&content, append, nullptr));
    require_written(file ? GIF_OK : GIF_ERROR);
    put_header(*file, compose(original, frames.front()).size());
    for (double done = 0; const AnimationFrame& frame : frames) {
        job.check();
        put_frame(*file, compose(original, frame), &frame == &frames.back() ? 200 : 8);
        job.report(++done / static_cast<double>(frames.size()));
    }
    file.reset();
    return content;
}

}  // namespace scatterscope::ui
