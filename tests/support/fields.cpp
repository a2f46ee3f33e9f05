#include "tests/support/fields.h"

#include <cmath>

#include "engine/core/fftw.h"

namespace scatterscope::test {

Tensor gaussian_fields(Index count, Index side, std::uint32_t seed) {
    // The filter adds up so many uniform values that the sum is as good as Gaussian.
    Tensor fields = random_tensor({count, 1, side, side}, DType::Float32, seed);
    const FftwPlan<double> forward(side, side, FftDirection::Forward);
    const FftwPlan<double> inverse(side, side, FftDirection::Inverse);
    Buffer<std::complex<double>> grid(side * side);
    for (Index field = 0; field < count; ++field) {
        std::ranges::copy(fields.plane<float>(field), grid.data());
        forward.execute(grid.data());
        grid[0] = 0;
        double power = 0;
        for (Index k = 1; k < grid.size(); ++k) {
            grid[k] *= std::pow(
                std::hypot(std::min(k / side, side - k / side), std::min(k % side, side - k % side)), -1.5);
            power += std::norm(grid[k]);
        }
        inverse.execute(grid.data());
        std::ranges::transform(
            grid.span(), &fields.values<float>()[field * grid.size()],
            [&](std::complex<double> value) { return static_cast<float>(value.real() / std::sqrt(power)); });
    }
    return fields;
}

Tensor log_normal_fields(Index count, Index side, std::uint32_t seed) {
    Tensor fields = gaussian_fields(count, side, seed);
    std::ranges::for_each(fields.values<float>(), [](float& value) { value = std::exp(value); });
    return fields;
}

Tensor stripes(Index rows, Index columns, Index upright, std::uint32_t seed) {
    Tensor image = random_tensor({1, 1, rows, columns}, DType::Float32, seed);
    for (Index pixel = 0; float& value : image.values<float>()) {
        const Index along = pixel % columns < upright ? pixel % columns : pixel / columns;
        value = 0.5F * value + 0.25F + 0.25F * std::sin(1.3F * static_cast<float>(along + seed));
        ++pixel;
    }
    return image;
}

Tensor star_field(Index side) {
    Tensor sky = random_tensor({1, 1, side, side}, DType::Float32, 1);
    const std::span<float> values = sky.values<float>();
    std::ranges::for_each(values, [](float& value) { value += 10; });
    for (Index star = 1; star <= 12; ++star) {
        values[star * 7919 % (side * side)] = 8810.0F / static_cast<float>(star * star);
    }
    return sky;
}

}  // namespace scatterscope::test
