#include "engine/steps/mask/mask.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "engine/core/fftw.h"
#include "engine/core/parallel.h"

namespace scatterscope {
namespace {

using Complex = std::complex<double>;

constexpr std::array fill_sigmas{16.0, 8.0, 4.0, 2.0, 1.0};

/// Keeps a correction small where hardly any valid pixel is near.
constexpr double least_weight = 0.01;

/// Blurs two real planes at once, as the parts of a complex one, on a grid that wraps around.
class Blur {
public:
    Blur(Index rows, Index columns)
        : rows_(rows),
          columns_(columns),
          forward_(rows, columns, FftDirection::Forward),
          inverse_(rows, columns, FftDirection::Inverse) {}

    [[nodiscard]] Index columns() const { return columns_; }
    [[nodiscard]] Buffer<Complex> make_grid() const { return Buffer<Complex>(rows_ * columns_); }

    void apply(Buffer<Complex>& grid, double sigma) const {
        const std::vector<double> down = gains(rows_, sigma);
        const std::vector<double> across = gains(columns_, sigma);
        forward_.execute(grid.data());
        for (Index y = 0; y < rows_; ++y) {
            for (Index x = 0; x < columns_; ++x) {
                grid[y * columns_ + x] *= down[y] * across[x];
            }
        }
        inverse_.execute(grid.data());
    }

private:
    /// Of a sampled Gaussian that sums to 1, with the inverse FFT's normalisation.
    static std::vector<double> gains(Index length, double sigma) {
        const auto at = [&](double turns) {
            const auto bell = [&](double alias) {
                return std::exp(-2 * std::pow(std::numbers::pi * sigma * (turns + alias), 2));
            };
            return bell(-2) + bell(-1) + bell(0) + bell(1);
        };
        const auto count = static_cast<double>(length);
        const double total = at(0) * count;
        std::vector<double> all(length);
        for (Index k = 0; k < length; ++k) {
            all[k] = at(static_cast<double>(k) / count) / total;
        }
        return all;
    }

    Index rows_;
    Index columns_;
    FftwPlan<double> forward_;
    FftwPlan<double> inverse_;
};

/// Unless the image is periodic, a margin keeps its far side out of the widest blur.
Index fill_length(Index length, bool periodic) {
    return periodic ? length : round_up(length + 3 * static_cast<Index>(fill_sigmas.front()), 16);
}

/// The filling of one plane: e starts as the valid mean, and then gains G∗(v·(x − e)) / (G∗v + 0.01) for each
/// Gaussian G, where v is 1 on valid pixels.
template <class T>
class PlaneFilling {
public:
    PlaneFilling(std::span<const T> plane, Index columns, const Blur& blur, const Job& job)
        : plane_(plane),
          columns_(columns),
          blur_(blur),
          job_(job),
          grid_(blur.make_grid()),
          valid_count_(std::max<double>(
              std::ranges::count_if(plane, [](T value) { return !std::isnan(value); }), 1)) {}

    void fill(T* filled) {
        double sum = 0;
        for_each_pixel([&](Index at, Complex& /*cell*/) { sum += valid(at) ? plane_[at] : 0; });
        std::vector<double> estimate(plane_.size(), sum / valid_count_);
        for (const double sigma : fill_sigmas) {
            blur(sigma, [&](Index at) { return valid(at) ? Complex(plane_[at] - estimate[at], 1) : 0; });
            for_each_pixel(
                [&](Index at, Complex& cell) { estimate[at] += cell.real() / (cell.imag() + least_weight); });
        }
        for_each_pixel([&](Index at, Complex& /*cell*/) {
            filled[at] = valid(at) ? plane_[at] : static_cast<T>(estimate[at]);
        });
    }

    void adjoint(const T* filled_gradient, T* gradient) {
        std::vector<double> of_estimate(plane_.size());
        for_each_pixel([&](Index at, Complex& /*cell*/) {
            gradient[at] = valid(at) ? filled_gradient[at] : 0;
            of_estimate[at] = valid(at) ? 0 : filled_gradient[at];
        });
        std::vector<double> weighted(plane_.size());
        for (const double sigma : std::views::reverse(fill_sigmas)) {
            blur(sigma, [&](Index at) { return valid(at) ? 1.0 : 0.0; });
            for_each_pixel([&](Index at, Complex& cell) {
                weighted[at] = of_estimate[at] / (cell.real() + least_weight);
            });
            blur(sigma, [&](Index at) { return weighted[at]; });
            for_each_pixel([&](Index at, Complex& cell) {
                const double moved = valid(at) ? cell.real() : 0;
                gradient[at] += static_cast<T>(moved);
                of_estimate[at] -= moved;
            });
        }
        const auto share =
            static_cast<T>(std::accumulate(of_estimate.begin(), of_estimate.end(), 0.0) / valid_count_);
        for_each_pixel([&](Index at, Complex& /*cell*/) { gradient[at] += valid(at) ? share : 0; });
    }

private:
    [[nodiscard]] bool valid(Index at) const { return !std::isnan(plane_[at]); }

    template <class Visit>
    void for_each_pixel(const Visit& visit) {
        for (Index y = 0; y * columns_ < std::ssize(plane_); ++y) {
            for (Index x = 0; x < columns_; ++x) {
                visit(y * columns_ + x, grid_[y * blur_.columns() + x]);
            }
        }
    }

