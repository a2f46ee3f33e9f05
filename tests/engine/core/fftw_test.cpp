#include "engine/core/fftw.h"

#include <fftw3.h>
#include <gtest/gtest.h>

#include <thread>

namespace scatterscope::test {
namespace {

TEST(Fftw, AHostProgramMayPlanAtTheSameTime) {
    const std::jthread host([](const std::stop_token& stop) {
        Buffer<std::complex<double>> values(300);
        auto* const data = reinterpret_cast<fftw_complex*>(values.data());
        for (int turn = 0; !stop.stop_requested(); ++turn) {
            fftw_destroy_plan(fftw_plan_dft_1d(2 + turn % 298, data, data, FFTW_FORWARD, FFTW_ESTIMATE));
            std::this_thread::yield();
        }
    });
    for (Index length = 2; length < 300; ++length) {
        Buffer<std::complex<double>> impulse(length);
        std::fill_n(impulse.data(), length, 0);
        impulse[0] = 1;
        FftwPlan<double>(1, length, FftDirection::Forward).execute(impulse.data());
        ASSERT_NEAR(impulse[length - 1].real(), 1, 1e-12);
    }
}

}  // namespace
}  // namespace scatterscope::test
