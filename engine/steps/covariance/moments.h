#pragma once

// From an image's moments to its covariance vector, and back. nvcc reads this too, so that every back end
// finishes with the same code.
//
// An image has one field, or several that are described together. Each is standardised first. The image's
// signals are its fields, and then the moduli of their wavelet transforms: by scale, field and angle. So the
// signals that meet a wavelet, which are the fields and the moduli up to its scale, always come first.
//
// A wavelet has a square matrix of products, one for each pair of those signals. Two fields or two moduli
// give ⟨(a∗ψ)·conj(b∗ψ)⟩, and a field with a modulus gives ⟨(a∗ψ)·b⟩.

#include <cstddef>

#include "engine/core/complex_pair.h"

namespace scatterscope {

/// Of the valid pixels of a field.
struct Spread {
    double mean;
    double deviation;
    double count;

    /// From the sums of their offsets from `origin`, and of those offsets' squares. Counting from a pixel
    /// makes the deviation of a constant field exactly zero.
    static SCATTERSCOPE_ANYWHERE Spread of(double origin, double sum, double squares, double count) {
        return {origin + sum / count, std::sqrt((squares - sum * sum / count) / (count - 1)), count};
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double standardised(double value) const {
        return (value - mean) * (1 / deviation);
    }

    /// Of a pixel, from the gradients of its standardised value and of the mean over the deviation. No other
    /// entry depends on the scale by which the field was divided.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double pixel_gradient(double value, double gradient,
                                                              double of_ratio) const {
        const double ratio_slope = 1 / count - standardised(value) * (mean / deviation / (count - 1));
        return (gradient + of_ratio * ratio_slope) * (1 / deviation);
    }
};

/// One of the numbers that an entry averages.
struct Term {
    // NOLINTNEXTLINE(performance-enum-size): a byte would only add padding.
    enum class Kind : int { MeanOverDeviation, Power, Modulus, RealPart, ImaginaryPart };

    Kind kind;
    int wavelet;
    int first;  ///< A signal, as is the second.
    int second;
};

struct WaveletMoments {
    int first_product;
    int signals;
    int first_modulus;  ///< Its transform of the first field. Moduli count from zero here, unlike signals.
};

/// Where each moment of an image lies, and which entries it feeds.
struct MomentTables {
    int fields;
    int angles;
    int wavelets;
    int product_count;
    int entry_count;
    int field_entries;    ///< Those that each field has to itself.
    int terms_per_entry;  ///< L if it is isotropic, and otherwise 1.
    int moduli;
    const WaveletMoments* by_wavelet;
    const int* powers;  ///< The product that is each modulus's P00.
    const Term* terms;
    const int* entry_of;  ///< For the real and the imaginary part of each product, or −1.

    [[nodiscard]] SCATTERSCOPE_ANYWHERE int modulus(int field, int wavelet) const {
        return by_wavelet[wavelet].first_modulus + field * angles;
    }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int field_of(int modulus) const { return modulus / angles % fields; }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int wavelet_of(int modulus) const {
        return modulus / (fields * angles) * angles + modulus % angles;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE int product(int wavelet, int first, int second) const {
        return by_wavelet[wavelet].first_product + first * by_wavelet[wavelet].signals + second;
    }
    /// S1.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int modulus_mean(int modulus) const {
        return product_count + modulus;
    }
    /// Of the transform under a modulus. It is zero without a mask.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int transform_mean(int modulus) const {
        return product_count + moduli + modulus;
    }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int moment_count() const { return transform_mean(moduli); }
};

/// Of one image. Of each matrix of products, only the diagonal and what lies above it is read. A mean over no
/// pixels is NaN, and has no gradient.
struct Moments {
    /// A wavelet that finds a smaller share of the variance finds only float32's rounding, as across stripes.
    /// Its P00 is then this, its S1 the root of this, and its covariances zero.
    static constexpr double least_power = 1e-12;

    const MomentTables& tables;
    ComplexPair<double>* values;
    Spread* spreads;

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double entry(int number) const {
        const Term& term = tables.terms[static_cast<std::ptrdiff_t>(number) * tables.terms_per_entry];
        if (term.kind >= Term::Kind::RealPart) {
            return average(number);
        }
        const Spread& spread = spreads[term.first];
        if (term.kind == Term::Kind::MeanOverDeviation) {
            return spread.deviation > 0 ? spread.mean / spread.deviation : NAN;
        }
        return std::log(average(number)) +
               (term.kind == Term::Kind::Power ? 2 : 1) * std::log(spread.deviation);
    }

