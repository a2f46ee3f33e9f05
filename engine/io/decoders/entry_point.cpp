#include "engine/io/decoders/raster.h"

void scatterscope_decode(const std::filesystem::path& path, const scatterscope::InputOptions& options,
                         scatterscope::Image& image) {
    image = scatterscope::decode(path, options);
}
