#include "engine/features/reduction.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "engine/analysis/summaries.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

using Named = std::vector<std::pair<std::string, double>>;

Named isotropic_features(std::span<const double> means, const PathOrder& paths,
                         DType dtype = DType::Float32) {
    const IsotropicSummary summary(means, paths, dtype);
    Named features{{"_S0", means[0]}};
    for (std::size_t j = 0; j < summary.s1.size(); ++j) {
        features.emplace_back(fmt::format("_s1_j{}", j), summary.s1[j]);
    }
    for (const auto& pair : summary.pairs) {
        features.emplace_back(fmt::format("_s21_j{}_j{}", pair.j1, pair.j2), pair.s21);
    }
    if (paths.bank.orientations % 2 == 0) {
        for (const auto& pair : summary.pairs) {
            features.emplace_back(fmt::format("_s22_j{}_j{}", pair.j1, pair.j2), pair.s22);
        }
    }
    return features;
}

/// Of all but the input's own mean, which may be negative.
void take_logarithms(std::span<double> means, const std::vector<Path>& paths, double log_floor) {
    // A billionth of the largest mean is still far under its rounding. A volume's powers each have their own.
    std::map<double, double> faint;
    for (std::size_t at = 0; at < means.size(); ++at) {
        const double power = paths[at].power;
        faint[power] = std::max(faint[power], std::pow(1e-9, power > 0 ? power : 1) * std::abs(means[at]));
    }
    for (std::size_t at = paths.front().power > 0 ? 0 : 1; at < means.size(); ++at) {
        const double own = faint[paths[at].power];
        const double floor = log_floor == default_log_floor && own > 0 ? std::min(log_floor, own) : log_floor;
        means[at] = std::log(std::max(means[at], floor));
    }
}

/// The powers of a volume can leave the range of float32, where small ones would pass for zeros.
void require_powers_in_range(std::span<const double> means, const std::vector<Path>& paths) {
    double size = 0;
    for (std::size_t at = 0; at < paths.size() && paths[at].power > 0 && paths[at].order() == 0; ++at) {
        size = std::max(size, std::pow(means[at], 1 / paths[at].power));
    }
    for (std::size_t at = 0; at < paths.size() && paths[at].power > 0; ++at) {
        const bool too_small =
            size > 0 && std::pow(1e-3 * size, paths[at].power) < std::numeric_limits<float>::min();
        if (too_small || std::isinf(means[at])) {
            throw Refusal(fmt::format("its values to the power {} are too {} for float32", paths[at].power,
                                      too_small ? "small" : "large"),
                          Remedy{"dtype", {"float64"}});
        }
    }
}

/// What follows the channel in each name.
std::vector<std::string> map_names(const std::vector<Step>& steps, Reduction reduction, Index count) {
    const PathOrder paths = transform_of(steps).cascade;
    std::vector<std::string> names;
    if (reduction == Reduction::Isotropic) {
        std::ranges::transform(isotropic_features(std::vector<double>(paths.count()), paths),
                               std::back_inserter(names), &Named::value_type::first);
    } else if (const Index position = position_of(StepRole::Transform, steps); position < std::ssize(steps)) {
        std::ranges::transform(steps[position].definition->paths(steps[position].settings, count),
                               std::back_inserter(names),
                               [](const Path& path) { return fmt::format("_{}", path.name()); });
    }
    while (std::ssize(names) < count) {
        names.push_back(count > 1 ? fmt::format("_d{}", names.size()) : "");
    }
    return names;
}

}  // namespace

void require_reducible(const std::vector<Step>& steps, Reduction reduction, double log_floor) {
    require_maps(steps);
    if (!std::isfinite(log_floor) || log_floor <= 0) {
        throw Refusal(
            fmt::format("{} must be above 0, as in 1e-30, not {}", wording.option("log_floor"), log_floor));
    }
    const StepTraits transform = transform_of(steps);
    if (reduction == Reduction::Isotropic && (transform.scatters_signals || transform.scatters_volumes)) {
        throw Refusal(
            fmt::format("{} isotropic averages over angles, which {}", wording.option("reduce"),
                        transform.scatters_signals ? "signals do not have" : "scatter3d does already"),
            Remedy{"reduce", {"log", "mean", "none"}});
    }
    if ((reduction == Reduction::Log || reduction == Reduction::Isotropic) &&
        !(transform.scatters() && keeps_units(steps))) {
        throw Refusal(
            fmt::format("{} {} needs {}", wording.option("reduce"), name_of(reduction, reduction_names),
                        transform.scatters() ? "the scattering's own values, and a later step changes them"
                                             : "a scattering step, such as scatter:J=3"),
            Remedy{"reduce", {"mean", "none"}});
    }
}

