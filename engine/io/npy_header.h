#pragma once

#include <istream>
#include <string>

#include "engine/core/shape.h"

namespace scatterscope {

struct NpyHeader {
    char kind = 'f';  ///< NumPy's letter: b, i, u or f.
    Index item_bytes = 4;
    bool big_endian = false;
    bool fortran_order = false;
    Shape shape;
};

/// Leaves the stream at the first value. Refuses a file that is not an array.
NpyHeader read_npy_header(std::istream& file);

std::string format_npy_header(const NpyHeader& header);

}  // namespace scatterscope
