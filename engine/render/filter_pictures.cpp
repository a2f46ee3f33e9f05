#include "engine/render/filter_pictures.h"

#include <algorithm>

#include "engine/render/colour_map.h"

namespace scatterscope {
namespace {

constexpr Index most_samples_each_side = 32;
constexpr Index shared_frame_octaves = 2;

}  // namespace

FilterPortrait::FilterPortrait(const Gabor& gabor, double beta, Index j, const FilterBank& bank)
    : gabor_(gabor),
      beta_(beta),
      space_zoom_(power_of_two(std::max<Index>(bank.scales - 1 - j - shared_frame_octaves, 0))),
      radius_(std::lround(5 * std::max(bank.sigma, FilterBank().sigma)) * power_of_two(bank.scales - 1) /
              space_zoom_),
      frequency_zoom_(power_of_two(std::max<Index>(j - shared_frame_octaves, 0))) {}

FilterPortrait FilterPortrait::of_wavelet(const FilterBank& bank, Index j, Index l) {
    const Gabor gabor = bank.gabor(j, l);
    return {gabor, gabor.beta(), j, bank};
}

FilterPortrait FilterPortrait::of_low_pass(const FilterBank& bank) {
    return {bank.low_pass(), 0, bank.scales - 1, bank};
}

Picture FilterPortrait::in_space() const {
    const Index reach = std::min(radius_, most_samples_each_side);
    const double spacing = static_cast<double>(radius_) / static_cast<double>(reach);
    std::vector<std::complex<double>> values;
    double peak = 0;
    for (Index row = -reach; row <= reach; ++row) {
        for (Index column = -reach; column <= reach; ++column) {
            const double u = static_cast<double>(row) * spacing;
            const double v = static_cast<double>(column) * spacing;
            values.push_back(gabor_.at(u, v) - beta_ * gabor_.envelope().at(u, v));
            peak = std::max(peak, std::abs(values.back()));
        }
    }
    Picture picture(2 * reach + 1, 2 * reach + 1);
    std::ranges::transform(values, picture.pixels.begin(),
                           [&](auto value) { return complex_colour(peak > 0 ? value / peak : 0); });
    return picture;
}

Picture FilterPortrait::in_frequency() const {
    constexpr Index reach = most_samples_each_side;
    const double spacing = std::numbers::pi / static_cast<double>(reach * frequency_zoom_);
    Picture picture(2 * reach + 1, 2 * reach + 1);
    for (Index row = -reach; row <= reach; ++row) {
        for (Index column = -reach; column <= reach; ++column) {
            const double u = static_cast<double>(row) * spacing;
            const double v = static_cast<double>(column) * spacing;
            const double gain = gabor_.response(u, v) - beta_ * gabor_.envelope().response(u, v);
            picture.at(row + reach, column + reach) = colour_at(ColourMap::Viridis, std::abs(gain));
        }
    }
    return picture;
}

}  // namespace scatterscope
