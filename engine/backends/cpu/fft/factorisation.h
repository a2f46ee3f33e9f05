#pragma once

#include <vector>

#include "engine/core/shape.h"

namespace scatterscope::cpu {

/// The radices of a `StripFft`, by a model of each one's cost in vector operations for each row.
struct Factorisation {
    static Factorisation cheapest(Index length);

    double cost = 0;
    std::vector<Index> radices;  ///< In the order of their passes.
};

/// For a prime that is too large to unroll: whether a loop costs less than Rader's method.
bool is_looped(Index prime);

/// The pairs of outputs that a looped radix makes at a time.
Index looped_block(Index radix);

}  // namespace scatterscope::cpu
