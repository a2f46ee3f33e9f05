#include "tests/support/arrays.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/pipeline/executor.h"

namespace scatterscope::test {
namespace {

testing::AssertionResult wrong_shape(const Tensor& actual, const Tensor& expected) {
    return testing::AssertionFailure()
           << "the shape is " << format_shape(actual.shape()) << ", not " << format_shape(expected.shape());
}

}  // namespace

Tensor tensor_of(const Shape& shape, const std::vector<double>& values, DType dtype) {
    Tensor tensor(shape, DType::Float64);
    if (tensor.size() != std::ssize(values)) {
        throw std::logic_error("the values do not fill the shape");
    }
    std::ranges::copy(values, tensor.values<double>().begin());
    return tensor.converted(dtype);
}

std::vector<double> values_of(const Tensor& tensor) {
    const Tensor wide = tensor.converted(DType::Float64);
    return {wide.values<double>().begin(), wide.values<double>().end()};
}

std::vector<double> upright_order(int orientation) {
    const std::vector<std::vector<double>> orders{{0, 1, 2, 3, 4, 5}, {2, 1, 0, 5, 4, 3}, {5, 4, 3, 2, 1, 0},
                                                  {3, 4, 5, 0, 1, 2}, {0, 3, 1, 4, 2, 5}, {3, 0, 4, 1, 5, 2},
                                                  {5, 2, 4, 1, 3, 0}, {2, 5, 1, 4, 0, 3}};
    return orders.at(orientation - 1);
}

Tensor run_steps(const Tensor& input, const std::vector<std::string>& steps, const std::string& backend,
                 int threads) {
    Executor executor;
    return executor.compute({parse_steps(steps), backend, threads, input.dtype()}, input, {}).values;
}

bool same_bits(const Tensor& a, const Tensor& b) {
    return a.shape() == b.shape() && std::ranges::equal(a.bytes(), b.bytes());
}

testing::AssertionResult values_match(const Tensor& actual, const Tensor& expected, double tolerance) {
    if (actual.shape() != expected.shape()) {
        return wrong_shape(actual, expected);
    }
    const std::vector<double> got = values_of(actual);
    const std::vector<double> wanted = values_of(expected);
    for (std::size_t at = 0; at < got.size(); ++at) {
        const bool close = std::isfinite(wanted[at]) &&
                           std::abs(got[at] - wanted[at]) <= tolerance * std::max(1.0, std::abs(wanted[at]));
        if (!close && got[at] != wanted[at] && !(std::isnan(got[at]) && std::isnan(wanted[at]))) {
            return testing::AssertionFailure()
                   << "value " << at << " is " << got[at] << ", not " << wanted[at];
        }
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult maps_match(const Tensor& actual, const Tensor& expected) {
    if (actual.shape() != expected.shape()) {
        return wrong_shape(actual, expected);
    }
    const std::vector<double> got = values_of(actual);
    const std::vector<double> wanted = values_of(expected);
    const Index size = expected.strides()[2];
    double order_zero_norm = 0;
    for (Index map = 0; map < expected.size() / size; ++map) {
        double norm = 0;
        double error = 0;
        for (Index at = map * size; at < (map + 1) * size; ++at) {
            norm = std::hypot(norm, wanted[at]);
            error = std::hypot(error, got[at] - wanted[at]);
        }
        order_zero_norm = map % expected.shape()[2] == 0 ? norm : order_zero_norm;
        const double allowed = 1e-5 * norm + 2e-7 * order_zero_norm;
        if (std::isnan(error) || error > allowed) {
            return testing::AssertionFailure()
                   << "map " << map << " is off by " << error << ", and " << allowed << " is allowed";
        }
    }
    return testing::AssertionSuccess();
}

double worst_error(const Tensor& actual, const Tensor& expected) {
    if (actual.shape() != expected.shape()) {
        return INFINITY;
    }
    const std::vector<double> got = values_of(actual);
    const std::vector<double> wanted = values_of(expected);
    const Index size = expected.rows() * expected.columns();
    double worst = 0;
    for (Index first = 0; first < expected.size(); first += size) {
        double error = 0;
        double norm = 0;
        for (Index at = first; at < first + size; ++at) {
            error += std::pow(got[at] - wanted[at], 2);
            norm += std::pow(wanted[at], 2);
        }
        worst = std::isnan(error) ? INFINITY : std::max(worst, std::sqrt(error / norm));
    }
    return worst;
}

double dot(const Tensor& a, const Tensor& b) {
    const std::vector<double> first = values_of(a);
    return std::inner_product(first.begin(), first.end(), values_of(b).begin(), 0.0);
}

}  // namespace scatterscope::test