Index isotropic_count(const PathOrder& paths) {
    return std::ssize(isotropic_features(std::vector<double>(paths.count()), paths));
}

RowShape row_shape(const Signature& output, const std::vector<Step>& steps, Reduction reduction) {
    const bool whole = reduction == Reduction::None;
    return {output.axes[1].length,
            reduction == Reduction::Isotropic ? isotropic_count(transform_of(steps).cascade)
                                              : output.planes_per_channel(),
            whole ? output.map_size()[0] : 1, whole ? output.map_size()[1] : 1};
}

FeatureRows reduce(const Result& result, Reduction reduction, double log_floor) {
    const Tensor& maps = result.values;
    const Index channels = maps.shape()[0] * maps.shape()[1];  // Of all the pages together.
    const Index per_channel = result.signature.planes_per_channel();
    FeatureRows rows{row_shape(result.signature, result.request.steps, reduction), maps.shape()[0]};
    if (reduction == Reduction::None) {
        with_type(maps.dtype(),
                  [&]<class T>(T) { rows.values.assign(maps.values<T>().begin(), maps.values<T>().end()); });
        return rows;
    }
    for (Index channel = 0; channel < channels; ++channel) {
        std::vector<double> means =
            spatial_means(maps, channel * per_channel, per_channel, maps.size() / channels / per_channel);
        if (maps.dtype() == DType::Float32 && keeps_units(result.request.steps)) {
            require_powers_in_range(means, result.signature.paths);
        }
        if (reduction == Reduction::Log) {
            take_logarithms(means, result.signature.paths, log_floor);
        } else if (reduction == Reduction::Isotropic) {
            const Named features =
                isotropic_features(means, transform_of(result.request.steps).cascade, maps.dtype());
            means.resize(features.size());
            std::ranges::transform(features, means.begin(), &Named::value_type::second);
        }
        rows.values.insert(rows.values.end(), means.begin(), means.end());
    }
    return rows;
}

void require_finite(const FeatureRows& rows, DType dtype, std::optional<Index> first_page) {
    const double largest =
        dtype == DType::Float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    const Index at =
        std::ranges::find_if_not(rows.values, [&](double value) { return std::abs(value) <= largest; }) -
        rows.values.begin();
    if (at < std::ssize(rows.values)) {
        throw Refusal(fmt::format(
            "{} has features that are NaN or infinite, as when it holds such values, its mask leaves no "
            "pixels at some scale, or it is constant and so has no covariance or isotropic summaries",
            first_page ? fmt::format("page {}", *first_page + at * rows.count / std::ssize(rows.values))
                       : "it"));
    }
}

void for_each_column(const std::vector<Step>& steps, Reduction reduction, const RowShape& shape,
                     const std::function<void(const std::string&)>& visit) {
    const auto [channels, maps, rows, columns] = shape;
    const std::vector<std::string> names = map_names(steps, reduction, maps);
    const bool in_time = transform_of(steps).scatters_signals;
    const bool name_channels = transform_of(steps).couples_channels;
    for (Index map = 0; map < channels * maps; ++map) {
        const std::string name =
            name_channels ? names[map % maps].substr(1) : fmt::format("c{}{}", map / maps, names[map % maps]);
        for (Index sample = 0; sample < rows * columns; ++sample) {
            const std::string place = in_time ? fmt::format("_t{}", sample)
                                              : fmt::format("_y{}_x{}", sample / columns, sample % columns);
            visit(reduction == Reduction::None ? name + place : name);
        }
    }
}

}  // namespace scatterscope
