#include "engine/analysis/signal_summary.h"

#include <map>

namespace scatterscope {

SignalSummary::SignalSummary(std::span<const double> means, const std::vector<Path>& paths) {
    struct Sums {
        double first = 0;
        double second = 0;
    };
    std::map<double, Sums, std::greater<>> by_modulation;
    for (std::size_t number = 0; number < paths.size(); ++number) {
        const std::vector<Wavelet>& wavelets = paths[number].wavelets;
        if (wavelets.size() == 1) {
            bands.push_back(wavelets[0].frequency);
            s1.push_back(means[number]);
        } else if (wavelets.size() == 2) {
            Sums& sums = by_modulation[wavelets[1].frequency];
            sums = {sums.first + s1[wavelets[0].n], sums.second + means[number]};
        }
    }
    for (const auto& [frequency, sums] : by_modulation) {
        modulations.push_back(frequency);
        s21.push_back(sums.second / sums.first);
    }
}

}  // namespace scatterscope
