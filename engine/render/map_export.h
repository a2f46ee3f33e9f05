#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "engine/io/array_export.h"
#include "engine/io/image_encoders.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {

struct Mosaic {
    Picture picture;
    std::vector<Label> labels;
};

/// The maps of the first image on one labelled page, with its first four channels side by side.
Mosaic make_mosaic(const Result& result, const Job& job);

enum class MapFormat : std::uint8_t { ColourPng, GreyPng, FloatTiff };

/// In the order of the enumerators.
inline constexpr std::array map_format_names{"png", "png16", "tiff"};

/// As in "c0_S1_j0_l3", after "b2_" if the result holds several images.
std::string plane_name(const Signature& signature, Index plane);

/// Writes an image for each map, mosaic.png and manifest.json, or none of them. Returns a warning if the
/// folder also holds maps from an earlier export, which are left alone. It refuses to replace a file that no
/// export wrote.
std::string export_maps(const Result& result, const Provenance& provenance,
                        const std::filesystem::path& folder, MapFormat format, const Job& job);

/// The files that `export_some_maps` would write.
std::vector<std::filesystem::path> map_files(const Result& result, const std::vector<Index>& planes,
                                             const std::filesystem::path& folder, MapFormat format);

/// Writes an image for each of `planes` and nothing else, or none of them.
void export_some_maps(const Result& result, const std::vector<Index>& planes, const Provenance& provenance,
                      const std::filesystem::path& folder, MapFormat format, const Job& job);

/// Writes `planes`, all of one channel, as an array shaped [1,1,k,h,w], with its description.
void export_some_planes(const Result& result, const std::vector<Index>& planes, const Provenance& provenance,
                        const std::filesystem::path& array, const Job& job);

}  // namespace scatterscope
