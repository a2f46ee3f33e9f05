#include "engine/backends/cpu/processor.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/peak.cpp"
#include <hwy/foreach_target.h>

#include "engine/backends/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE {
namespace {

double run_chains(Index rounds) {
    constexpr Index chains = 12;  // Enough to hide the latency of two units, and few enough for 16 registers.
    volatile float unknown = 0.5F;
    const Vector half = splat(unknown);
    std::array<Vector, chains> sums;
    SCATTERSCOPE_UNROLL
    for (Vector& sum : sums) {
        sum = splat(unknown);
    }
    for (Index round = 0; round < rounds; ++round) {
        SCATTERSCOPE_UNROLL
        for (Vector& sum : sums) {
            sum = hn::MulAdd(sum, half, half);
        }
    }
    SCATTERSCOPE_UNROLL
    for (const Vector& sum : sums) {
        unknown = hn::GetLane(sum);
    }
    return static_cast<double>(2 * lanes * chains * rounds);
}

}  // namespace
}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

HWY_EXPORT(run_chains);

double multiply_adds(Index rounds) {
    return HWY_DYNAMIC_DISPATCH(run_chains)(rounds);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
#endif
