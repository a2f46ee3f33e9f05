#pragma once

#include <complex>

#include "engine/core/fftw.h"
#include "engine/pipeline/executor.h"
#include "engine/steps/scatter/scatter_step.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {

using Texts = std::vector<std::string>;
using Field = std::vector<std::complex<double>>;

inline Tensor compute(const Texts& steps, const Tensor& input, const std::string& backend, bool masked,
                      const Tensor* gradient = nullptr, int threads = 2) {
    Request request{.backend = backend,
                    .threads = threads,
                    .dtype = input.dtype(),
                    .backward = gradient != nullptr,
                    .masked = masked};
    request.steps = parse_steps(steps);
    const TensorView view = gradient != nullptr ? *gradient : input;
    return Executor().compute(request, input, {}, request.backward ? &view : nullptr).values;
}

/// A block in the corner, and one more pixel that differs from plane to plane.
inline Tensor holed(const Shape& shape, DType dtype) {
    std::vector<double> values = values_of(random_tensor(shape, DType::Float32, 1));
    for (Index plane = 0; plane < shape[0] * shape[1]; ++plane) {
        for (const Index at : {Index{0}, Index{1}, shape[3], shape[3] + 1, 5 * shape[3] + plane}) {
            values[plane * shape[2] * shape[3] + at] = std::nan("");
        }
    }
    return tensor_of(shape, values, dtype);
}

inline Field transformed(const Field& field, Index rows, FftDirection direction) {
    Buffer<std::complex<double>> values(std::ssize(field));
    std::ranges::copy(field, values.data());
    FftwPlan<double>(rows, values.size() / rows, direction).execute(values.data());
    return {values.span().begin(), values.span().end()};
}

inline Field convolved(const Field& field, Index rows, const FilterBank& bank, const Wavelet& wavelet) {
    std::vector<double> gains(field.size());
    wavelet_spectrum(bank.gabor(wavelet.j, wavelet.l), {rows, std::ssize(field) / rows, gains}, {});
    Field spectrum = transformed(field, rows, FftDirection::Forward);
    std::ranges::transform(spectrum, gains, spectrum.begin(), [&](auto value, double gain) {
        return value * gain / static_cast<double>(field.size());
    });
    return transformed(spectrum, rows, FftDirection::Inverse);
}

inline void expect_as_the_reference(const Texts& steps, const Tensor& input, const std::string& backend,
                                    bool masked) {
    const Tensor wide = input.converted(DType::Float64);
    const Tensor expected = compute(steps, wide, "reference", masked);
    const Tensor weights = random_tensor(expected.shape(), DType::Float32, 3);
    const Tensor wide_weights = weights.converted(DType::Float64);
    EXPECT_TRUE(values_match(compute(steps, input, backend, masked), expected, 2e-5)) << steps.back();
    EXPECT_TRUE(values_match(compute(steps, input, backend, masked, &weights),
                             compute(steps, wide, "reference", masked, &wide_weights), 1e-4))
        << steps.back();
}

}  // namespace scatterscope::test
