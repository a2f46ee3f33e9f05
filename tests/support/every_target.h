#pragma once

#include <gtest/gtest.h>

#include "engine/backends/cpu/processor.h"
#include "engine/pipeline/catalogue.h"

namespace scatterscope::test {

/// A fixture whose parameter is an instruction set, to which the cpu back end is kept.
class EveryTarget : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        find_backend("cpu");  // It applies the environment's cap, which must not come after ours.
        cpu::cap_simd(GetParam());
        ASSERT_EQ(cpu::active_simd(), GetParam());
    }

    void TearDown() override { cpu::cap_simd(cpu::supported_simd().front()); }
};

/// A fixture whose parameter is a back end's name. cuda runs on the stand-in, which only Linux has.
using EveryBackend = testing::TestWithParam<std::string>;

inline std::vector<std::string> tested_backends() {
#ifdef __linux__
    return {"cpu", "cuda", "reference"};
#else
    return {"cpu", "reference"};
#endif
}

inline std::string parameter_name(const testing::TestParamInfo<std::string>& info) {
    return info.param;
}

}  // namespace scatterscope::test

#define SCATTERSCOPE_ON_EVERY_TARGET(suite) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(cpu::supported_simd()), parameter_name)

#define SCATTERSCOPE_ON_EVERY_BACKEND(suite) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(tested_backends()), parameter_name)
