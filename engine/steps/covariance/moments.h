#pragma once

// From a plane's moments to its covariance vector, and back. nvcc reads this too, so that every back end
// finishes with the same code.
//
// The plane is standardised first. Its signals are the modulus of each of its W wavelet transforms, and then
// itself. Its moments are the real and imaginary parts of each product, then the mean of each modulus, then
// the mean and the standard deviation that it had.

#include <cmath>
#include <cstddef>

#include "engine/core/host_device.h"

namespace scatterscope {

/// By Parseval's theorem, each mean over pixels is Σ first · conj(second) · ψ̂ or ψ̂², over frequencies.
/// The first W products are the plane with itself, which give P00.
struct Product {
    int first;
    int second;
    int wavelet;
    int squared;
};

/// A signal's spectrum gains a product's gradient, or its conjugate, times the other signal and the weight.
struct ProductUse {
    int product;
    int other;
    int conjugate;
};

struct MomentTables {
    /// A wavelet that finds a smaller share of the variance finds only float32's rounding, as across stripes.
    /// Its P00 is then this, its S1 the root of this, and its covariances zero.
    static constexpr double least_power = 1e-12;

    int wavelets;
    int product_count;
    int entry_count;
    int terms_per_entry;  ///< L if it is isotropic, and otherwise 1.
    const Product* products;
    const int* terms;     ///< The moments that each entry averages.
    const int* entry_of;  ///< For each moment, or −1.

    /// Those of signal s through wavelet w are from `use_starts[s · W + w]` up to the next start.
    const ProductUse* uses;
    const int* use_starts;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE int modulus_mean(int wavelet) const {
        return 2 * product_count + wavelet;
    }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int mean() const { return modulus_mean(wavelets); }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int deviation() const { return mean() + 1; }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int moment_count() const { return mean() + 2; }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double entry(const double* moments, int number) const {
        if (number == 0) {
            return moments[deviation()] > 0 ? moments[mean()] / moments[deviation()] : NAN;
        }
        if (number > 2 * logarithms()) {
            return average(moments, number);
        }
        return log(average(moments, number)) + (number > logarithms() ? 1 : 2) * log(moments[deviation()]);
    }

    /// Of a product's part or a modulus's mean. The entries' gradients lie `stride` apart.
    template <class T>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double moment_gradient(const double* moments, int moment,
                                                               const T* gradients,
                                                               std::ptrdiff_t stride = 1) const {
        const int number = entry_of[moment];
        if (number < 0 || is_silent(moments, moment)) {
            return 0;
        }
        double gradient = gradients[number * stride] /
                          (number > 2 * logarithms() ? norm(moments, moment) : average(moments, number));
        // P00 also divides the covariances.
        for (int other = 2 * wavelets; moment < 2 * wavelets && other < 2 * product_count; ++other) {
            const int times =
                (first_power(other) == moment ? 1 : 0) + (second_power(other) == moment ? 1 : 0);
            if (times > 0 && entry_of[other] >= 0 && !is_silent(moments, other)) {
                gradient -= 0.5 * times * gradients[entry_of[other] * stride] * moments[other] /
                            (norm(moments, other) * moments[moment]);
            }
        }
        return gradient / terms_per_entry;
    }

    /// Of one of `pixels`, from its standardised value, `pixels` times that value's gradient, and the first
    /// entry's gradient. Nothing else depends on the scale by which the plane was divided.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double pixel_gradient(const double* moments, double pixels,
                                                              double standardised, double gradient,
                                                              double first_gradient) const {
        const double spread = moments[deviation()];
        return (gradient / pixels +
                first_gradient * (1 / pixels - moments[mean()] / spread * standardised / (pixels - 1))) /
               spread;
    }

private:
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int logarithms() const { return wavelets / terms_per_entry; }

    // The moments of P00 that a part of C01 or C11 is normalised by.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int first_power(int moment) const {
        const Product& product = products[moment / 2];
        return 2 * (product.first == wavelets ? product.wavelet : product.first);
    }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int second_power(int moment) const {
        return 2 * products[moment / 2].second;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double norm(const double* moments, int moment) const {
        return sqrt(moments[first_power(moment)] * moments[second_power(moment)]);
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE bool is_silent(const double* moments, int moment) const {
        if (moment >= modulus_mean(0)) {
            return moments[2 * static_cast<std::ptrdiff_t>(moment - modulus_mean(0))] < least_power;
        }
        if (moment < 2 * wavelets) {
            return moments[moment] < least_power;
        }
        return moments[first_power(moment)] < least_power || moments[second_power(moment)] < least_power;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double average(const double* moments, int number) const {
        double sum = 0;
        for (int term = number * terms_per_entry; term < (number + 1) * terms_per_entry; ++term) {
            const int moment = terms[term];
            if (number > 2 * logarithms()) {
                sum += is_silent(moments, moment) ? 0 : moments[moment] / norm(moments, moment);
            } else if (is_silent(moments, moment)) {
                sum += number > logarithms() ? sqrt(least_power) : least_power;
            } else {
                sum += moments[moment];
            }
        }
        return sum / terms_per_entry;
    }
};

}  // namespace scatterscope
