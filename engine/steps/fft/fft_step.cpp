#include "engine/steps/fft/fft_step.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/errors.h"

namespace scatterscope {
namespace {

/// A last axis of 2 holds the real and imaginary parts.
Signature output(const Settings& /*settings*/, const Signature& input) {
    if (input.shape.size() != 4 ||
        std::max(input.shape[2], input.shape[3]) > std::numeric_limits<int>::max()) {
        throw Refusal("the input must be images, BxCxHxW, with sides under 2^31, not " +
                      format_shape(input.shape));
    }
    Signature spectra = input;
    spectra.shape.push_back(2);
    return spectra;
}

double flops(const Settings& /*settings*/, const Shape& input) {
    return 5 * static_cast<double>(element_count(input)) *
           std::log2(static_cast<double>(input[2] * input[3]));
}

}  // namespace

const StepDefinition& fft_step() {
    static const StepDefinition definition{
        .name = "fft",
        .title = "FFT",
        .help = "A complex-to-complex 2-D FFT of every plane, on FFTW or cuFFT; for bench only, and alone",
        .output = output,
        .flops = flops,
        .for_timing_only = true,
        .gives_maps = false};
    return definition;
}

}  // namespace scatterscope
