#include "engine/steps/scatter/paths.h"

#include <fmt/format.h>

#include "engine/steps/scatter/gabor.h"

namespace scatterscope {

double Wavelet::wavelength() const {
    return 8.0 / 3 * static_cast<double>(power_of_two(j));
}

Wavelet wavelet_at(Index j, Index l, Index orientations) {
    const Index steps = wrap(angle_steps(l, orientations), orientations);
    return {j, l, 180.0 * static_cast<double>(steps) / static_cast<double>(orientations)};
}

std::string Path::name() const {
    std::string name = fmt::format("S{}", order());
    for (const Wavelet& wavelet : wavelets) {
        name += fmt::format("_j{}_l{}", wavelet.j, wavelet.l);
    }
    return name;
}

Index PathOrder::count() const {
    const Index second_order = order >= 2 ? orientations * orientations * scales * (scales - 1) / 2 : 0;
    return 1 + first_order_count() + second_order;
}

Index PathOrder::index(Index j1, Index l1, Index j2, Index l2) const {
    const Index earlier_scale_pairs = j1 * (2 * scales - j1 - 1) / 2;
    const Index earlier_rows = earlier_scale_pairs * orientations + l1 * (scales - 1 - j1) + (j2 - j1 - 1);
    return 1 + first_order_count() + earlier_rows * orientations + l2;
}

std::vector<Path> PathOrder::list() const {
    std::vector<Wavelet> bank;
    bank.reserve(first_order_count());
    for (Index wavelet = 0; wavelet < first_order_count(); ++wavelet) {
        bank.push_back(wavelet_at(wavelet / orientations, wavelet % orientations, orientations));
    }
    std::vector<Path> paths(1);
    for (const Wavelet& first : bank) {
        paths.push_back({{first}});
    }
    for (const Wavelet& first : bank) {
        for (const Wavelet& second : bank) {
            if (order >= 2 && second.j > first.j) {
                paths.push_back({{first, second}});
            }
        }
    }
    return paths;
}

}  // namespace scatterscope
