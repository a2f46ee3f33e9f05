#include "engine/steps/scatter/tiling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/errors.h"

namespace scatterscope {
namespace {

/// The next length whose FFT is quick on every back end.
Index smooth_length(Index least) {
    for (Index length = least;; ++length) {
        Index rest = length;
        for (const Index prime : {2, 3, 5}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return length;
        }
    }
}

/// Larger tiles spend less on their margins, and smaller ones need less memory.
Index automatic_side(Index margin) {
    return std::max(6 * margin, std::clamp<Index>(12 * margin, 384, 1152));
}

/// The largest step in a wavelet's gain where its spectrum is cropped to a subsampled signal's.
double step_at_crop(const ScatterGeometry& geometry) {
    constexpr int samples = 16;
    const FilterBank& bank = geometry.bank();
    // Among cropped wavelets, none is wider in frequency than this one, beside its grid.
    const Index level = 1;
    const Index scale = level + 1 + bank.scales - geometry.output_level;
    const double edge = std::numbers::pi / static_cast<double>(power_of_two(level));
    double largest = 0;
    for (Index l = 0; geometry.paths.order > 1 && scale < bank.scales && l < bank.orientations; ++l) {
        const Gabor gabor = bank.gabor(scale, l);
        for (int at = -samples; at <= samples; ++at) {
            const double along = edge * at / samples;
            largest = std::max({largest, std::abs(gabor.response(edge, along) - gabor.response(-edge, along)),
                                std::abs(gabor.response(along, edge) - gabor.response(along, -edge))});
        }
    }
    return largest;
}

/// The pixels around a tile that keep a photograph's maps within 5e-4 of the whole image's.
Index tile_margin(const ScatterGeometry& geometry) {
    const FilterBank& bank = geometry.bank();
    double variance = std::pow(bank.low_pass().sigma, 2);
    for (Index j = std::max<Index>(bank.scales - geometry.paths.order, 0); j < bank.scales; ++j) {
        variance += std::pow(bank.gabor(j, 0).reach() / gaussian_reach, 2);
    }
    // Four deviations of the widest path, and a cell for the fade. The tails of cropped spectra need a number
    // of cells however narrow the filters are, which was found by measurement.
    const Index cell = power_of_two(bank.scales);
    const bool reshaped = bank != FilterBank{bank.scales, bank.orientations};
    const Index tails = (reshaped ? 12 : 6) + (geometry.paths.order > 2 ? 2 : 0);
    return std::max(static_cast<Index>(std::ceil(4 * std::sqrt(variance))) + cell, tails * cell);
}

}  // namespace

TileAxis::TileAxis(const ScatterGeometry& geometry, const ScatterAxis& axis, Index side, Index margin)
    : axis_(axis),
      global_(geometry.average != Average::Local),
      cell_(power_of_two(geometry.bank().scales)),
      samples_per_cell_(cell_ / geometry.output_stride(0)),
      kept_{axis.border == Border::Periodic ? 0 : 1,
            axis.padded / cell_ - (axis.border == Border::Periodic ? 0 : 2)},
      sources_{{0, axis.inputs}} {
    const Index margins = 2 * ceil_div(margin, cell_);
    const auto evened = [&](Index core) { return ceil_div(kept_.count, ceil_div(kept_.count, core)); };
    // Of the quick lengths near the wanted one, that which covers the axis with least waste.
    const auto covered = [&](Index length) { return ceil_div(kept_.count, length - margins) * length; };
    const Index wanted = ceil_div(side, cell_);
    Index best = smooth_length(evened(wanted) + margins);
    for (Index length = best; length <= wanted + wanted / 4 + margins; length = smooth_length(length + 1)) {
        best = covered(length) < covered(best) ? length : best;
    }
    length_ = std::min(best, axis.padded / cell_);
    core_ = length() == axis.padded ? kept_.count : evened(length_ - margins);
    tiles_ = {0, ceil_div(kept_.count, core_)};
}

TileAxis TileAxis::part(Index first, Index count) const {
    TileAxis part = *this;
    part.tiles_ = {tiles_.first + first, std::min(count, tiles_.count - first)};
    // Near an edge, tiles also take pixels from the opposite one.
    std::vector<bool> needed(axis_.inputs);
    const Index end = start_of(part.tiles_.end() - 1) + length() + fade();
    for (Index position = start_of(part.tiles_.first); position < end; ++position) {
        if (const Index pixel = axis_.source(wrap(position, axis_.padded)); pixel >= 0) {
            needed[pixel] = true;
        }
    }
    part.sources_.clear();
    for (auto from = std::find(needed.begin(), needed.end(), true); from != needed.end();) {
        const auto to = std::find(from, needed.end(), false);
        part.sources_.push_back({from - needed.begin(), to - from});
        from = std::find(to, needed.end(), true);
    }
    return part;
}

Index TileAxis::inputs() const {
    return in_input(sources_.back().end() - 1) + 1;
}

Interval TileAxis::outputs() const {
    const Index first = tiles_.first * core_;
    const Index cells = std::min(tiles_.count * core_, kept_.count - first);
    return global_ ? Interval{0, 1} : Interval{first * samples_per_cell_, cells * samples_per_cell_};
}

TileSpan TileAxis::span(Index number) const {
    const Index tile = tiles_.first + number;
    const Index start = start_of(tile);
    const Interval core{kept_.first + tile * core_, std::min(core_, kept_.count - tile * core_)};
    // An image may reach a little beyond what its maps cover.
    const Index first = tile == 0 ? axis_.first_inside(0) : core.first * cell_;
    const Index end = core.end() == kept_.end() ? axis_.end_inside(0) : core.end() * cell_;
    TileSpan span{.outputs = {number * core_ * samples_per_cell_, core.count * samples_per_cell_},
                  .skipped = (core.first - start / cell_) * samples_per_cell_,
                  .averaged = {first - start, end - first}};
    Index last_position = -1;
    for (Index position = 0; position < length() + fade(); ++position) {
        const Index pixel = axis_.source(wrap(start + position, axis_.padded));
        if (pixel < 0) {
            continue;
        }
        const Index source = in_input(pixel);
        const Index place = position % length();
        if (std::exchange(last_position, position) + 1 == position && place > 0) {
            TileSpan::Run& run = span.runs.back();
            run.direction = run.positions.count == 1 && source < run.source ? -1 : run.direction;
            if (source == run.source + run.direction * run.positions.count) {
                ++run.positions.count;
                continue;
            }
        }
        const double slope = fade() > 0 ? 1 / static_cast<double>(fade()) : 0;
        const double risen = place < fade() ? slope * (static_cast<double>(place) + 0.5) : 1;
        span.runs.push_back(position < length()
                                ? TileSpan::Run{{place, 1}, source, 1, risen, risen < 1 ? slope : 0}
                                : TileSpan::Run{{place, 1}, source, 1, 1 - risen, -slope});
    }
    return span;
}

Index TileAxis::start_of(Index tile) const {
    return (kept_.first + tile * core_ - (length_ - core_) / 2) * cell_ - fade() / 2;
}

Index TileAxis::in_input(Index pixel) const {
    Index before = 0;
    for (const Interval& source : sources_) {
        before += std::clamp<Index>(pixel - source.first, 0, source.count);
    }
    return before;
}

Tiling Tiling::of(const Step& scatter, const Shape& input) {
    const ScatterGeometry geometry = scatter_geometry(scatter.settings, input);
    const Index margin = tile_margin(geometry);
    const auto* const given = std::get_if<Index>(&scatter.settings.value("tile"));
    const Index side = given != nullptr ? *given : automatic_side(margin);
    Step step = scatter.with("border", "periodic").with("pre_pad", false).with("tile", "off");
    Tiling tiling{
        std::move(step), {geometry, geometry.rows, side, margin}, {geometry, geometry.columns, side, margin}};
    // A step has tails that no margin outlasts. Kymatio's wavelets have one of 0.007.
    if (tiling.count() > 1 && step_at_crop(geometry) > 0.02) {
        throw Refusal(
            "with wavelets of this shape, tiles would change the maps too much; raise sigma or "
            "oversampling, lower xi or slant, or leave tile off",
            "tile");
    }
    return tiling;
}

std::vector<Signature> Tiling::signatures(const Step& scatter, Signature input) const {
    input.axes[2].length = rows.whole().inputs;
    input.axes[3].length = columns.whole().inputs;
    Signature output = scatter.definition->output(scatter.settings, input);
    if (is_global()) {
        output.warn_of_means();
    }
    for (Index back = -2; const TileAxis* const tiles : {&rows, &columns}) {
        input.axes.end()[back].length = tiles->inputs();
        Axis& kept = output.axes.end()[back++];
        kept = kept.resampled(tiles->outputs().count, {static_cast<double>(tiles->outputs().first)});
    }
    return {std::move(input), std::move(output)};
}

Tensor Tiling::input(const Interval& pages, const std::function<Tensor(const Region&)>& read) const {
    Tensor joined;
    Index top = 0;
    for (const Interval& down : rows.sources()) {
        Index left = 0;
        for (const Interval& across : columns.sources()) {
            Tensor piece = read({pages, down, across});
            if (down.count == rows.inputs() && across.count == columns.inputs()) {
                return piece;
            }
            if (top + left == 0) {
                joined =
                    Tensor({pages.count, piece.shape()[1], rows.inputs(), columns.inputs()}, piece.dtype());
            }
            const Index bytes = dtype_bytes(piece.dtype());
            for (Index line = 0; line < piece.plane_count() * down.count; ++line) {
                const Index row = line / down.count * joined.rows() + top + line % down.count;
                std::copy_n(&piece.bytes()[line * across.count * bytes], across.count * bytes,
                            &joined.bytes()[(row * joined.columns() + left) * bytes]);
            }
            left += across.count;
        }
        top += down.count;
    }
    return joined;
}

}  // namespace scatterscope
