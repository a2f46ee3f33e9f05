#pragma once

#include <string_view>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

constexpr std::string_view jpeg2000_start = "\xFF\x4F\xFF\x51";

/// Whether these bytes open a JPEG 2000 image, bare or in a JP2 wrapper.
bool starts_jpeg2000(std::string_view bytes);

/// One frame of a DICOM file, pixel by pixel. `is_signed` is the file's word, which overrules the frame's.
std::vector<double> decode_jpeg2000(std::string_view bytes, const Raster::Size& size, bool is_signed);

}  // namespace scatterscope
