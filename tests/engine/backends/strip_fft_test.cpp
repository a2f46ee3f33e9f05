#include <numeric>

#include "engine/backends/cpu/scatter/kernels.h"
#include "engine/core/fftw.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

using StripFft = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(StripFft);

/// The relative L2 error of the last lane against FFTW in double precision.
double error_at(Index length) {
    const cpu::float32::ScatterKernels kernels = cpu::float32::scatter_kernels();
    const Index lanes = kernels.lanes;
    const cpu::float32::StripFft fft(length, lanes);
    const Tensor source = random_tensor({length, 2 * lanes}, DType::Float32, length);
    Buffer<float> target(source.size());
    Buffer<float> scratch(fft.scratch_rows * 2 * lanes);
    kernels.fft(fft, source.values<float>().data(), target.data(), scratch.data());

    const auto last_lane = [&](const float* row) {
        return std::complex<double>(row[lanes - 1], row[2 * lanes - 1]);
    };
    Buffer<std::complex<double>> expected(length);
    for (Index row = 0; row < length; ++row) {
        expected[row] = last_lane(&source.values<float>()[cpu::float32::row_offset(row, lanes)]);
    }
    FftwPlan<double>(1, length, FftDirection::Forward).execute(expected.data());
    double error = 0;
    double norm = 0;
    for (Index k = 0; k < length; ++k) {
        error += std::norm(last_lane(&target[fft.output_rows[k]]) - expected[k]);
        norm += std::norm(expected[k]);
    }
    return std::sqrt(error / norm);
}

TEST_P(StripFft, IsAccurateAtEveryLength) {
    // Beyond the short ones: twiddled large primes, Rader's method within itself, and long powers.
    std::vector<Index> lengths{Index{19} * 19, Index{23} * 29, 719,  Index{2} * 257,
                               Index{97} * 97, 2187,           4096, 4128};
    lengths.resize(lengths.size() + 300);
    std::iota(lengths.end() - 300, lengths.end(), 1);
    for (const Index length : lengths) {
        EXPECT_LT(error_at(length), 6e-7) << "length " << length;
    }
}

}  // namespace
}  // namespace scatterscope::test
