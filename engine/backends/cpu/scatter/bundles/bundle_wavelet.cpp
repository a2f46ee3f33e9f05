#include "engine/backends/cpu/scatter/bundles/bundle_wavelet.h"

#include <algorithm>
#include <cmath>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

using Terms = std::vector<BundleWavelet::Term>;

Terms aliases_of(const SpectrumGrid& spectrum, const BundleGrid& input, const BundleGrid& output,
                 Index first_y, Index first_x, bool with_mirror) {
    // The gains carry the inverse FFT's normalisation, and undo the doubling of a real pair.
    const double scale = 0.5 / static_cast<double>(input.lines * input.columns);
    const auto gain_at = [&](Index y, Index x) {
        const double gain =
            spectrum.values[uncropped_index(y, input.lines, spectrum.rows) * spectrum.columns +
                            uncropped_index(x, input.columns, spectrum.columns)];
        return static_cast<Real>(std::abs(gain) > negligible.gain ? gain * scale : 0);
    };
    Terms terms;
    for (Index y = first_y; y < input.lines; y += output.lines) {
        const Index mirror_y = wrap(-y, input.lines);
        for (Index x = first_x; x < input.columns; x += output.columns) {
            const Index mirror_x = x > 0 ? input.columns - x : 0;
            const bool kept = x < input.half_columns();
            const Index row =
                kept ? y * input.half_columns() + x : mirror_y * input.half_columns() + mirror_x;
            const BundleWavelet::Term term{row_offset(row, input.lanes), gain_at(y, x),
                                           with_mirror ? gain_at(mirror_y, mirror_x) : 0,
                                           kept ? -0.0F : 0.0F};
            if (term.gain != 0 || term.mirror_gain != 0) {
                terms.push_back(term);
            }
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
            const std::array rows{output.row(y, x),
                                  output.row(wrap(-y, output.lines), wrap(-x, output.columns))};
            if (rows[1] < rows[0]) {
                continue;
            }
            const Terms sum = aliases_of(spectrum, input, output, y, x, rows[0] != rows[1]);
            if (sum.size() >= terms_by_count.size()) {
                terms_by_count.resize(sum.size() + 1);
                points_by_count.resize(sum.size() + 1);
            }
            points_by_count[sum.size()].push_back(rows);
            std::ranges::copy(sum, std::back_inserter(terms_by_count[sum.size()]));
        }
    }
    for (const Terms& group : terms_by_count) {
        std::ranges::copy(group, std::back_inserter(terms));
    }
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
