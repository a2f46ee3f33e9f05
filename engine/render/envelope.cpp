#include "engine/render/envelope.h"

#include <cmath>
#include <limits>

namespace scatterscope {
namespace {

constexpr Index envelope_block = 64;

struct Extremes {
    void include(std::span<const float> values) {
        for (const float value : values) {
            if (std::isfinite(value)) {
                low = std::min(low, value);
                high = std::max(high, value);
            }
        }
    }

    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();
};

}  // namespace

Envelope::Envelope(std::span<const float> values)
    : values_(values), lows_(values.size() / envelope_block), highs_(lows_.size()) {
    for (std::size_t block = 0; block < lows_.size(); ++block) {
        Extremes found;
        found.include(values.subspan(block * envelope_block, envelope_block));
        lows_[block] = found.low;
        highs_[block] = found.high;
    }
}

std::optional<ValueRange> Envelope::range(const Interval& stretch) const {
    const Index first = std::min(round_up(stretch.first, envelope_block), stretch.end());
    const Index end = std::max(stretch.end() / envelope_block * envelope_block, first);
    Extremes found;
    found.include(values_.subspan(stretch.first, first - stretch.first));
    for (Index block = first / envelope_block; block < end / envelope_block; ++block) {
        found = {std::min(found.low, lows_[block]), std::max(found.high, highs_[block])};
    }
    found.include(values_.subspan(end, stretch.end() - end));
    return found.low <= found.high ? std::optional(ValueRange{found.low, found.high}) : std::nullopt;
}

Picture waveform_picture(const Tensor& batch, Index page, Index side) {
    const Index length = batch.shape().back();
    const Envelope envelope(batch.values<float>().subspan(page * batch.strides()[0], length));
    const ValueRange whole = envelope.range({0, length}).value_or(ValueRange{});
    const auto row_of = [&](double value) {
        const double share = whole.high > whole.low ? whole.fraction(value) : 0.5;
        return std::lround((0.92 - 0.84 * share) * static_cast<double>(side));
    };
    const Index thickness = side / 80;  // So that a slow signal still shows in a thumbnail.
    Picture picture(side, side, {24, 34, 52});
    for (Index column = 0; column < side; ++column) {
        const Index first = column * length / side;
        const Index end = std::min((column + 1) * length / side + 1, length);
        if (const std::optional<ValueRange> own = envelope.range({first, end - first})) {
            for (Index row = row_of(own->high) - thickness; row <= row_of(own->low) + thickness; ++row) {
                picture.at(row, column) = {125, 200, 245};
            }
        }
    }
    return picture;
}

}  // namespace scatterscope
