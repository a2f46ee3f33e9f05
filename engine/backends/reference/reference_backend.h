#pragma once

#include "engine/backends/backend.h"

/// Every step written as plainly as its definition, for the tuned back ends to be tested against.
namespace scatterscope::reference {

StepImplementation resize();
StepImplementation scatter();
StepImplementation pool();

inline Backend backend() {
    return {
        .name = "reference", .description = "plain loops and FFTW, in float32 or float64", .float64 = true};
}

}  // namespace scatterscope::reference
