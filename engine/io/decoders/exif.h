#pragma once

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "engine/io/decoders/raster.h"

namespace scatterscope {

/// From an EXIF block, with or without its "Exif" prefix. Upright if it names none.
inline int exif_orientation(std::span<const unsigned char> block) {
    constexpr std::size_t most_bytes = 65'000;
    std::vector<unsigned char> prefixed{'E', 'x', 'i', 'f', 0, 0};
    if (block.size() >= prefixed.size() && std::ranges::equal(block.first(prefixed.size()), prefixed)) {
        block = block.subspan(prefixed.size());
    }
    std::ranges::copy(block.first(std::min(block.size(), most_bytes)), std::back_inserter(prefixed));
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(prefixed.data(), prefixed.size()), exif_data_unref);
    const ExifEntry* const entry =
        data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->size < 2) {
        return Raster::upright;
    }
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    return entry->format == EXIF_FORMAT_LONG ? static_cast<int>(exif_get_long(entry->data, order))
                                             : exif_get_short(entry->data, order);
}

}  // namespace scatterscope
