#pragma once

// The item kernels between a covariance's FFTs and sums. The items of most are a signal, an image and a
// point.

#include "engine/backends/covariance/arrays.h"
#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope {

template <class T, class Wide = T>
struct StandardiseFields : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index field, Index image, Index pixel) const {
        const Spread spread = this->moments(image).spreads[field];
        const auto at = [&](Index number) {
            return spread.standardised(this->input[this->place(field, image, number)]);
        };
        const Wide scale = 1 / static_cast<Wide>(this->points);
        this->spectra.of(field, image)[pixel] = {static_cast<Wide>(at(pixel)) * scale, 0};
        if (this->edge_gains != nullptr) {
            const double jump = edge_jump(at, pixel, this->pixels.rows, this->pixels.columns);
            this->jumps.of(field, image)[pixel] = {static_cast<Wide>(jump) * scale, 0};
        }
    }
};

template <class T, class Wide = T>
struct AddEdgeJumps : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index field, Index image, Index k) const {
        this->spectra.of(field, image)[k] += this->jumps.of(field, image)[k] * this->edge_gains[k];
    }
};

template <class T, class Wide = T>
struct FilterFields : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index k) const {
        const int number = static_cast<int>(modulus);
        this->transforms.of(modulus, image)[k] = this->spectra.of(this->tables.field_of(number), image)[k] *
                                                 this->gain(this->tables.wavelet_of(number), k);
    }
};

template <class T, class Wide = T>
struct TakeModuli : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index pixel) const {
        this->spectra.of(this->tables.fields + modulus, image)[pixel] = {
            this->transforms.of(modulus, image)[pixel].modulus() / static_cast<Wide>(this->points), 0};
    }
};

template <class T, class Wide = T>
struct FilterModuli : CovarianceArrays<T, Wide> {
    Index wavelet;

    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index k) const {
        this->filtered.of(modulus, image)[k] =
            this->spectra.of(this->tables.fields + modulus, image)[k] * this->gain(wavelet, k);
    }
};

template <class T, class Wide = T>
struct WriteEntries : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index image, Index number) const {
        this->entry(image, number) = static_cast<T>(this->moments(image).entry(static_cast<int>(number)));
    }
};

/// Its items are a wavelet, an image and a product.
template <class T, class Wide = T>
struct ProductGradients : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index wavelet, Index image, Index product) const {
        const WaveletMoments own = this->tables.by_wavelet[wavelet];
        if (const int number = static_cast<int>(product); number < own.signals * own.signals) {
            this->gradients_of_moments(image)[own.first_product + number] =
                this->moments(image)
                    .product_gradient(static_cast<int>(wavelet), number / own.signals, number % own.signals,
                                      [&](int entry) { return this->entry(image, entry); })
                    .template as<Wide>();
        }
    }
};

template <class T, class Wide = T>
struct PowerGradients : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index image, Index modulus) const {
        this->moments(image).finish_gradients(
            static_cast<int>(modulus), [&](int entry) { return this->entry(image, entry); },
            this->gradients_of_moments(image));
    }
};

/// The adjoint of `SpectralProducts`. With a mask there are none, and it leaves zeros.
template <class T, class Wide = T>
struct SpectrumGradients : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index signal, Index image, Index k) const {
        const MomentTables& layout = this->tables;
        ComplexPair<Wide> sum{};
        for (int wavelet = 0; this->flags == nullptr && wavelet < layout.wavelets; ++wavelet) {
            const int signals = layout.by_wavelet[wavelet].signals;
            const Wide gain = signal < signals ? this->gain(wavelet, k) : 0;
            const int row = layout.product(wavelet, static_cast<int>(signal), 0);
            for (int other = 0; gain != 0 && other < signals; ++other) {
                sum += this->gradients_of_moments(image)[row + other] * this->spectra.of(other, image)[k] *
                       ((signal < layout.fields) == (other < layout.fields) ? gain * gain : gain);
            }
        }
        this->gradients.of(signal, image)[k] = sum;
    }
};

/// The adjoint of `SpatialProducts`, for the filtered moduli.
template <class T, class Wide = T>
struct FilteredGradients : CovarianceArrays<T, Wide> {
    Index wavelet;

    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index pixel) const {
        const MomentTables& layout = this->tables;
        const int own = static_cast<int>(wavelet);
        const int row = layout.product(own, layout.fields + static_cast<int>(modulus), layout.fields);
        ComplexPair<Wide> sum{};
        for (int other = 0; other < layout.by_wavelet[own].signals - layout.fields; ++other) {
            sum += this->gradients_of_moments(image)[row + other] * this->filtered.of(other, image)[pixel];
        }
        this->filtered_gradients.of(modulus, image)[pixel] =
            sum * this->weight(image, own / layout.angles, pixel);
    }
};

