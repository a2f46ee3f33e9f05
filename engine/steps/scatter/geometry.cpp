#include "engine/steps/scatter/geometry.h"

namespace scatterscope {

Index ScatterAxis::source(Index position) const {
    const Index offset = position - padding_before();
    if (offset >= 0 && offset < inputs) {
        return offset;
    }
    if (border == Border::Zero) {
        return -1;
    }
    const Index period = 2 * (inputs - 1);
    const Index folded = wrap(offset, period);
    return folded < inputs ? folded : period - folded;
}

std::vector<Index> ScatterAxis::sources() const {
    std::vector<Index> all(padded);
    for (Index position = 0; position < padded; ++position) {
        all[position] = source(position);
    }
    return all;
}

Index ScatterGeometry::source(Index y, Index x) const {
    const Index row = rows.source(y);
    const Index column = columns.source(x);
    return row < 0 || column < 0 ? -1 : row * columns.inputs + column;
}

}  // namespace scatterscope
