#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/steps/scatter/background.h"
#include "engine/steps/scatter/filters.h"
#include "engine/steps/scatter/mask_flags.h"
#include "engine/steps/scatter/paths.h"

namespace scatterscope {

enum class Border : std::uint8_t { Reflect, Zero, Periodic };

/// `Masked` is global, over the samples that the plan's mask allows. See `usable_for`.
enum class Average : std::uint8_t { Local, Global, Masked };

/// The samples at `level` that lie on these positions.
inline Interval subsampled(const Interval& positions, Index level) {
    const Index first = ceil_div(positions.first, power_of_two(level));
    return {first, ceil_div(positions.end(), power_of_two(level)) - first};
}

/// One axis of the transform, from the input through the padded grid to the kept outputs.
struct ScatterAxis {
    Index inputs = 0;
    Index padded = 0;
    Index cut = 0;  ///< Output samples dropped at each end.
    Index outputs = 0;
    Border border = Border::Reflect;
    Index given_padding = 0;  ///< Of an input that is already padded, at each end.

    /// The samples at `level` that lie inside the image are those from this one up to `end_inside`.
    [[nodiscard]] Index first_inside(Index level) const {
        return ceil_div(padding_before() + given_padding, power_of_two(level));
    }
    [[nodiscard]] Index end_inside(Index level) const {
        return ceil_div(padding_before() + inputs - given_padding, power_of_two(level));
    }

    [[nodiscard]] Index padding_before() const { return (padded - inputs) / 2; }

    /// The input sample at a position of the padded grid, or −1 where the padding is zero.
    [[nodiscard]] Index source(Index position) const;

    /// The same for every position.
    [[nodiscard]] std::vector<Index> sources() const;

    /// The padded length after subsampling by 2^level.
    [[nodiscard]] Index length(Index level) const { return padded / power_of_two(level); }

    bool operator==(const ScatterAxis&) const = default;
};

/// Everything about the transform of one plane that does not depend on the back end. A signal at level r has
/// been subsampled by 2^r.
struct ScatterGeometry {
    PathOrder paths;
    Cascade cascade;
    Index output_level = 0;
    ScatterAxis rows;
    ScatterAxis columns;
    Average average = Average::Local;

    [[nodiscard]] const FilterBank& bank() const { return paths.bank; }
    [[nodiscard]] Index points(Index level) const { return rows.length(level) * columns.length(level); }

    /// The low-pass keeps samples this far apart of a signal at `level`.
    [[nodiscard]] Index output_stride(Index level) const { return power_of_two(output_level - level); }

    /// Signals lie at the levels below this.
    [[nodiscard]] Index level_count() const;

    /// Where an input plane holds a point of the padded grid, or −1 where the padding is zero.
    [[nodiscard]] Index source(Index y, Index x) const;

    [[nodiscard]] Index input_size() const { return rows.inputs * columns.inputs; }
    [[nodiscard]] Index map_size() const { return rows.outputs * columns.outputs; }
    [[nodiscard]] Index output_size() const { return paths.count() * map_size(); }

    /// Padding with zeros would make an edge of a background, so there a plane keeps it.
    [[nodiscard]] bool removes_background() const { return source(0, 0) >= 0; }

    template <class T>
    [[nodiscard]] T background(const T* plane) const {
        return removes_background() ? background_of(plane, input_size()) : 0;
    }

    /// Order 0 of a plane of ones.
    [[nodiscard]] double background_gain() const;

    /// Visits the row and column of each sample of a layer's signals that a global average takes. `flags` are
    /// the plane's mask, if it is masked.
    template <class T, class Visit>
    void for_each_averaged(const Layer& layer, const T* flags, const Visit& visit) const {
        const Index step = power_of_two(layer.level);
        const Index first_column = columns.first_inside(layer.level);
        const Index end_column = columns.end_inside(layer.level);
        for (Index y = rows.first_inside(layer.level); y < rows.end_inside(layer.level); ++y) {
            const Index row = rows.source(y * step) * columns.inputs - columns.padding_before();
            for (Index x = first_column; x < end_column; ++x) {
                if (average != Average::Masked || usable_for(flags[row + x * step], layer.scale)) {
                    visit(y, x);
                }
            }
        }
    }
};

/// The wavelets of one scale, cropped for signals at one level. Several layers may be made by the same.
struct Filtering {
    Index scale;
    Index from_level;
    Index to_level;

    /// It keeps samples this far apart.
    [[nodiscard]] Index stride() const { return power_of_two(to_level - from_level); }

    bool operator==(const Filtering&) const = default;
};

/// The distinct filterings of a cascade, for a back end to make its tables from.
struct Filterings {
    explicit Filterings(const Cascade& cascade);

    /// Is given a wavelet's spectrum on the padded grid, the number of a filtering that uses it, and its
    /// orientation. Several threads call it at once.
    using Visit = std::function<void(const SpectrumGrid& spectrum, Index filtering, Index l)>;

    /// Gaussians are followed out to `reach` standard deviations. Each thread holds one whole spectrum.
    void for_each_wavelet(const ScatterGeometry& geometry, double reach, int threads, const Job& job,
                          const Visit& visit) const;

    /// The memory that `for_each_wavelet` takes while it runs.
    [[nodiscard]] double building_bytes(const ScatterGeometry& geometry, int threads) const;

    std::vector<Filtering> all;
    std::vector<Index> of_layer;  ///< The root's is unused.
};

/// φ along one axis, for a signal at one level. For a global average, it is a box over the image.
struct LowPassKernel {
    LowPassKernel(const ScatterGeometry& geometry, const ScatterAxis& axis, Index level,
                  const Negligible& negligible = negligible_in<float>);

    std::vector<double> gains;  ///< φ's cropped spectrum, with the inverse transform's normalisation.
    std::vector<double> taps;   ///< The same in space, wrapped around.
    Index reach = 0;            ///< Taps farther than this from the centre are negligible.
};

}  // namespace scatterscope
