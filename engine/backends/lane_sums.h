#pragma once

// Long sums as item kernels. A kind of sum says what its terms are, and where a total goes. Lanes add up
// their shares first, and then one item adds up the lanes, so a sum has the same bits on every run.

#include "engine/backends/item_kernel.h"
#include "engine/core/complex_pair.h"

// A GPU's thread then waits for several loads at once.
#ifdef __CUDA_ARCH__
#define SCATTERSCOPE_UNROLL_LOADS _Pragma("unroll 4")
#else
#define SCATTERSCOPE_UNROLL_LOADS
#endif

namespace scatterscope {

/// Its items are the sums, the images and the lanes.
template <class Sums>
struct AddUpLanes {
    Sums sums;
    ComplexPair<double>* shares;  ///< [lane][image][sum]
    Index images;
    Index count;  ///< Of the sums of one image.
    Index lanes;
    Index interleaved;  ///< Whether the lanes take terms in turn, and not a stretch each.

    SCATTERSCOPE_ANYWHERE void operator()(Index number, Index image, Index lane) const {
        ComplexPair<double> share{};
        sums.with_terms(static_cast<int>(number), image, [&](Index terms, const auto& term) {
            // Most cards add floats many times faster. A few at a time lose nothing that matters.
            constexpr int run = 32;
            // Offsets of 32 bits save a GPU's registers. No image that fits in memory has 2³¹ points.
            const int each = static_cast<int>((terms + lanes - 1) / lanes);
            const int step = interleaved != 0 ? static_cast<int>(lanes) : 1;
            int at = static_cast<int>(lane) * (interleaved != 0 ? 1 : each);
            const int rest = at < terms ? (static_cast<int>(terms) - at + step - 1) / step : 0;
            for (int left = rest < each ? rest : each; left > 0; left -= run) {
                decltype(term(0)) sum{};
                SCATTERSCOPE_UNROLL_LOADS
                for (int more = left < run ? left : run; more > 0; --more, at += step) {
                    sum += term(at);
                }
                share += sum.template as<double>();
            }
        });
        shares[(lane * images + image) * count + number] = share;
    }
};

/// Its items are the images and the sums.
template <class Sums>
struct StoreTotals : AddUpLanes<Sums> {
    SCATTERSCOPE_ANYWHERE void operator()(Index /*plane*/, Index image, Index number) const {
        ComplexPair<double> total{};
        SCATTERSCOPE_UNROLL_LOADS
        for (Index lane = 0; lane < this->lanes; ++lane) {
            total += this->shares[(lane * this->images + image) * this->count + number];
        }
        this->sums.store(static_cast<int>(number), image, total);
    }
};

}  // namespace scatterscope
