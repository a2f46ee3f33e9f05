#include "engine/steps/signal/signal_filters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/core/fftw.h"

namespace scatterscope {
namespace {

constexpr double lost_in_rounding = 1e-17;

/// Before it is normalised.
Band morlet_band(const SignalFilter& filter, Index length, double least_gain) {
    const auto bell = [&](double frequency) { return std::exp(-std::pow(frequency / filter.sigma, 2) / 2); };
    const auto at_zero = [&](double centre) {
        return bell(centre + 1) + bell(centre) + bell(centre - 1) + bell(centre - 2);
    };
    const double beta = filter.xi > 0 ? at_zero(filter.xi) / at_zero(0) : 0;
    const auto bins = static_cast<double>(length);
    const double reach = deviations_for(lost_in_rounding) * filter.sigma;
    // A wavelet that is narrower than a bin is all in the bins beside it.
    Band band{static_cast<Index>(std::floor(((beta > lost_in_rounding ? 0 : filter.xi) - reach) * bins))};
    for (Index bin = band.first; static_cast<double>(bin - 1) < (filter.xi + reach) * bins; ++bin) {
        const double frequency = static_cast<double>(bin) / bins;
        band.gains.push_back(bell(frequency - filter.xi) - beta * bell(frequency));
    }
    const double peak =
        std::abs(std::ranges::max(band.gains, {}, [](double gain) { return std::abs(gain); }));
    const auto matters = [&](double gain) { return std::abs(gain) >= least_gain * peak; };
    const auto first = std::ranges::find_if(band.gains, matters);
    return {band.first + (first - band.gains.begin()),
            {first, std::find_if(band.gains.rbegin(), band.gains.rend(), matters).base()}};
}

/// The sum of a wavelet's magnitudes in time. Any length that holds it whole gives the same.
double magnitude_sum(const SignalFilter& wavelet, Index length) {
    const auto support =
        static_cast<std::uint64_t>(2 * deviations_for(lost_in_rounding) * wavelet.duration());
    length = std::min(length, static_cast<Index>(std::bit_ceil(support + 1)));
    const Band band = morlet_band(wavelet, length, lost_in_rounding).periodized(length);
    Buffer<std::complex<double>> values(length);
    std::ranges::fill(values.span(), 0.0);
    std::ranges::copy(band.gains, values.data());
    FftwPlan<double>(1, length, FftDirection::Inverse).execute(values.data());
    // The gains may be as small as 1e-100, but their squares still fit.
    return std::accumulate(values.data(), values.data() + length, 0.0,
                           [](double sum, auto value) { return sum + std::sqrt(std::norm(value)); }) /
           static_cast<double>(length);
}

}  // namespace

Band Band::periodized(Index period) const {
    if (std::ssize(gains) <= period) {
        return *this;
    }
    Band folded{0, std::vector<double>(period)};
    for (Index bin = first; const double gain : gains) {
        folded.gains[wrap(bin++, period)] += gain;
    }
    return folded;
}

Index SignalFilter::scale() const {
    return static_cast<Index>(std::floor(-std::log2(std::min(xi + 5 * sigma, 0.5)))) - 1;
}

double SignalFilter::duration() const {
    return 1 / (2 * std::numbers::pi * sigma);
}

double SignalFilter::tap(double time) const {
    return sigma * std::sqrt(2 * std::numbers::pi) * std::exp(-std::pow(time / duration(), 2) / 2);
}

Band SignalFilter::band(Index length, double least_gain) const {
    Band result = morlet_band(*this, length, least_gain);
    // The low-pass is positive in time, so its magnitudes already add up to its gain at zero, which is 1.
    const double sum = xi > 0 ? magnitude_sum(*this, length) : 1;
    std::ranges::for_each(result.gains, [sum](double& gain) { gain /= sum; });
    return result;
}

double SignalFilter::band_width(Index length, double least_gain) const {
    const double reach = deviations_for(least_gain) * sigma;
    return (2 * reach + (xi < reach ? xi : 0)) * static_cast<double>(length) + 2;
}

std::vector<SignalFilter> signal_wavelets(Index octaves, Index per_octave) {
    const auto count = static_cast<double>(per_octave);
    const double ratio = std::pow(2, 1 / count);
    const double narrowest = SignalFilter::averaging(power_of_two(octaves)).sigma;
    const double highest = std::max(0.35, 1 / (1 + std::pow(2, 3 / count)));
    const double widest = highest * (ratio - 1) / ((ratio + 1) * std::sqrt(std::numbers::ln2));
    std::vector<SignalFilter> all(widest > narrowest ? 1 : 0, {highest, widest});
    while (!all.empty() && all.back().sigma > ratio * narrowest) {
        all.push_back({all.back().xi / ratio, all.back().sigma / ratio});
    }
    // Lower ones would last too long, so they keep one width and are evenly spaced.
    const double last = all.empty() ? widest : all.back().xi;
    for (Index step = 1; step < per_octave; ++step) {
        all.push_back({last * (1 - static_cast<double>(step) / count), narrowest});
    }
    return all;
}

double deviations_for(double gain) {
    return std::sqrt(-2 * std::log(gain));
}

}  // namespace scatterscope