    /// The first stage of the backward pass, for every pair of signals. The first's gradient gains this times
    /// the second. `entry_gradient` is called with an entry's number.
    template <class EntryGradient>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE ComplexPair<double> product_gradient(
        int wavelet, int first, int second, const EntryGradient& entry_gradient) const {
        const int product = tables.product(wavelet, first, second);
        // NOLINTNEXTLINE(readability-suspicious-call-argument)
        const int mirrored = tables.product(wavelet, second, first);
        const double factor = normaliser(wavelet, first, second) / tables.terms_per_entry;
        if (std::isnan(factor + values[first <= second ? product : mirrored].re)) {
            return {};
        }
        const auto part = [&](int of, int which) -> double {
            const int number = tables.entry_of[2 * of + which];
            return number < 0 ? 0 : entry_gradient(number);
        };
        return {factor * (part(product, 0) + part(mirrored, 0)),
                factor * (part(product, 1) - part(mirrored, 1))};
    }

    /// The second stage, for every modulus. It writes the gradients of its two means, and replaces that of
    /// its P00, which also divides covariances.
    template <class EntryGradient, class T>
    SCATTERSCOPE_ANYWHERE void finish_gradients(int modulus, const EntryGradient& entry_gradient,
                                                ComplexPair<T>* gradients) const {
        const int own = tables.wavelet_of(modulus);
        const int field = tables.field_of(modulus);
        double of_log_power = 0;
        double of_mean = 0;
        ComplexPair<double> of_transform{};
        const auto take_row = [&](int wavelet, int first) {
            for (int second = 0; second < tables.by_wavelet[wavelet].signals; ++second) {
                const auto gradient =
                    first == field && second == field
                        ? ComplexPair<double>{}
                        : gradients[tables.product(wavelet, first, second)].template as<double>();
                if (gradient.re == 0 && gradient.im == 0) {
                    continue;
                }
                of_log_power -= 0.5 * gradient.dot(centred_product(wavelet, first, second));
                if (first == field && second >= tables.fields) {
                    of_transform += gradient * -values[tables.modulus_mean(second - tables.fields)].re;
                } else if (first != field && second < tables.fields) {
                    const auto mean = values[tables.transform_mean(tables.modulus(second, wavelet))];
                    of_mean -= gradient.dot(mean.conjugate());
                }
            }
        };
        take_row(own, field);
        for (int wavelet = own - own % tables.angles; wavelet < tables.wavelets; ++wavelet) {
            take_row(wavelet, tables.fields + modulus);
        }
        double of_power = 0;
        if (power(modulus) >= least_power) {
            const int number = tables.entry_of[2 * static_cast<std::ptrdiff_t>(tables.powers[modulus])];
            const auto through_log = [&](int entry) {
                return entry_gradient(entry) / (average(entry) * tables.terms_per_entry);
            };
            of_power = of_log_power / power(modulus) + through_log(number);
            of_mean += through_log(number + tables.wavelets / tables.terms_per_entry);
        }
        gradients[tables.powers[modulus]] = {static_cast<T>(2 * of_power), 0};
        gradients[tables.modulus_mean(modulus)] = {static_cast<T>(of_mean), 0};
        gradients[tables.transform_mean(modulus)] = of_transform.as<T>();
    }

private:
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double power(int modulus) const {
        return values[tables.powers[modulus]].re;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double normaliser(int wavelet, int first, int second) const {
        const auto power_of = [&](int signal) {
            return power(signal < tables.fields ? tables.modulus(signal, wavelet) : signal - tables.fields);
        };
        const double a = power_of(first);
        const double b = power_of(second);
        return a < least_power || b < least_power ? 0 : 1 / std::sqrt(a * b);
    }

    /// As if each modulus had lost its mean first.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE ComplexPair<double> centred_product(int wavelet, int first,
                                                                            int second) const {
        const int low = first < second ? first : second;
        const int high = first + second - low;
        ComplexPair<double> product = values[tables.product(wavelet, low, high)];
        if (low < tables.fields && high >= tables.fields) {
            product += values[tables.transform_mean(tables.modulus(low, wavelet))] *
                       -values[tables.modulus_mean(high - tables.fields)].re;
        }
        return first == low ? product : product.conjugate();
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double value_of(const Term& term) const {
        if (term.kind >= Term::Kind::RealPart) {
            const ComplexPair<double> product = centred_product(term.wavelet, term.first, term.second);
            const double imaginary = term.first == term.second ? 0 * product.re : product.im;
            return (term.kind == Term::Kind::RealPart ? product.re : imaginary) *
                   normaliser(term.wavelet, term.first, term.second);
        }
        const int modulus = tables.modulus(term.first, term.wavelet);
        if (power(modulus) < least_power) {
            return term.kind == Term::Kind::Power ? least_power : std::sqrt(least_power);
        }
        return term.kind == Term::Kind::Power ? power(modulus) : values[tables.modulus_mean(modulus)].re;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE double average(int number) const {
        double sum = 0;
        for (int term = number * tables.terms_per_entry; term < (number + 1) * tables.terms_per_entry;
             ++term) {
            sum += value_of(tables.terms[term]);
        }
        return sum / tables.terms_per_entry + 0.0;  // The zero turns −0 into 0.
    }
};

}  // namespace scatterscope
