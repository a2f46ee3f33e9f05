#include "engine/backends/cuda/device_check.h"

#include <map>
#include <numeric>
#include <typeindex>

#include "engine/backends/cuda/cuda_backend.h"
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

void break_kernel(const std::type_info& broken) {
    controls().is_idle = [&broken](const std::type_info& type, const void* /*call*/) {
        return type == broken;
    };
}

TEST_F(Cuda, TheCheckAtFirstUseNoticesAnyKindOfKernelThatIsBroken) {
    std::set<std::type_index> checked;
    for (int kind = 0; kind < kinds_of_kernels; ++kind) {
        std::map<std::type_index, const std::type_info*> launched;
        controls().is_idle = [&](const std::type_info& type, const void* /*call*/) {
            launched.emplace(type, &type);
            return false;
        };
        EXPECT_EQ(check_kernels(static_cast<Kernels>(kind), 0), "");
        for (const auto& [index, type] : launched) {
            break_kernel(*type);
            if (checked.insert(index).second) {
                EXPECT_THAT(check_kernels(static_cast<Kernels>(kind), 0),
                            HasSubstr("failed a small check on device 0"))
                    << type->name();
            }
        }
    }
    for (const std::type_info* const call : types_in(KernelCall())) {
        const bool only_timed = is_one_of<WidenCall, MultiplyAddCall, IncrementCall>(*call);
        const bool stands_for_others = is_one_of<ItemsCall>(*call);
        EXPECT_TRUE(only_timed || stands_for_others || checked.contains(*call)) << call->name();
    }
}

TEST_F(Cuda, TheCheckAtFirstUseTakesEveryLoadThatTheDefaultLDoes) {
    const auto loads_of = [](const auto& action) {
        std::set<std::pair<int, int>> loads;
        controls().is_idle = [&](const std::type_info& type, const void* call) {
            if (type == typeid(FilterColumnsCall)) {
                const WaveletAliases& wavelets = static_cast<const FilterColumnsCall*>(call)->wavelets;
                loads.emplace(std::gcd(wavelets.orientations, 4),
                              wavelets.taps % 4 == 0 ? 4 : std::gcd(wavelets.taps, 3));
            }
            return false;
        };
        action();
        controls().is_idle = nullptr;
        return loads;
    };
    const auto checked = loads_of([] { check_kernels(Kernels::Fused, 0); });
    const auto used =
        loads_of([] { solve(on_gpu({"scatter:J=4"}), random_tensor({1, 1, 16, 16}, DType::Float32, 1)); });
    EXPECT_THAT(checked, testing::IsSupersetOf(used));
}

TEST_F(Cuda, CufftTakesOverFromFusedKernelsThatAreWrongAndSaysSo) {
    break_kernel(typeid(PhaseRowsCall));
    const Tensor input = random_tensor({2, 1, 8, 8}, DType::Float32, 8);
    Request request = on_gpu({"scatter:L=2"}, true);
    const Tensor expected = on_reference(request, input).values;
    request.device = 2;
    testing::internal::CaptureStderr();
    EXPECT_TRUE(values_match(solve(request, input).values, expected, 1e-5));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("scattering will use cuFFT"));
    EXPECT_EQ(Computation({request, input.shape()}, {}).pipeline->method(),
              "scatter on cuFFT, because the fused kernels failed a small check on device 2");
    EXPECT_THAT(find_backend("cuda").faults(2), testing::ElementsAre(HasSubstr("the fused kernels failed")));
}

TEST_F(Cuda, AWrongCufftRefusesOnlyWhatNeedsItAndIsRemembered) {
    const Tensor input = random_tensor({1, 1, 4, 4}, DType::Float32, 8);
    const auto on_second = [&](const std::string& step) {
        Request request = on_gpu({step});
        request.device = 1;
        return solve(request, input).values;
    };
    controls().wrong_ffts = true;
    EXPECT_THAT(refusal_of([&] { on_second("covariance:J=1"); }),
                HasSubstr("the covariance failed a small check on device 1"));
    controls().launches = 0;
    EXPECT_THAT(refusal_of([&] { on_second("covariance:J=1"); }), HasSubstr("use the cpu back end"));
    EXPECT_EQ(controls().launches, 0);
    for (const std::string step : {"pool:kernel=2", "scatter:J=1"}) {
        EXPECT_TRUE(values_match(on_second(step), run_steps(input, {step}), 1e-6));
    }
    EXPECT_EQ(controls().current_device, 1);
}

TEST_F(Cuda, ADeviceThatIsNotThereIsRefused) {
    Request request = on_gpu({"pool:kernel=2"});
    request.device = 3;
    EXPECT_THAT(refusal_of([&] { request.require_backend(); }),
                HasSubstr("there is no device 3; use a device from 0 to 2"));
}

// The stand-in's module counts as built for 7.5, 8.6 and 12.0.
TEST_F(Cuda, AnOldCardIsUnavailableAndOneWithoutMachineCodeIsSlowToStart) {
    controls().capabilities = {61, 89, 80};
    const Backend mixed = backend();
    EXPECT_TRUE(mixed.available());
    EXPECT_EQ(mixed.devices[0].unavailable,
              "the Stand-in has compute capability 6.1, and 7.5 (Turing) or later is needed");
    EXPECT_TRUE(mixed.devices[1].available() && !mixed.devices[1].compiles_kernels);
    EXPECT_TRUE(mixed.devices[2].available() && mixed.devices[2].compiles_kernels);
    controls().capabilities = {70, 52, 61};
    EXPECT_THAT(backend().unavailable, HasSubstr("compute capability 7.0"));
}

}  // namespace
}  // namespace scatterscope::test
