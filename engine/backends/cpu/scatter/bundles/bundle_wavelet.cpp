#include "engine/backends/cpu/scatter/bundles/bundle_wavelet.h"

#include <algorithm>
#include <cmath>

namespace scatterscope::cpu::PRECISION {
namespace {

using Terms = std::vector<BundleWavelet::Term>;

Terms aliases_of(const SpectrumGrid& spectrum, const BundleGrid& input, const BundleGrid& output,
                 Index first_y, Index first_x) {
    // The gains carry the inverse FFT's normalisation, and the half that separating a real pair leaves out.
    const double scale = 0.5 / static_cast<double>(input.lines * input.columns);
    Terms terms;
    for (Index y = first_y; y < input.lines; y += output.lines) {
        for (Index x = first_x; x < input.columns; x += output.columns) {
            const double gain =
                spectrum.values[uncropped_index(y, input.lines, spectrum.rows) * spectrum.columns +
                                uncropped_index(x, input.columns, spectrum.columns)];
            if (std::abs(gain) <= negligible.gain) {
                continue;
            }
            const auto scaled = static_cast<Real>(gain * scale);
            const bool mirrored = x >= input.half_columns();
            const Index kept = mirrored ? wrap(-y, input.lines) * input.half_columns() + input.columns - x
                                        : y * input.half_columns() + x;
            terms.push_back({row_offset(kept, input.lanes), scaled, mirrored ? scaled : -scaled});
        }
    }
    return terms;
}

}  // namespace

BundleWavelet::BundleWavelet(const SpectrumGrid& spectrum, const BundleGrid& input,
                             const BundleGrid& output) {
    std::vector<Terms> terms_by_count;
    for (Index y = 0; y < output.lines; ++y) {
        for (Index x = 0; x < output.columns; ++x) {
            const Terms sum = aliases_of(spectrum, input, output, y, x);
            if (sum.size() >= terms_by_count.size()) {
                terms_by_count.resize(sum.size() + 1);
                points_by_count.resize(sum.size() + 1);
            }
            points_by_count[sum.size()].push_back(output.row(y, x));
            std::ranges::copy(sum, std::back_inserter(terms_by_count[sum.size()]));
        }
    }
    for (const Terms& group : terms_by_count) {
        std::ranges::copy(group, std::back_inserter(terms));
    }
}

}  // namespace scatterscope::cpu::PRECISION
