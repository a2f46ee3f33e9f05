#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include "engine/pipeline/request.h"

namespace scatterscope::test {

Tensor tensor_of(const Shape& shape, const std::vector<double>& values, DType dtype = DType::Float32);
std::vector<double> values_of(const Tensor& tensor);
double dot(const Tensor& a, const Tensor& b);

/// Where the samples 0 to 5 of two stored rows come, once an EXIF or TIFF orientation has been applied.
std::vector<double> upright_order(int orientation);

/// In the input's type.
Tensor run_steps(const Tensor& input, const std::vector<std::string>& steps,
                 const std::string& backend = "cpu", int threads = 2);

bool same_bits(const Tensor& a, const Tensor& b);

/// Each value within `tolerance`, relative to the larger of 1 and itself. NaN matches NaN.
testing::AssertionResult values_match(const Tensor& actual, const Tensor& expected, double tolerance);

/// Each map by its own norm, so that the large order-0 map cannot hide a wrong small one.
testing::AssertionResult maps_match(const Tensor& actual, const Tensor& expected);

/// The largest error of any map, over that map's norm.
double worst_error(const Tensor& actual, const Tensor& expected);

/// The message of the refusal that `action` throws.
template <class Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "(nothing was refused)";
}

/// Seeded choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : generator_(seed) {}

    Index between(Index low, Index high) { return low + static_cast<Index>(generator_() % (high - low + 1)); }
    bool flip() { return between(0, 1) == 1; }
    std::string one_of(const std::vector<std::string>& words) {
        return words[between(0, std::ssize(words) - 1)];
    }

private:
    std::mt19937 generator_;
};

}  // namespace scatterscope::test
