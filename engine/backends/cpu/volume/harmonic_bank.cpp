#include "engine/backends/cpu/volume/harmonic_bank.h"

#include <numbers>
#include <numeric>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// The gains of a modulus's filters together, by the distance from zero frequency.
class RadialGain {
public:
    RadialGain(const VolumeSizes& sizes, const HarmonicFilter& filter)
        : width_(filter.width), degree_(filter.degree) {
        // A very wide filter peaks below the lowest frequency that there is.
        const auto longest = static_cast<double>(std::max({sizes.depth, sizes.rows, sizes.columns}));
        peak_ = degree_ == 0 ? 0 : std::max(std::sqrt(degree_) / width_, 2 * std::numbers::pi / longest);
    }

    /// The most that it has from `frequency` on, beside its peak.
    [[nodiscard]] double beyond(double frequency) const {
        return frequency <= peak_
                   ? 1
                   : (degree_ == 0 ? 1 : std::pow(frequency / peak_, degree_)) *
                         std::exp((peak_ * peak_ - frequency * frequency) * width_ * width_ / 2);
    }

    /// An imaginary part adds only its square to a modulus, so it can be far larger than a rounding error.
    [[nodiscard]] bool reaches_nyquist() const { return beyond(std::numbers::pi) > 100 * negligible.gain; }

    [[nodiscard]] StripExtent extent(const VolumeSizes& sizes) const {
        StripExtent strips;
        for (Index slab = 0; slab < sizes.slabs; ++slab) {
            const auto has_gain = [&](Index strip) {
                return beyond(std::hypot(angular_frequency<double>(slab, sizes.depth),
                                         angular_frequency<double>((strip * sizes.lanes + 1) / 2,
                                                                   sizes.rows))) > negligible.gain;
            };
            if (!has_gain(0)) {
                break;
            }
            for (strips.push_back(1); strips.back() < sizes.y_strips && has_gain(strips.back());) {
                ++strips.back();
            }
        }
        return strips;
    }

private:
    double width_;
    double degree_;
    double peak_;
};

/// Of x^(ℓ−|m|−2k) · (y² + z²)^k, for each k, in the polynomial of `HarmonicFilter`.
std::vector<double> legendre_terms(const HarmonicFilter& filter) {
    const double turns = std::abs(filter.m);
    const double rest = filter.degree - turns;
    std::vector terms{filter.factor * std::tgamma(filter.degree + turns + 1) / std::tgamma(2 * turns + 1) /
                      std::tgamma(rest + 1)};
    for (int k = 0; rest - 2 * k >= 2; ++k) {
        terms.push_back(-terms.back() * (rest - 2 * k) * (rest - 2 * k - 1) /
                        (4 * (k + 1) * (turns + k + 1)));
    }
    return terms;
}

/// The real or the imaginary part of a filter's convolutions.
class FilterPart {
public:
    FilterPart(const VolumeGrid& grid, const HarmonicFilter& filter, bool second)
        : grid_(grid),
          filter_(filter),
          second_(second),
          terms_(legendre_terms(filter)),
          odd_x_((filter.degree - filter.m) % 2 != 0),
          odd_y_(filter.m < 0),
          odd_z_((filter.m % 2 != 0) != odd_y_) {}

    /// The second lies on the Nyquist planes of the axes along which the filter is odd.
    [[nodiscard]] bool exists() const {
        return !second_ || (odd_x_ && grid_.columns % 2 == 0) || (odd_y_ && grid_.rows % 2 == 0) ||
               (odd_z_ && grid_.depth % 2 == 0);
    }

