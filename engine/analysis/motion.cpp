#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "engine/analysis/test_images.h"

namespace scatterscope {
namespace {

/// Catmull and Rom's spline. A linear one would blur, and the coefficients would move for that reason.
struct CubicTaps {
    CubicTaps(double position, Index length) {
        const double below = std::floor(position);
        const double t = position - below;
        weights = {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2, ((4 - 3 * t) * t + 1) * t / 2,
                   (t - 1) * t * t / 2};
        for (Index tap = 0; tap < 4; ++tap) {
            samples[tap] = wrap(static_cast<Index>(below) + tap - 1, length);
        }
    }

    std::array<double, 4> weights{};
    std::array<Index, 4> samples{};
};

}  // namespace

std::array<Interval, 2> Motion::overlap(Index rows, Index columns, Index cell) const {
    const double cosine = std::abs(std::cos(degrees * std::numbers::pi / 180));
    const double sine = std::abs(std::sin(degrees * std::numbers::pi / 180));
    const auto height = static_cast<double>(rows);
    const auto width = static_cast<double>(columns);
    // The plane's own shape, shrunk until it fits inside when it is turned.
    const double share =
        std::min(height / (height * cosine + width * sine), width / (width * cosine + height * sine));
    const auto centred = [&](Index length, double offset) {
        const double lost = (1 - share) * static_cast<double>(length) + std::abs(offset);
        const Index trimmed = round_up(std::lround(std::ceil(lost - 1e-9)), cell);
        return Interval{std::lround((static_cast<double>(trimmed) + offset) / 2),
                        std::max<Index>(length - trimmed, 0)};
    };
    return {centred(rows, 0), centred(columns, shift)};
}

Tensor moved(const Tensor& plane, const Motion& motion, const std::array<Interval, 2>& kept, const Job& job) {
    const Index rows = plane.rows();
    const Index columns = plane.columns();
    const double cosine = std::cos(motion.degrees * std::numbers::pi / 180);
    const double sine = std::sin(motion.degrees * std::numbers::pi / 180);
    const double middle_row = static_cast<double>(rows - 1) / 2;
    const double middle_column = static_cast<double>(columns - 1) / 2;
    const std::span<const float> pixels = plane.values<float>();
    Tensor result({1, 1, kept[0].count, kept[1].count});
    auto next = result.values<float>().begin();
    for (Index row = kept[0].first; row < kept[0].end(); ++row) {
        job.check();
        const double y = static_cast<double>(row) - middle_row;
        for (Index column = kept[1].first; column < kept[1].end(); ++column) {
            const double x = static_cast<double>(column) - middle_column - motion.shift;
            const CubicTaps down(middle_row + y * cosine + x * sine, rows);
            const CubicTaps across(middle_column + x * cosine - y * sine, columns);
            double sum = 0;
            for (Index tap = 0; tap < 16; ++tap) {
                sum += down.weights[tap / 4] * across.weights[tap % 4] *
                       pixels[down.samples[tap / 4] * columns + across.samples[tap % 4]];
            }
            *next++ = static_cast<float>(sum);
        }
    }
    return result;
}

double relative_change(std::span<const float> a, std::span<const float> b) {
    double change = 0;
    double norm = 0;
    for (std::size_t at = 0; at < a.size(); ++at) {
        const double before = a[at];
        change += (b[at] - before) * (b[at] - before);
        norm += before * before;
    }
    return change == 0 ? 0 : std::sqrt(change / norm);
}

Tensor difference(const Tensor& a, const Tensor& b) {
    Tensor result(a.shape());
    std::ranges::transform(b.values<float>(), a.values<float>(), result.values<float>().begin(),
                           std::minus());
    return result;
}

}  // namespace scatterscope
