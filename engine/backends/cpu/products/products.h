#pragma once

#include "engine/core/job.h"
#include "engine/core/shape.h"

namespace scatterscope::cpu {

/// Adds `gain` times the dot product of vectors i and j to `sums[j * stride + i]`, for every i ≥ j. Some sums
/// just above the diagonal change too. The bits do not depend on the number of threads.
template <class T>
struct Products {
    const T* vectors;  ///< One after another.
    Index count;
    Index length;  ///< A few hundred suits the caches, and keeps float32's rounding small.
    double gain;
    double* sums;
    Index stride;
};

namespace float32 {
void add_products(const Products<float>& products, int threads, const Job& job);
}  // namespace float32

namespace float64 {
void add_products(const Products<double>& products, int threads, const Job& job);
}  // namespace float64

}  // namespace scatterscope::cpu
