#include "engine/steps/scatter/filters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "engine/core/fftw.h"

namespace scatterscope {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

/// The offsets within the five periods: −2P ≤ u < 3P.
Interval five_periods(Index length) {
    return {-2 * length, 5 * length};
}

Interval within(double reach, double centre) {
    const auto first = static_cast<Index>(std::ceil(centre - reach));
    return {first, static_cast<Index>(std::floor(centre + reach)) + 1 - first};
}

Interval overlap(const Interval& a, const Interval& b) {
    const Index first = std::max(a.first, b.first);
    return {first, std::max<Index>(std::min(a.end(), b.end()) - first, 0)};
}

Interval hull(const Interval& a, const Interval& b) {
    const Index first = std::min(a.first, b.first);
    return {first, std::max(a.end(), b.end()) - first};
}

/// Calls `visit(place, done, count)` for each stretch of `columns` that lies in one piece once it is wrapped.
template <class Visit>
void for_each_wrapped(const Interval& columns, Index length, const Visit& visit) {
    for (Index done = 0, place = wrap(columns.first, length); done < columns.count; place = 0) {
        const Index count = std::min(columns.count - done, length - place);
        visit(place, done, count);
        done += count;
    }
}

/// values[k] = exp(−(offset + curvature · (start + k)²) / 2). Each follows from an earlier one by two
/// multiplications, in four chains at once. They start afresh before their rounding adds up.
void fill_with_gaussian(double offset, double curvature, double start, std::span<double> values) {
    constexpr Index chains = 4;
    constexpr Index longest_chains = 256;
    const double decay = std::exp(-curvature);
    const double chain_decay = std::exp(-curvature * chains * chains);
    for (Index first = 0; first < std::ssize(values); first += longest_chains) {
        double* const next = &values[first];
        const Index count = std::min(longest_chains, std::ssize(values) - first);
        const double v = start + static_cast<double>(first);
        double value = std::exp(-(offset + curvature * v * v) / 2);
        double ratio = std::exp(-curvature * (v + 0.5));
        Index at = 0;
        for (; at < (count < 2 * chains ? count : 2 * chains + count % chains); ++at) {
            next[at] = value;
            value *= ratio;
            ratio *= decay;
        }
        std::array<double, chains> latest{};
        std::array<double, chains> ratios{};
        for (Index chain = 0; chain < chains && at < count; ++chain) {
            latest[chain] = next[at - chains + chain];
            ratios[chain] = latest[chain] / next[at - 2 * chains + chain];
        }
        for (; at < count; at += chains) {
            for (Index chain = 0; chain < chains; ++chain) {
                ratios[chain] *= chain_decay;
                next[at + chain] = latest[chain] *= ratios[chain];
            }
        }
    }
}

/// exp(−(uu·u² + 2·uv·u·v + vv·v²) / 2), with u and v in grid steps from its centre, out to `reach`.
struct Gaussian {
    /// `along` and `across` are its curvatures in the direction θ and at right angles to it.
    Gaussian(double theta, double along, double across, double row_step, double column_step, double centre,
             double deviations)
        : reach(deviations),
          centre_row(centre * std::cos(theta) / row_step),
          centre_column(centre * std::sin(theta) / column_step),
          uu(std::lerp(along, across, std::pow(std::sin(theta), 2)) * row_step * row_step),
          vv(std::lerp(across, along, std::pow(std::sin(theta), 2)) * column_step * column_step),
          uv((along - across) * std::cos(theta) * std::sin(theta) * row_step * column_step) {}

    static Gaussian in_space(const Gabor& gabor, double reach) {
        const double along = 1 / (gabor.sigma * gabor.sigma);
        return {gabor.theta, along, along * gabor.slant * gabor.slant, 1, 1, 0, reach};
    }

    static Gaussian in_frequency(const Gabor& gabor, const SpectrumGrid& grid, double reach) {
        const double along = gabor.sigma * gabor.sigma;
        return {gabor.theta,
                along,
                along / (gabor.slant * gabor.slant),
                2 * pi / static_cast<double>(grid.rows),
                2 * pi / static_cast<double>(grid.columns),
                gabor.xi,
                reach};
    }

    [[nodiscard]] Interval rows() const { return within(reach / std::sqrt(uu - uv * uv / vv), centre_row); }
    [[nodiscard]] Interval columns() const {
        return within(reach / std::sqrt(vv - uv * uv / uu), centre_column);
    }

    /// Calls `visit(row, columns, values)` for its rows within a box.
    template <class Visit>
    void for_each_row(const Interval& box_rows, const Interval& box_columns, const Visit& visit) const {
        std::vector<double> values(box_columns.count);
        for (Index row = box_rows.first; row < box_rows.end(); ++row) {
            const double u = static_cast<double>(row) - centre_row;
            const double offset = (uu - uv * uv / vv) * u * u;
            const double peak = centre_column - uv / vv * u;
            const Interval filled =
                overlap(within(std::sqrt(std::max(reach * reach - offset, 0.0) / vv), peak), box_columns);
            fill_with_gaussian(offset, vv, static_cast<double>(filled.first) - peak,
                               std::span(values).first(filled.count));
            visit(row, filled, values.data());
        }
    }

