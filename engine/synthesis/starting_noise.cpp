#include "engine/synthesis/starting_noise.h"

#include <numeric>

#include "engine/core/fftw.h"
#include "engine/steps/covariance/periodic_component.h"

namespace scatterscope {
namespace {

using Complex = std::complex<double>;

/// A channel less its mean, on a grid of other sides: wrapped around a smaller one, and padded with zeros in
/// a larger. Either way its spectrum is the same function of frequency.
void wrap_onto(const Tensor& batch, Index channel, const Shape& sides, Buffer<Complex>& grid) {
    const Shape own = channel_sides(batch.shape());
    std::ranges::fill(grid.span(), 0.0);
    with_type(batch.dtype(), [&]<class T>(T) {
        const std::span<const T> values =
            batch.values<T>().subspan(channel * element_count(own), element_count(own));
        const auto count = static_cast<double>(values.size());
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
        for (Index at = 0; at < std::ssize(values); ++at) {
            const Index row = at / own[2] / own[1] % sides[0] * sides[1] + at / own[2] % own[1] % sides[1];
            grid[row * sides[2] + at % own[2] % sides[2]] += (values[at] - mean) / std::sqrt(count);
        }
    });
}

/// Some of one channel's values, evenly spread and then sorted: all of them, or about a million.
std::vector<double> quantiles(std::span<const Tensor> images, Index channel) {
    Index total = 0;
    for (const Tensor& batch : images) {
        total += batch.size() / batch.shape()[1];
    }
    const Index step = ceil_div(total, power_of_two(20)) | 1;  // An even one would keep to a few columns.
    std::vector<double> values;
    for (const Tensor& batch : images) {
        with_type(batch.dtype(), [&]<class T>(T) {
            const Index each = batch.strides()[1];
            for (Index at = 0; at < batch.shape()[0] * each; at += step) {
                values.push_back(
                    batch.values<T>()[at / each * batch.strides()[0] + channel * each + at % each]);
            }
        });
    }
    std::ranges::sort(values);
    return values;
}

}  // namespace

Tensor white_noise(const Shape& shape, std::uint32_t seed) {
    Tensor noise(shape, DType::Float64);
    const Tensor channel = random_tensor({noise.strides()[1]}, DType::Float64, seed);
    for (Index first = 0; first < noise.size(); first += channel.size()) {
        std::ranges::copy(channel.values<double>(), noise.values<double>().begin() + first);
    }
    return noise;
}

Tensor spectral_noise(const std::vector<Tensor>& images, bool periodic, const Shape& shape,
                      std::uint32_t seed, const Job& job) {
    const Index channels = shape[1];
    const Shape sides = channel_sides(shape);
    const Index size = element_count(sides);
    const FftwPlan<double> forward(sides, FftDirection::Forward);
    const FftwPlan<double> inverse(sides, FftDirection::Inverse);
    Buffer<Complex> phases(size);
    Buffer<Complex> grid(size);
    Tensor noise(shape, DType::Float64);
    std::ranges::fill(noise.values<double>(), 0.0);
    for (const Tensor& given : images) {
        const Tensor component = periodic ? Tensor() : periodic_component(given, job);
        const Tensor& batch = periodic ? given : component;
        for (Index plane = 0; plane < batch.shape()[0] * channels; ++plane) {
            job.check();
            if (plane % channels == 0) {
                // The phases of real noise have the symmetry that keeps the result real.
                const Tensor white = random_tensor({size}, DType::Float64, seed);
                std::ranges::copy(white.values<double>(), phases.data());
                forward.execute(phases.data());
                // Not seed + 1, which the next result starts from.
                seed = seed * 1'664'525U + 1'013'904'223U;
            }
            wrap_onto(batch, plane, sides, grid);
            forward.execute(grid.data());
            for (Index k = 0; k < size; ++k) {
                grid[k] *= phases[k] / std::sqrt(std::max(std::norm(phases[k]), 1e-300));
            }
            inverse.execute(grid.data());
            const std::span<double> sums = noise.values<double>().subspan(plane % channels * size, size);
            std::ranges::transform(sums, grid.span(), sums.begin(),
                                   [](double sum, Complex value) { return sum + value.real(); });
        }
    }
    return noise;
}

Tensor with_moments(Tensor noise, const ChannelMoments& moments, double strength) {
    const Index pixels = noise.strides()[1];
    for (Index channel = 0; channel < moments.channels(); ++channel) {
        const std::span<double> values = noise.values<double>().subspan(channel * pixels, pixels);
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(pixels);
        double variance = 0;
        for (const double value : values) {
            variance += (value - mean) * (value - mean) / static_cast<double>(pixels);
        }
        const double gain = variance > 0 ? strength * moments.deviation(channel) / std::sqrt(variance) : 0;
        for (double& value : values) {
            value = moments.means[channel] + (value - mean) * gain;
        }
    }
    return noise;
}

Tensor with_histograms(Tensor noise, const std::vector<Tensor>& images, const Job& job) {
    const Index size = noise.strides()[1];
    for (Index channel = 0; channel < noise.shape()[1]; ++channel) {
        const std::vector<double> own = quantiles({&noise, 1}, channel);
        const std::vector<double> wanted = quantiles(images, channel);
        for (double& value : noise.values<double>().subspan(channel * size, size)) {
            job.check();
            const Index rank =
                std::min(std::ranges::lower_bound(own, value) - own.begin(), std::ssize(own) - 1);
            value = wanted[(2 * rank + 1) * std::ssize(wanted) / (2 * std::ssize(own))];
        }
    }
    return noise;
}

}  // namespace scatterscope