    template <class Value>
    void blur(double sigma, const Value& value) {
        job_.check();
        std::ranges::fill(grid_.span(), 0);
        for_each_pixel([&](Index at, Complex& cell) { cell = value(at); });
        blur_.apply(grid_, sigma);
    }

    std::span<const T> plane_;
    Index columns_;
    const Blur& blur_;
    const Job& job_;
    Buffer<Complex> grid_;
    double valid_count_;
};

/// With a gradient, it is the adjoint.
Tensor fill_planes(const HoleFilling& how, const Tensor& images, const Tensor* gradient, const Job& job) {
    Tensor result(images.shape(), images.dtype());
    const Blur blur(fill_length(images.rows(), how.periodic), fill_length(images.columns(), how.periodic));
    with_type(images.dtype(), [&]<class T>(T) {
        parallel_for(images.plane_count(), how.threads, job, [&](Index plane, int /*worker*/) {
            PlaneFilling<T> filling(images.plane<T>(plane), images.columns(), blur, job);
            T* const target = &result.values<T>()[plane * images.rows() * images.columns()];
            gradient != nullptr ? filling.adjoint(gradient->plane<T>(plane).data(), target)
                                : filling.fill(target);
        });
    });
    return result;
}

/// A scale may use a pixel if under 5% of its wavelet's envelope there lies on holes, or on their
/// reflections.
template <class T>
void flag_plane(std::span<const T> missing, const ScatterGeometry& geometry, const Blur& blur, const Job& job,
                T* flags) {
    constexpr double most_missing = 0.05;
    const ScatterAxis& rows = geometry.rows;
    const ScatterAxis& columns = geometry.columns;
    std::ranges::transform(missing, flags, [](T share) { return share < T{0.5} ? T{1} : T{0}; });
    Buffer<Complex> grid = blur.make_grid();
    for (Index j = 0; geometry.paths.order > 0 && j < geometry.bank().scales; ++j) {
        job.check();
        for (Index y = 0; y < rows.padded; ++y) {
            for (Index x = 0; x < columns.padded; ++x) {
                const Index source = geometry.source(y, x);
                grid[y * columns.padded + x] = source < 0 ? 0 : std::clamp<double>(missing[source], 0, 1);
            }
        }
        blur.apply(grid, 0.8 * static_cast<double>(power_of_two(j)));
        for (Index y = 0; y < rows.inputs; ++y) {
            const Complex* const near =
                &grid[(y + rows.padding_before()) * columns.padded + columns.padding_before()];
            for (Index x = 0; x < columns.inputs; ++x) {
                flags[y * columns.inputs + x] +=
                    near[x].real() < most_missing ? static_cast<T>(power_of_two(j + 1)) : 0;
            }
        }
    }
}

}  // namespace

bool has_missing(const Tensor& images) {
    return with_type(images.dtype(), [&]<class T>(T) {
        return std::ranges::any_of(images.values<T>(), [](T value) { return std::isnan(value); });
    });
}

Tensor missing_pixels(const Tensor& images) {
    Tensor missing(images.shape(), images.dtype());
    with_type(images.dtype(), [&]<class T>(T) {
        std::ranges::transform(images.values<T>(), missing.values<T>().begin(),
                               [](T value) { return std::isnan(value) ? T{1} : T{0}; });
    });
    return missing;
}

Tensor HoleFilling::filled(const Tensor& images, const Job& job) const {
    return fill_planes(*this, images, nullptr, job);
}

Tensor HoleFilling::adjoint(const Tensor& images, const Tensor& gradient, const Job& job) const {
    return fill_planes(*this, images, &gradient, job);
}

double HoleFilling::workspace_bytes(const Tensor& images) const {
    return 32 *
           static_cast<double>(fill_length(images.rows(), periodic) *
                               fill_length(images.columns(), periodic)) *
           static_cast<double>(std::min<Index>(threads, images.plane_count()));
}

Tensor with_usable_flags(const Tensor& filled, const Tensor& missing, const ScatterGeometry& geometry,
                         int threads, const Job& job) {
    const Shape& shape = filled.shape();
    Tensor flagged({shape[0], shape[1], 2, shape[2], shape[3]}, filled.dtype());
    const Blur blur(geometry.rows.padded, geometry.columns.padded);
    with_type(filled.dtype(), [&]<class T>(T) {
        parallel_for(filled.plane_count(), threads, job, [&](Index plane, int /*worker*/) {
            T* const flags = std::ranges::copy(filled.plane<T>(plane),
                                               &flagged.values<T>()[2 * plane * geometry.input_size()])
                                 .out;
            flag_plane(missing.plane<T>(plane), geometry, blur, job, flags);
        });
    });
    return flagged;
}

Tensor without_flags(const Tensor& flagged) {
    const Shape shape{flagged.shape()[0], flagged.shape()[1], flagged.rows(), flagged.columns()};
    const Shape strides{flagged.strides()[0], flagged.strides()[1], flagged.columns(), 1};
    return copy_of({flagged.data(), flagged.dtype(), shape, strides});
}

}  // namespace scatterscope