    double reach;
    double centre_row;
    double centre_column;
    double uu;
    double vv;
    double uv;
};

void clear(const SpectrumGrid& grid) {
    const Interval columns{grid.column_band.first, std::min(grid.column_band.count, grid.columns)};
    for (Index row = 0; row < grid.rows; ++row) {
        if (grid.may_fill_row(row)) {
            for_each_wrapped(columns, grid.columns, [&](Index place, Index /*done*/, Index count) {
                std::fill_n(&grid.values[row * grid.columns + place], count, 0);
            });
        }
    }
}

void add_wrapped(const Gaussian& gaussian, double weight, const SpectrumGrid& grid) {
    gaussian.for_each_row(
        gaussian.rows(), gaussian.columns(), [&](Index row, const Interval& columns, const double* values) {
            double* const line = &grid.values[wrap(row, grid.rows) * grid.columns];
            for_each_wrapped(columns, grid.columns, [&](Index place, Index done, Index count) {
                for (Index at = 0; at < count; ++at) {
                    line[place + at] += weight * values[done + at];
                }
            });
        });
}

/// Sums the wave and its envelope over the five periods, the latter in `grid`, which starts as zeros.
void transform_five_periods(const Gabor& gabor, const Gaussian& envelope, const SpectrumGrid& grid,
                            const Job& job) {
    const Interval box = overlap(envelope.columns(), five_periods(grid.columns));
    std::vector<Complex> turns(box.count);
    for (Index at = 0; at < box.count; ++at) {
        turns[at] = std::polar(1.0, gabor.xi * std::sin(gabor.theta) * static_cast<double>(box.first + at));
    }
    Buffer<Complex> wave(grid.rows * grid.columns);
    std::ranges::fill(wave.span(), 0);
    const auto add_row = [&](Index row, const Interval& columns, const double* values) {
        job.check();
        const Complex turn = std::polar(1.0, gabor.xi * std::cos(gabor.theta) * static_cast<double>(row));
        for_each_wrapped(columns, grid.columns, [&](Index place, Index done, Index count) {
            const Index first = wrap(row, grid.rows) * grid.columns + place;
            for (Index at = 0; at < count; ++at) {
                const Complex across = values[done + at] * turns[columns.first - box.first + done + at];
                wave[first + at] +=
                    turn.real() * across + turn.imag() * Complex(-across.imag(), across.real());
                grid.values[first + at] += values[done + at];
            }
        });
    };
    envelope.for_each_row(overlap(envelope.rows(), five_periods(grid.rows)), box, add_row);
    const Complex beta = std::reduce(wave.span().begin(), wave.span().end()) /
                         std::reduce(grid.values.begin(), grid.values.end());
    for (Index point = 0; point < wave.size(); ++point) {
        wave[point] -= beta * grid.values[point];
    }
    FftwPlan<double>(grid.rows, grid.columns, FftDirection::Forward).execute(wave.data());
    std::ranges::transform(wave.span(), grid.values.begin(),
                           [peak = gabor.at(0, 0).real()](Complex value) { return peak * value.real(); });
}

}  // namespace

SpectrumGrid wavelet_spectrum(const Gabor& gabor, SpectrumGrid grid, const Job& job, double reach) {
    clear(grid);
    const Gaussian in_space = Gaussian::in_space(gabor, reach);
    const Gaussian wave = Gaussian::in_frequency(gabor, grid, reach);
    // The closed form sums over endless periods, so it differs when the wavelet outreaches the five. It is
    // slow for a wavelet so narrow that its spectrum has many aliases.
    constexpr Index most_aliases = 64;
    if (in_space.rows().first < five_periods(grid.rows).first ||
        in_space.columns().first < five_periods(grid.columns).first ||
        wave.rows().count * wave.columns().count / most_aliases > grid.rows * grid.columns) {
        transform_five_periods(gabor, in_space, grid, job);
        return {grid.rows, grid.columns, grid.values};
    }
    const Gaussian envelope = Gaussian::in_frequency(gabor.envelope(), grid, reach);
    add_wrapped(wave, gabor_gain, grid);
    add_wrapped(envelope, -gabor.beta() * gabor_gain, grid);
    grid.row_band = hull(wave.rows(), envelope.rows());
    grid.column_band = hull(wave.columns(), envelope.columns());
    return grid;
}

std::vector<double> low_pass_spectrum(const Gabor& gabor, Index length) {
    const double root_of_peak = std::sqrt(gabor.at(0, 0).real());
    Buffer<Complex> values(length);
    std::ranges::fill(values.span(), 0);
    const Interval offsets = overlap(within(gabor.reach(), 0), five_periods(length));
    for (Index u = offsets.first; u < offsets.end(); ++u) {
        values[wrap(u, length)] += gabor.at(static_cast<double>(u), 0) / root_of_peak;
    }
    FftwPlan<double>(1, length, FftDirection::Forward).execute(values.data());
    std::vector<double> spectrum(length);
    std::ranges::transform(values.span(), spectrum.begin(), [](Complex value) { return value.real(); });
    return spectrum;
}

}  // namespace scatterscope
