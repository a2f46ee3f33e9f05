#pragma once

#include "engine/pipeline/executor.h"
#include "engine/synthesis/target.h"

namespace scatterscope {

/// Finds what a field's statistics must be, for it to give the data's once the noise is added.
class NoiseCorrection {
public:
    /// The data's statistics, less the effect that the noise has on those of `estimate`.
    [[nodiscard]] Distance corrected(const SynthesisTarget& target, const Tensor& estimate,
                                     std::uint32_t seed, const Job& job);

private:
    Executor executor_;
};

}  // namespace scatterscope
