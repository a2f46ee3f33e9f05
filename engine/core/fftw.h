#pragma once

#include <complex>
#include <cstdint>
#include <memory>

#include "engine/core/memory.h"
#include "engine/core/shape.h"

namespace scatterscope {

enum class FftDirection : std::int8_t { Forward = -1, Inverse = 1 };

/// An unnormalised, in-place DFT on FFTW. Any thread may make one, and any number may run it at once.
template <class T>
class FftwPlan {
public:
    FftwPlan(const Shape& lengths, FftDirection direction);
    FftwPlan(Index rows, Index columns, FftDirection direction) : FftwPlan({rows, columns}, direction) {}

    /// `values` are aligned as those of a `Buffer` are.
    void execute(std::complex<T>* values) const;

private:
    std::shared_ptr<void> plan_;
};

extern template class FftwPlan<float>;
extern template class FftwPlan<double>;

}  // namespace scatterscope
