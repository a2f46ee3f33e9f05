#pragma once

// The long sums of a covariance. Each kind says what its terms are, and where a total goes. Lanes add up
// their shares first, and then one item adds up the lanes, so a sum has the same bits on every run.

#include "engine/backends/covariance/arrays.h"

// A GPU's thread then waits for several loads at once.
#ifdef __CUDA_ARCH__
#define SCATTERSCOPE_UNROLL_LOADS _Pragma("unroll 4")
#else
#define SCATTERSCOPE_UNROLL_LOADS
#endif

namespace scatterscope {

/// Its items are the sums, the images and the lanes.
template <class Sums>
struct AddUpLanes {
    Sums sums;
    ComplexPair<double>* shares;  ///< [lane][image][sum]
    Index count;                  ///< Of the sums of one image.
    Index lanes;
    Index interleaved;  ///< Whether the lanes take terms in turn, and not a stretch each.

    SCATTERSCOPE_ANYWHERE void operator()(Index number, Index image, Index lane) const {
        ComplexPair<double> share{};
        sums.with_terms(static_cast<int>(number), image, [&](Index terms, const auto& term) {
            // Most cards add floats many times faster. A few at a time lose nothing that matters.
            constexpr int run = 32;
            // Offsets of 32 bits save a GPU's registers. No image that fits in memory has 2³¹ points.
            const int each = static_cast<int>((terms + lanes - 1) / lanes);
            const int step = interleaved != 0 ? static_cast<int>(lanes) : 1;
            int at = static_cast<int>(lane) * (interleaved != 0 ? 1 : each);
            const int rest = at < terms ? (static_cast<int>(terms) - at + step - 1) / step : 0;
            for (int left = rest < each ? rest : each; left > 0; left -= run) {
                decltype(term(0)) sum{};
                SCATTERSCOPE_UNROLL_LOADS
                for (int more = left < run ? left : run; more > 0; --more, at += step) {
                    sum += term(at);
                }
                share += sum.template as<double>();
            }
        });
        shares[(lane * sums.spectra.images + image) * count + number] = share;
    }
};

/// Its items are the images and the sums.
template <class Sums>
struct StoreTotals : AddUpLanes<Sums> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index image, Index number) const {
        ComplexPair<double> total{};
        SCATTERSCOPE_UNROLL_LOADS
        for (Index lane = 0; lane < this->lanes; ++lane) {
            total += this->shares[(lane * this->sums.spectra.images + image) * this->count + number];
        }
        this->sums.store(static_cast<int>(number), image, total);
    }
};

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
