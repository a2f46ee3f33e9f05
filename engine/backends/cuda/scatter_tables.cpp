#include "engine/backends/cuda/scatter_tables.h"

#include <cmath>

#include "engine/backends/cuda/device_step.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/filters.h"
#include "engine/steps/scatter/low_pass_kernel.h"

namespace scatterscope::cuda {
namespace {

ScatterTables::LowPass store_low_pass(Session& session, const ScatterGeometry& geometry,
                                      const ScatterAxis& axis, Index level) {
    const LowPassKernel low_pass(geometry, axis, level);
    std::vector<float> taps(low_pass.taps.size());
    for (Index offset = -low_pass.reach; offset <= low_pass.reach; ++offset) {
        const Index at = wrap(offset, std::ssize(taps));
        taps[at] = static_cast<float>(low_pass.taps[at]);
    }
    return {store(session, taps), low_pass.reach};
}

void crop(const SpectrumGrid& spectrum, Index rows, Index columns, float* gains) {
    for (Index y = 0; y < rows; ++y) {
        const double* const line =
            &spectrum.values[uncropped_index(y, rows, spectrum.rows) * spectrum.columns];
        for (Index x = 0; x < columns; ++x) {
            const double gain = line[uncropped_index(x, columns, spectrum.columns)];
            *gains++ = std::abs(gain) > negligible_gain
                           ? static_cast<float>(gain / static_cast<double>(rows * columns))
                           : 0;
        }
    }
}

std::vector<ScatterTables::Bank> store_scale(Session& session, const ScatterGeometry& geometry, Index j,
                                             int threads, const Job& job) {
    const Index orientations = geometry.paths.orientations;
    std::vector<std::vector<float>> gains;
    for (Index level = 0; level <= geometry.deepest_input_level(j); ++level) {
        gains.emplace_back(orientations * geometry.points(level));
    }
    parallel_for(orientations, threads, job, [&](Index l, int /*worker*/) {
        Buffer<double> values(geometry.points(0));
        const SpectrumGrid spectrum{geometry.rows.padded, geometry.columns.padded, values.span()};
        wavelet_spectrum(Gabor::of_wavelet(j, l, orientations), spectrum, job);
        for (Index level = 0; level < std::ssize(gains); ++level) {
            crop(spectrum, geometry.rows.length(level), geometry.columns.length(level),
                 &gains[level][l * geometry.points(level)]);
        }
    });
    std::vector<ScatterTables::Bank> banks;
    for (const std::vector<float>& bank : gains) {
        std::vector<std::uint8_t> needed(bank.size() / orientations);
        for (auto gain = bank.begin(); gain != bank.end();) {
            for (std::uint8_t& flag : needed) {
                flag |= *gain++ != 0 ? 1 : 0;
            }
        }
        banks.push_back({store(session, bank), store(session, needed)});
    }
    return banks;
}

}  // namespace

ScatterTables::ScatterTables(Session& session, const ScatterGeometry& geometry, int threads, const Job& job)
    : source_rows(store(session, geometry.rows.sources())),
      source_columns(store(session, geometry.columns.sources())) {
    for (Index level = 0; level <= geometry.deepest_level(); ++level) {
        vertical.push_back(store_low_pass(session, geometry, geometry.rows, level));
        horizontal.push_back(store_low_pass(session, geometry, geometry.columns, level));
    }
    for (Index j = 0; j < geometry.wavelet_scales(); ++j) {
        banks.push_back(store_scale(session, geometry, j, threads, job));
    }
}

}  // namespace scatterscope::cuda
