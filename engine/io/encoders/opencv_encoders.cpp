#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "engine/io/image_encoders.h"

namespace scatterscope::encoders {
namespace {

/// A view for reading: OpenCV has no matrix of constants.
template <class Pixel>
cv::Mat as_matrix(std::span<const Pixel> pixels, Index columns) {
    return {static_cast<int>(std::ssize(pixels) / columns), static_cast<int>(columns),
            cv::traits::Type<Pixel>::value, const_cast<Pixel*>(pixels.data())};
}

cv::Mat converted(const Picture& picture, cv::ColorConversionCodes conversion) {
    const std::span pixels(reinterpret_cast<const cv::Vec3b*>(picture.pixels.data()), picture.pixels.size());
    cv::Mat image;
    cv::cvtColor(as_matrix(pixels, picture.columns), image, conversion);
    return image;
}

ImageEncoders::File encode(const char* extension, const cv::Mat& image,
                           const std::vector<int>& options = {}) {
    ImageEncoders::File file;
    if (!cv::imencode(extension, image, file, options)) {
        throw std::runtime_error(std::string("an image could not be encoded as ") + extension);
    }
    return file;
}

void draw(cv::Mat& image, const Label& label) {
    constexpr int font = cv::FONT_HERSHEY_COMPLEX;  // Its serifs tell l from 1.
    const double scale = static_cast<double>(label.box.height) / 48;
    int baseline = 0;
    const cv::Size size = cv::getTextSize(label.text, font, scale, 1, &baseline);
    const cv::Point origin(
        static_cast<int>(label.box.x + (label.centred ? (label.box.width - size.width) / 2 : 0)),
        static_cast<int>(label.box.y + (label.box.height + size.height) / 2));
    cv::putText(image, label.text, origin, font, scale, {30, 30, 30}, 1, cv::LINE_AA);
}

class OpenCvEncoders final : public ImageEncoders {
public:
    [[nodiscard]] File colour_png(const Picture& picture, const std::vector<Label>& labels) const override {
        cv::Mat image = converted(picture, cv::COLOR_RGB2BGR);
        for (const Label& label : labels) {
            draw(image, label);
        }
        return encode(".png", image);
    }

    [[nodiscard]] File plain_png(const Picture& picture, bool in_colour) const override {
        return encode(".png", converted(picture, in_colour ? cv::COLOR_RGB2BGR : cv::COLOR_RGB2GRAY));
    }

    [[nodiscard]] File grey_png(std::span<const std::uint16_t> samples, Index columns) const override {
        return encode(".png", as_matrix(samples, columns));
    }

    [[nodiscard]] File float_tiff(const Tensor& tensor, Index first_plane, Index planes) const override {
        constexpr int uncompressed = 1;
        std::vector<cv::Mat> blue_first;
        for (Index plane = first_plane + planes; plane-- > first_plane;) {
            blue_first.push_back(with_type(tensor.dtype(), [&]<class T>(T) {
                return as_matrix(tensor.plane<T>(plane), tensor.columns());
            }));
        }
        cv::Mat image;
        cv::merge(blue_first, image);
        return encode(".tiff", image, {cv::IMWRITE_TIFF_COMPRESSION, uncompressed});
    }
};

}  // namespace
}  // namespace scatterscope::encoders

const scatterscope::ImageEncoders* scatterscope_image_encoders() {
    static const scatterscope::encoders::OpenCvEncoders encoders;
    return &encoders;
}
