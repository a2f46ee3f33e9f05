#include "engine/profile/selftest.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

/// The largest relative L2 error of any block. With `paths`, a block is a map, and a fiftieth of the order-0
/// map counts towards each map's norm, since rounding in float32 leaks that much of it into all of them.
double relative_error(const Tensor& actual, const Tensor& expected, Index paths) {
    const Tensor wide = actual.converted(DType::Float64);
    const Index size = paths > 0 ? expected.strides()[2] : expected.size();
    double worst = 0;
    double floor = 0;
    for (Index block = 0; block < expected.size() / size; ++block) {
        double error = 0;
        double norm = 0;
        for (Index at = block * size; at < (block + 1) * size; ++at) {
            const double wanted = expected.values<double>()[at];
            const double difference =
                wide.values<double>()[at] == wanted ? 0 : wide.values<double>()[at] - wanted;
            error += difference * difference;
            norm += std::isinf(wanted) ? 0 : wanted * wanted;
        }
        floor = paths > 0 && block % paths == 0 ? std::sqrt(norm) / 50 : floor;
        const double relative = error == 0 ? 0 : std::sqrt(error) / (std::sqrt(norm) + floor);
        worst = relative > worst || std::isnan(relative) ? relative : worst;
    }
    return worst;
}

double differing_share(const Tensor& actual, const Tensor& expected) {
    const auto indices = actual.values<Index>();
    return std::inner_product(indices.begin(), indices.end(), expected.values<Index>().begin(), 0.0,
                              std::plus(), std::not_equal_to()) /
           static_cast<double>(expected.size());
}

/// A result and, after a network's backward pass, the gradients of its weights.
struct Answer {
    Answer(const Request& request, const Shape& shape, const Job& job) {
        const Tensor gradient = random_tensor(trace(request.steps, shape).back().shape(), request.dtype, 2);
        const TensorView view = gradient;
        Tensor input = random_tensor(shape, request.dtype, 1);
        with_type(request.dtype, [&]<class T>(T) {
            std::ranges::fill(input.values<T>().first(request.masked ? 3 : 0),
                              std::numeric_limits<T>::quiet_NaN());
        });
        Executor executor;
        result = executor.compute(request, input, job, request.backward ? &view : nullptr);
        if (!find_backend(request.backend).devices.empty()) {
            replayed = executor.compute(request, input, job, request.backward ? &view : nullptr).values;
        }
        method = executor.pipeline().method();
        if (request.backward && ends_in_network(request.steps)) {
            const auto all =
                static_cast<const NetworkPlan&>(executor.pipeline().last_plan()).weight_gradients();
            weight_gradients = copy_of({all.data(), DType::Float32, Shape{std::ssize(all)}, Shape{1}});
        }
    }

    [[nodiscard]] double error_from(const Answer& expected, Index paths) const {
        const double first = relative_error(result.values, expected.result.values, paths);
        const double second = replayed ? relative_error(*replayed, expected.result.values, paths) : 0;
        return second > first || std::isnan(second) ? second : first;
    }

    Result result;
    std::optional<Tensor> replayed;  ///< A GPU's second call goes through a graph.
    std::string method;
    Tensor weight_gradients;
};

void compare(const Request& tested, const Shape& shape, const Answer& expected, const Job& job,
             std::vector<Discrepancy>& found) {
    const bool wide = tested.dtype == DType::Float64;
    const double tolerance = wide ? 1e-12 : 1e-5;
    const std::string steps = tested.steps.size() > 1 ? "pipeline" : tested.steps.front().definition->name;
    const std::string name = (wide ? "float64 " : "") + (tested.masked ? "mask" : steps);
    const Answer actual(tested, shape, job);
    const bool by_map = !tested.backward && !transform_of(tested.steps).lists_moments();
    found.push_back({tested.backward ? name + " backward" : name,
                     actual.error_from(expected, by_map ? std::ssize(expected.result.signature.paths) : 0),
                     tolerance, actual.method});
    if (tested.backward && ends_in_network(tested.steps)) {
        found.push_back(
            {name + " weights",
             relative_error(actual.weight_gradients, expected.weight_gradients.converted(DType::Float64), 0),
             tolerance, actual.method});
    }
    if (tested.indices) {
        found.push_back({name + " indices", differing_share(actual.result.indices, expected.result.indices),
                         0, actual.method});
    }
}

}  // namespace

std::vector<Discrepancy> check_case(const SelfTestCase& tested_case, const Request& target, const Job& job) {
    Request tested = target;
    tested.steps = tested_case.parsed_steps();
    tested.layout = tested_case.layout;
    tested.masked = tested_case.masked;
    const Backend& backend = find_backend(target.backend);
    const auto all_steps = [&](bool StepImplementation::* have) {
        return std::ranges::all_of(
            tested.steps, [&](const Step& step) { return backend.implementation(*step.definition).*have; });
    };
    std::vector<Discrepancy> found;
    const auto check = [&] {
        const Answer expected({.steps = tested.steps,
                               .backend = "reference",
                               .dtype = DType::Float64,
                               .indices = tested.indices,
                               .backward = tested.backward,
                               .masked = tested.masked},
                              tested_case.shape, job);
        compare(tested, tested_case.shape, expected, job, found);
        if (backend.float64 && backend.name != "reference" && all_steps(&StepImplementation::has_float64)) {
            Request wide = tested;
            wide.dtype = DType::Float64;
            compare(wide, tested_case.shape, expected, job, found);
        }
    };
    check();
    if (all_steps(&StepImplementation::has_backward)) {
        tested.backward = true;
        tested.indices = std::ranges::any_of(tested.steps, &Step::selects);
        check();
    }
    return found;
}

}  // namespace scatterscope
