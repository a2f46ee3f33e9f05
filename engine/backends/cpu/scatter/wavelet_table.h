#pragma once

#include <vector>

#include "engine/core/buffer.h"
#include "engine/core/parallel.h"
#include "engine/steps/scatter/filters.h"
#include "engine/steps/scatter/geometry.h"

namespace scatterscope::cpu {

/// By scale, then by the level of the signal, then by orientation.
template <class Entry>
using WaveletTable = std::vector<std::vector<std::vector<Entry>>>;

/// `make(spectrum, j, level)` makes one entry. A thread holds only one whole spectrum at a time.
template <class Entry, class Make>
WaveletTable<Entry> wavelet_table(const ScatterGeometry& geometry, int threads, const Job& job,
                                  const Make& make) {
    const Index orientations = geometry.paths.orientations;
    WaveletTable<Entry> wavelets(geometry.wavelet_scales());
    for (Index j = 0; j < std::ssize(wavelets); ++j) {
        for (Index level = 0; level <= geometry.deepest_input_level(j); ++level) {
            wavelets[j].emplace_back(orientations);
        }
    }
    std::vector<Buffer<double>> scratch(threads);
    parallel_for(geometry.paths.first_order_count(), threads, job, [&](Index index, int worker) {
        if (scratch[worker].size() == 0) {
            scratch[worker] = Buffer<double>(geometry.points(0));
        }
        const Index j = index / orientations;
        const Index l = index % orientations;
        const SpectrumGrid spectrum{geometry.rows.padded, geometry.columns.padded, scratch[worker].span()};
        wavelet_spectrum(Gabor::of_wavelet(j, l, orientations), spectrum, job);
        for (Index level = 0; level < std::ssize(wavelets[j]); ++level) {
            job.check();
            wavelets[j][level][l] = make(spectrum, j, level);
        }
    });
    return wavelets;
}

}  // namespace scatterscope::cpu
