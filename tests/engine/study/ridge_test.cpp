#include "engine/study/ridge.h"

#include <numeric>

#include "engine/backends/cpu/products/products.h"
#include "engine/study/statistics.h"
#include "tests/support/arrays.h"
#include "tests/support/every_target.h"

namespace scatterscope::test {
namespace {

template <class T>
void expect_products(void (*add)(const cpu::Products<T>&, int, const Job&), Index count, Index length,
                     double tolerance) {
    const Tensor vectors =
        random_tensor({count, length}, sizeof(T) == 4 ? DType::Float32 : DType::Float64, 1);
    const std::span values = vectors.values<T>();
    const Index stride = count + 3;
    std::vector<double> sums(count * stride, 5);
    add({values.data(), count, length, -2, sums.data(), stride}, 2, {});
    for (Index column = 0; column < count; ++column) {
        for (Index row = column; row < stride; ++row) {
            double dot = 0;
            for (Index at = 0; at < length && row < count; ++at) {
                dot += double{values[row * length + at]} * values[column * length + at];
            }
            ASSERT_NEAR(sums[column * stride + row], 5 - 2 * dot, tolerance) << row << " " << column;
        }
    }
}

using Products = EveryTarget;
SCATTERSCOPE_ON_EVERY_TARGET(Products);

TEST_P(Products, AreThoseOfPlainLoops) {
    for (const Index count : {1, 5, 97, 203}) {
        expect_products<float>(cpu::float32::add_products, count, 7, 1e-5);
        expect_products<double>(cpu::float64::add_products, count, 7, 1e-13);
    }
}

/// At the least of the penalised error, its gradient is zero.
TEST(Ridge, BothMethodsMinimiseThePenalisedErrorOnAnyThreads) {
    constexpr double penalty = 0.05;
    for (const auto& [rows, columns] : {std::pair<Index, Index>{300, 140}, {140, 530}}) {
        DataSet data;
        data.description.shape = {1, columns, 1, 1};
        data.classes = {"a", "b", "c"};
        const Tensor noise = random_tensor({rows, columns}, DType::Float32, 2);
        std::vector<Index> all;
        for (Index at = 0; const float value : noise.values<float>()) {
            data.values.push_back(100 + value * static_cast<float>(1 + at++ % columns));
        }
        for (Index row = 0; row < rows; ++row) {
            data.label_of.push_back(row * row % 5 % 3);
            all.push_back(row);
        }
        const Classifier found = fit_classifier(data, penalty, 2, {});
        EXPECT_EQ(found.weights, fit_classifier(data, penalty, 1, {}).weights);
        const Scaling scaling(data, all);
        const std::span weights = std::span(found.weights).subspan(columns, columns);
        std::vector<double> gradient(columns);
        double total_error = 0;
        for (const Index row : all) {
            const double error = std::inner_product(weights.begin(), weights.end(), data.row(row).begin(),
                                                    found.intercepts[1]) -
                                 (data.label_of[row] == 1 ? 1 : 0);
            total_error += error;
            for (Index column = 0; column < columns; ++column) {
                gradient[column] +=
                    error * scaling(data.row(row)[column], column) / static_cast<double>(rows);
            }
        }
        EXPECT_NEAR(total_error, 0, 1e-4);
        for (Index column = 0; column < columns; ++column) {
            const double pull = penalty * weights[column] / scaling.gains[column];
            ASSERT_NEAR(gradient[column], -pull, 1e-6 + 0.01 * std::abs(pull)) << columns;
        }
    }
}

/// Such rows make a system that only the penalty keeps from being singular.
TEST(Ridge, RoundingDoesNotUpsetAFitToFeaturesThatAllMoveTogether) {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        DataSet data;
        data.description.shape = {1, 500, 1, 1};
        data.classes = {"a", "b"};
        const Tensor levels = random_tensor({14}, DType::Float32, seed);
        for (const float level : levels.values<float>()) {
            data.label_of.push_back(data.rows() % 2);
            data.values.insert(data.values.end(), 500, level / 4 + static_cast<float>(data.label_of.back()));
        }
        std::array<float, 2> probabilities{};
        fit_classifier(data, 1e-6, 1, {}).classify(std::vector<double>(500, 1.1), probabilities);
        EXPECT_GT(probabilities[1], 0.7);
    }
}

}  // namespace
}  // namespace scatterscope::test
