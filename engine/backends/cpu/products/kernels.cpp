// Eigen is compiled for the oldest processor alone, where this product takes several times as long.

#include "engine/backends/cpu/products/products.h"
#include "engine/core/memory.h"
#include "engine/core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/products/kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

// Twelve sums, three rows and a column fill sixteen registers.
constexpr Index tile_vectors = 3;
constexpr Index tile_rows = tile_vectors * lanes;
constexpr Index tile_columns = 4;

/// `panel` holds the tile's rows, interleaved.
void add_tile(const Products<Real>& products, const Real* panel, Index first_row, Index first_column) {
    const auto& [vectors, count, length, gain, sums, stride] = products;
    std::array<const Real*, tile_columns> columns;
    std::array<Vector, tile_columns * tile_vectors> dots;
    SCATTERSCOPE_UNROLL
    for (Index column = 0; column < tile_columns; ++column) {
        columns[column] = vectors + std::min(first_column + column, count - 1) * length;
    }
    SCATTERSCOPE_UNROLL
    for (Vector& dot : dots) {
        dot = hn::Zero(tag);
    }
    for (Index at = 0; at < length; ++at, panel += tile_rows) {
        SCATTERSCOPE_UNROLL
        for (Index column = 0; column < tile_columns; ++column) {
            const Vector value = splat(columns[column][at]);
            SCATTERSCOPE_UNROLL
            for (Index part = 0; part < tile_vectors; ++part) {
                Vector& dot = dots[column * tile_vectors + part];
                dot = hn::MulAdd(hn::Load(tag, panel + part * lanes), value, dot);
            }
        }
    }
    std::array<Real, tile_columns * tile_rows> tile;
    SCATTERSCOPE_UNROLL
    for (Index part = 0; part < tile_columns * tile_vectors; ++part) {
        hn::StoreU(dots[part], tag, &tile[part * lanes]);
    }
    const double factor = gain;
    for (Index column = 0; column < std::min(tile_columns, count - first_column); ++column) {
        double* const target = sums + (first_column + column) * stride + first_row;
        for (Index row = 0, rows = std::min(tile_rows, count - first_row); row < rows; ++row) {
            target[row] += factor * tile[column * tile_rows + row];
        }
    }
}

void add_band(const Products<Real>& products, Index first, Index rows, Real* panels) {
    const auto& [vectors, count, length, gain, sums, stride] = products;
    for (Index row = 0; row < ceil_div(rows, tile_rows) * tile_rows; ++row) {
        const Real* const source = vectors + std::min(first + row, count - 1) * length;
        Real* const target = panels + row / tile_rows * tile_rows * length + row % tile_rows;
        for (Index at = 0; at < length; ++at) {
            target[at * tile_rows] = source[at];
        }
    }
    for (Index column = 0; column < first + rows; column += tile_columns) {
        for (Index row = 0; row < rows; row += tile_rows) {
            if (first + row + tile_rows > column) {
                add_tile(products, panels + row * length, first + row, column);
            }
        }
    }
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(add_band);

void add_products(const Products<Real>& products, int threads, const Job& job) {
    constexpr Index band_rows = 96;  // A whole number of tiles in every instruction set.
    const Index bands = ceil_div(products.count, band_rows);
    // The longest bands go first, so that the threads end together.
    parallel_for(bands, threads, job, [&](Index task, int /*worker*/) {
        const Index first = (bands - 1 - task) * band_rows;
        Buffer<Real> panels(band_rows * products.length);
        HWY_DYNAMIC_DISPATCH(add_band)(products, first, std::min(band_rows, products.count - first),
                                       panels.data());
    });
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
