#include "engine/io/image_encoders.h"

#include "engine/core/module.h"

namespace scatterscope {

const ImageEncoders& image_encoders() {
    static const ImageEncoders* const encoders = load_module<decltype(scatterscope_image_encoders)>(
        "encoders", "scatterscope_image_encoders",
        "only .npy files can be written, because the image module did not load")();
    return *encoders;
}

}  // namespace scatterscope
