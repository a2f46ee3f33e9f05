#include "engine/backends/cuda/device_check.h"

#include "engine/backends/cuda/kernel_calls.h"
#include "tests/cuda/cuda_fixture.h"

namespace scatterscope::test {
namespace {

using namespace cuda;

template <class... Calls>
std::vector<const std::type_info*> types_in(const std::variant<Calls...>& /*any*/) {
    return {&typeid(Calls)...};
}

template <class... Calls>
bool is_one_of(const std::type_info& call) {
    return ((call == typeid(Calls)) || ...);
}

TEST_F(Cuda, TheCheckAtFirstUseNoticesAnyKindOfKernelThatIsBroken) {
    EXPECT_EQ(check_device(0).fused_fault, "");
    for (const std::type_info* const call : types_in(KernelCall())) {
        SCOPED_TRACE(call->name());
        controls().idle_call = call;
        if (is_one_of<FilterColumnsCall, ModulusRowsCall, ForwardColumnsCall, AverageColumnsCall,
                      SpreadColumnsCall, InverseColumnsCall, PhaseRowsCall, UnfilterColumnsCall>(*call)) {
            EXPECT_THAT(check_device(0).fused_fault, HasSubstr("the fused kernels failed"));
        } else if (!is_one_of<WidenCall, MultiplyAddCall, IncrementCall>(*call)) {  // These are only timed.
            EXPECT_THAT(refusal_of([] { check_device(0); }), HasSubstr("device 0 gave a wrong answer"));
        }
    }
}

TEST_F(Cuda, CufftTakesOverFromFusedKernelsThatAreWrongAndSaysSo) {
    controls().idle_call = &typeid(PhaseRowsCall);
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 8);
    Request request = on_gpu({"scatter:L=2"}, true);
    const Tensor expected = on_reference(request, input).values;
    request.device = 2;
    testing::internal::CaptureStderr();
    EXPECT_TRUE(values_match(solve(request, input).values, expected, 1e-5));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("scattering will use cuFFT"));
    EXPECT_EQ(Computation({request, input.shape()}, {}).pipeline->method(),
              "scatter on cuFFT, because the fused kernels failed a small check on device 2");
}

TEST_F(Cuda, TheUserPicksTheDeviceAndAWrongOneIsRefused) {
    const Tensor input = random_tensor({1, 1, 4, 4}, DType::Float32, 8);
    Request request = on_gpu({"pool:kernel=2"});
    request.device = 3;
    EXPECT_THAT(refusal_of([&] { solve(request, input); }),
                HasSubstr("there is no device 3; use a device from 0 to 2"));
    request.device = 1;
    controls().wrong_ffts = true;
    EXPECT_THAT(refusal_of([&] { solve(request, input); }), HasSubstr("device 1 gave a wrong answer"));
    controls().wrong_ffts = false;
    EXPECT_TRUE(same_bits(solve(request, input).values, run_steps(input, {"pool:kernel=2"})));
    EXPECT_EQ(controls().current_device, 1);
}

}  // namespace
}  // namespace scatterscope::test