    [[nodiscard]] RealFilter tabulated(const StripExtent& extent) const {
        const Index terms = std::ssize(terms_);
        const Index lanes = grid_.lanes;
        RealFilter made{.shared = {.rows = grid_.columns,
                                   .terms = terms,
                                   .nyquist_row = -1,
                                   .imaginary = (filter_.degree % 2 == 1) != second_},
                        .lanes = lanes};
        for (Index row = 0; const Index k : grid_.x.frequencies) {
            made.shared.nyquist_row = 2 * k == grid_.columns ? row : made.shared.nyquist_row;
            ++row;
            for (Index term = 0; term < terms; ++term) {
                made.of_rows.push_back(rounded(along_x(scaled(k, grid_.columns), term)));
            }
        }
        std::vector<double> at_nyquist(terms);
        for (Index term = 0; term < terms; ++term) {
            at_nyquist[term] = along_x(-std::numbers::pi * filter_.width, term);
        }
        for (Index slab = 0; slab < std::ssize(extent); ++slab) {
            made.starts.push_back(std::ssize(made.of_lanes));
            made.of_lanes.resize(made.starts.back() + extent[slab] * (terms + 1) * lanes);
            for (Index row = 0; row < std::min(extent[slab] * lanes, grid_.rows); ++row) {
                tabulate_lane(
                    slab, grid_.y.frequencies[row], at_nyquist,
                    &made.of_lanes[made.starts.back() + row / lanes * (terms + 1) * lanes + row % lanes]);
            }
        }
        return made;
    }

private:
    /// Products of smaller ones could be subnormal, which is slow.
    static Real rounded(double gain) {
        return std::abs(gain) < 1e-4 * negligible.weight ? 0 : static_cast<Real>(gain);
    }

    [[nodiscard]] double scaled(Index k, Index length) const {
        return filter_.width * angular_frequency<double>(k, length);
    }

    [[nodiscard]] double along_x(double x, Index term) const {
        return std::pow(x, filter_.degree - std::abs(filter_.m) - 2 * term) * std::exp(-x * x / 2);
    }

    void tabulate_lane(Index slab, Index k, const std::vector<double>& at_nyquist, Real* lane) const {
        const double z = scaled(slab, grid_.depth);
        const double y = scaled(k, grid_.rows);
        const bool is_second = (odd_z_ && 2 * slab == grid_.depth) != (odd_y_ && 2 * k == grid_.rows);
        double gain = filter_.azimuthal(y, z) * std::exp(-(y * y + z * z) / 2);
        double nyquist_gain = 0;
        for (std::size_t term = 0; term < terms_.size(); ++term, gain *= y * y + z * z, lane += grid_.lanes) {
            *lane = is_second == second_ ? rounded(terms_[term] * gain) : 0;
            nyquist_gain += terms_[term] * gain * at_nyquist[term];
        }
        *lane = (is_second != odd_x_) == second_ ? rounded(nyquist_gain) : 0;
    }

    const VolumeGrid& grid_;
    HarmonicFilter filter_;
    bool second_;
    std::vector<double> terms_;
    bool odd_x_;
    bool odd_y_;
    bool odd_z_;
};

}  // namespace

ModulusFilters::ModulusFilters(const VolumeGrid& grid, const HarmonicLayout& layout, Index j, Index degree) {
    const RadialGain radial(grid, layout.filter(j, degree, 0));
    extent = radial.extent(grid);
    for (Index m = -degree; m <= degree; ++m) {
        for (const bool second : {false, true}) {
            const FilterPart part(grid, layout.filter(j, degree, m), second);
            if (part.exists() && (!second || radial.reaches_nyquist())) {
                filters.push_back(part.tabulated(extent));
            }
        }
    }
}

double ModulusFilters::estimated_bytes(const VolumeSizes& sizes, const HarmonicLayout& layout, Index j,
                                       Index degree) {
    const RadialGain radial(sizes, layout.filter(j, degree, 0));
    const StripExtent strips = radial.extent(sizes);
    const Index each =
        std::reduce(strips.begin(), strips.end()) * sizes.lanes + sizes.columns + 4 * sizes.slabs;
    const Index mean_terms = degree / 4 + 3;
    return static_cast<double>((radial.reaches_nyquist() ? 2 : 1) * (2 * degree + 1) * mean_terms * each) *
           sizeof(Real);
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
