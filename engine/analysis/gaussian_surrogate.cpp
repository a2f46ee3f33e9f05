#include "engine/analysis/gaussian_surrogate.h"

#include <cmath>

#include "engine/core/fftw.h"
#include "engine/pipeline/executor.h"
#include "engine/steps/covariance/periodic_component.h"

namespace scatterscope {

Tensor gaussian_surrogate(const Tensor& images, bool periodic, std::uint32_t seed, const Job& job) {
    using Complex = std::complex<double>;
    if (const Shape& shape = images.shape(); shape.size() == 3) {
        return gaussian_surrogate(copy_of(images).reshaped({shape[0], shape[1], 1, shape[2]}), periodic, seed,
                                  job)
            .reshaped(shape);
    }
    const Shape sides = channel_sides(images.shape());
    const Index size = element_count(sides);
    const FftwPlan<double> forward(sides, FftDirection::Forward);
    const FftwPlan<double> inverse(sides, FftDirection::Inverse);
    const Request filling{.backend = "reference", .threads = 1, .dtype = images.dtype(), .masked = true};
    Outline outline(without_idle_mask(filling, images), images.shape());
    if (!outline.links.empty()) {
        outline.links.back().key.settings.set("periodic", periodic);  // There is no transform to say so.
    }
    Tensor result(images.shape(), images.dtype());
    Computation(outline, job).runner->forward({images.data(), result.data()}, job.quiet(), nullptr);
    const Tensor wrapping = periodic ? result.converted(DType::Float64) : periodic_component(result, job);
    Buffer<Complex> spectrum(size);
    Buffer<Complex> noise(size);
    with_type(images.dtype(), [&]<class T>(T) {
        for (Index plane = 0; plane < images.size() / size; ++plane) {
            job.check();
            const std::span<T> values = result.values<T>().subspan(plane * size, size);
            const std::span<const T> given = images.values<T>().subspan(plane * size, size);
            // The phases of real noise have the symmetry that keeps the result real.
            const Tensor white =
                random_tensor({size}, DType::Float64, seed + static_cast<std::uint32_t>(plane));
            std::ranges::copy(white.values<double>(), noise.data());
            std::ranges::copy(wrapping.values<double>().subspan(plane * size, size), spectrum.data());
            forward.execute(noise.data());
            forward.execute(spectrum.data());
            // A filled hole has next to no power of its own.
            const auto valid = std::ranges::count_if(given, [](T value) { return !std::isnan(value); });
            const double gain =
                std::sqrt(static_cast<double>(size) / static_cast<double>(std::max<Index>(valid, 1)));
            for (Index k = 1; k < size; ++k) {
                spectrum[k] *= gain;
                spectrum[k] =
                    noise[k] * std::sqrt(std::norm(spectrum[k]) / std::max(std::norm(noise[k]), 1e-300));
            }
            inverse.execute(spectrum.data());
            for (Index at = 0; at < size; ++at) {
                const T original = given[at];
                values[at] = std::isnan(original)
                                 ? original
                                 : static_cast<T>(spectrum[at].real() / static_cast<double>(size));
            }
        }
    });
    return result;
}

}  // namespace scatterscope