template <class T, class Wide = T>
struct UnfilterModuli : CovarianceArrays<T, Wide> {
    Index wavelet;

    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index k) const {
        this->gradients.of(this->tables.fields + modulus, image)[k] +=
            this->filtered_gradients.of(modulus, image)[k] * this->gain(wavelet, k);
    }
};

/// From the gradient of a modulus, in space, to that of its transform. It adds what both owe to the means and
/// to the fields' `SpatialProducts`.
template <class T, class Wide = T>
struct TransformGradients : CovarianceArrays<T, Wide> {
    using Complex = ComplexPair<Wide>;

    SCATTERSCOPE_ANYWHERE void operator()(Index modulus, Index image, Index pixel) const {
        const MomentTables& layout = this->tables;
        const int number = static_cast<int>(modulus);
        const Complex* const factors = this->gradients_of_moments(image);
        const Wide weight = this->weight(image, layout.wavelet_of(number) / layout.angles, pixel);
        Complex& gradient = this->gradients.of(layout.fields + modulus, image)[pixel];
        Wide of_modulus =
            gradient.re / static_cast<Wide>(this->points) + factors[layout.modulus_mean(number)].re * weight;
        Complex of_transform{};
        if (this->flags != nullptr) {
            of_modulus += as_modulus(number, image, pixel);
            of_transform =
                (as_transform(number, image, pixel) + factors[layout.transform_mean(number)]) * weight;
        }
        const Complex z = this->transforms.of(modulus, image)[pixel];
        gradient = of_transform + z * (z.modulus() == 0 ? 0 : of_modulus / z.modulus());
    }

private:
    [[nodiscard]] SCATTERSCOPE_ANYWHERE Wide as_modulus(int modulus, Index image, Index pixel) const {
        const MomentTables& layout = this->tables;
        const int scale = layout.wavelet_of(modulus) / layout.angles;
        Wide sum = 0;
        for (int other = scale * layout.fields * layout.angles; other < layout.moduli; ++other) {
            const int wavelet = layout.wavelet_of(other);
            const int product = layout.product(wavelet, layout.field_of(other), layout.fields + modulus);
            sum += this->gradients_of_moments(image)[product].dot(this->transforms.of(other, image)[pixel]) *
                   this->weight(image, wavelet / layout.angles, pixel);
        }
        return sum;
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE Complex as_transform(int modulus, Index image, Index pixel) const {
        const MomentTables& layout = this->tables;
        const int wavelet = layout.wavelet_of(modulus);
        const Complex* const row =
            this->gradients_of_moments(image) + layout.product(wavelet, layout.field_of(modulus), 0);
        Complex sum{};
        for (int other = 0; other < layout.by_wavelet[wavelet].signals; ++other) {
            sum += other < layout.fields
                       ? row[other] * this->transforms.of(layout.modulus(other, wavelet), image)[pixel]
                       : row[other] * this->transforms.of(other - layout.fields, image)[pixel].modulus();
        }
        return sum;
    }
};

template <class T, class Wide = T>
struct UnfilterFields : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index field, Index image, Index k) const {
        const MomentTables& layout = this->tables;
        ComplexPair<Wide> sum = this->gradients.of(field, image)[k];
        for (int wavelet = 0; wavelet < layout.wavelets; ++wavelet) {
            const int signal = layout.fields + layout.modulus(static_cast<int>(field), wavelet);
            sum += this->gradients.of(signal, image)[k] * this->gain(wavelet, k);
        }
        this->gradients.of(field, image)[k] = sum;
        if (this->edge_gains != nullptr) {
            this->jumps.of(field, image)[k] = sum * this->edge_gains[k];
        }
    }
};

template <class T, class Wide = T>
struct WritePixelGradients : CovarianceArrays<T, Wide> {
    SCATTERSCOPE_ANYWHERE void operator()(Index field, Index image, Index pixel) const {
        double gradient = this->gradients.of(field, image)[pixel].re;
        if (this->edge_gains != nullptr) {
            gradient += edge_jump([&](Index number) { return this->jumps.of(field, image)[number].re; },
                                  pixel, this->pixels.rows, this->pixels.columns);
        }
        const Index at = this->place(field, image, pixel);
        this->input_gradient[at] = static_cast<T>(this->moments(image).spreads[field].pixel_gradient(
            this->input[at], gradient / static_cast<double>(this->points),
            this->usable(image, -1, pixel) ? this->entry(image, field * this->tables.field_entries) : 0));
    }
};

}  // namespace scatterscope
