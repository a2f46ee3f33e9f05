#pragma once

// The long sums of a covariance.

#include "engine/backends/covariance/arrays.h"
#include "engine/backends/lane_sums.h"

namespace scatterscope {

template <class T, class Wide = T>
struct UsableCounts : CovarianceArrays<T, Wide> {
    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int number, Index image, const Add& add) const {
        add(this->points, [&](Index pixel) {
            return ComplexPair<Wide>{this->usable(image, number - 1, pixel) ? Wide(1) : 0, 0};
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int number, Index image, ComplexPair<double> total) const {
        this->counts[this->count_place(image, number - 1)] = total.re;
    }
};

template <class T, class Wide = T>
struct FieldSpreads : CovarianceArrays<T, Wide> {
    [[nodiscard]] SCATTERSCOPE_ANYWHERE double value(int field, Index image, Index pixel) const {
        return this->input[this->place(field, image, pixel)];
    }

    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int field, Index image, const Add& add) const {
        const double origin = value(field, image, 0);
        add(this->points, [&](Index pixel) {
            const double offset = this->usable(image, -1, pixel) ? value(field, image, pixel) - origin : 0;
            return ComplexPair<double>{offset, offset * offset};
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int field, Index image, ComplexPair<double> total) const {
        this->moments(image).spreads[field] =
            Spread::of(value(field, image, 0), total.re, total.im, this->count(image, -1));
    }
};

/// Of each modulus, and then of each transform.
template <class T, class Wide = T>
struct TransformMeans : CovarianceArrays<T, Wide> {
    [[nodiscard]] SCATTERSCOPE_ANYWHERE int scale_of(int number) const {
        return this->tables.wavelet_of(number % this->tables.moduli) / this->tables.angles;
    }

    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int number, Index image, const Add& add) const {
        const bool of_modulus = number < this->tables.moduli;
        const ComplexPair<Wide>* const transform = this->transforms.of(number % this->tables.moduli, image);
        const int scale = scale_of(number);
        add(of_modulus || this->flags != nullptr ? this->points : 0, [&](Index pixel) {
            const ComplexPair<Wide> z = transform[pixel];
            return (of_modulus ? ComplexPair<Wide>{z.modulus(), 0} : z) *
                   (this->usable(image, scale, pixel) ? 1 : 0);
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int number, Index image, ComplexPair<double> total) const {
        this->moments(image).values[this->tables.modulus_mean(number)] =
            total * (1 / this->count(image, scale_of(number)));
    }
};

/// Of the wavelets of one scale, by Parseval's theorem.
template <class T, class Wide = T>
struct SpectralProducts : CovarianceArrays<T, Wide> {
    Index first_wavelet;
    const unsigned* frequencies;  ///< Those at which each wavelet has any gain.
    const Index* starts;          ///< Of each wavelet's frequencies, and then their end.

    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int number, Index image, const Add& add) const {
        const int signals = this->tables.by_wavelet[first_wavelet].signals;
        const Index wavelet = first_wavelet + number / signals / signals;
        const int first = number / signals % signals;
        const int second = number % signals;
        const bool squared = (first < this->tables.fields) == (second < this->tables.fields);
        const ComplexPair<Wide>* const a = this->spectra.of(first, image);
        const ComplexPair<Wide>* const b = this->spectra.of(second, image);
        const unsigned* const own = frequencies + starts[wavelet];
        add(first <= second ? starts[wavelet + 1] - starts[wavelet] : 0, [&](Index term) {
            const unsigned k = own[term];
            const Wide gain = this->gain(wavelet, k);
            return a[k] * b[k].conjugate() * (squared ? gain * gain : gain);
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int number, Index image, ComplexPair<double> total) const {
        this->moments(image).values[this->tables.by_wavelet[first_wavelet].first_product + number] = total;
    }
};

/// Of one wavelet, over the pixels that are usable at its scale.
template <class T, class Wide = T>
struct SpatialProducts : CovarianceArrays<T, Wide> {
    Index wavelet;

    template <class Add>
    SCATTERSCOPE_ANYWHERE void with_terms(int number, Index image, const Add& add) const {
        const int fields = this->tables.fields;
        const int first = number / this->tables.by_wavelet[wavelet].signals;
        const int second = number % this->tables.by_wavelet[wavelet].signals;
        const auto through_wavelet = [&](int signal) {
            return signal < fields
                       ? this->transforms.of(this->tables.modulus(signal, static_cast<int>(wavelet)), image)
                       : this->filtered.of(signal - fields, image);
        };
        const bool with_modulus = first < fields && second >= fields;
        const ComplexPair<Wide>* const a = through_wavelet(first);
        const ComplexPair<Wide>* const b =
            with_modulus ? this->transforms.of(second - fields, image) : through_wavelet(second);
        const int scale = static_cast<int>(wavelet) / this->tables.angles;
        add(first <= second ? this->points : 0, [&](Index pixel) {
            return (with_modulus ? a[pixel] * b[pixel].modulus() : a[pixel] * b[pixel].conjugate()) *
                   (this->usable(image, scale, pixel) ? 1 : 0);
        });
    }

    SCATTERSCOPE_ANYWHERE void store(int number, Index image, ComplexPair<double> total) const {
        this->moments(image).values[this->tables.by_wavelet[wavelet].first_product + number] =
            total * (1 / this->count(image, wavelet / this->tables.angles));
    }
};

}  // namespace scatterscope
