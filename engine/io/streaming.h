#pragma once

#include "engine/io/array_export.h"

namespace scatterscope {

/// Writes what `export_array` would for a request that comes in parts, and holds only one part at a time.
/// The inputs' results are stacked, and their signature is returned, with the warnings.
Signature stream_array(const Request& request, const Provenance& provenance,
                       const std::filesystem::path& array, const Job& job);

}  // namespace scatterscope
