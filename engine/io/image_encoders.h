#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/core/installation.h"
#include "engine/core/picture.h"
#include "engine/core/tensor.h"
#include "engine/core/uncopyable.h"

namespace scatterscope {

/// ASCII text to be written on a picture.
struct Label {
    Box box;
    std::string text;
    bool centred = true;
};

/// Writes image files, with OpenCV. It lives in a module that is loaded at first use, because OpenCV's
/// libraries take longer to load than most commands take to run.
class ImageEncoders : public Interface {
public:
    using File = std::vector<unsigned char>;

    [[nodiscard]] virtual File colour_png(const Picture& picture, const std::vector<Label>& labels) const = 0;
    [[nodiscard]] virtual File plain_png(const Picture& picture, bool in_colour) const = 0;
    [[nodiscard]] virtual File grey_png(std::span<const std::uint16_t> samples, Index columns) const = 0;

    /// Of one plane, or of three as red, green and blue.
    [[nodiscard]] virtual File float_tiff(const Tensor& tensor, Index first_plane, Index planes) const = 0;
};

}  // namespace scatterscope

/// The module's one entry point.
extern "C" const scatterscope::ImageEncoders* scatterscope_image_encoders();

namespace scatterscope {

/// Refuses if the module cannot be loaded.
inline const ImageEncoders& image_encoders() {
    static const ImageEncoders* const encoders = load_module<decltype(scatterscope_image_encoders)>(
        "encoders", "scatterscope_image_encoders",
        "only .npy files can be written, because the image module did not load")();
    return *encoders;
}

}  // namespace scatterscope
