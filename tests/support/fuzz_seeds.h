#pragma once

#include <string>
#include <vector>

// Small valid files in binary formats, for the fuzz targets of these names.

namespace scatterscope::test {

std::vector<std::string> picture_seeds();
std::vector<std::string> tiff_seeds();
std::vector<std::string> dicom_seeds();
std::vector<std::string> volume_seeds();
std::vector<std::string> sound_seeds();

}  // namespace scatterscope::test
