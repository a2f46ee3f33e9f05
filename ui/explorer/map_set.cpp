#include "ui/explorer/map_set.h"

#include <QPainter>

#include "engine/analysis/summaries.h"
#include "engine/render/colour_map.h"
#include "engine/render/map_export.h"
#include "engine/render/sheet.h"
#include "ui/controls/images.h"
#include "ui/document/text.h"
#include "ui/explorer/filter_exhibits.h"
#include "ui/viewer/picture_painting.h"

namespace scatterscope::ui {
namespace {

QString in_words(const FilterBank& bank, const Path& path) {
    QStringList wavelets;
    for (const Wavelet& wavelet : path.wavelets) {
        wavelets += wavelet_in_words(bank, wavelet);
    }
    return wavelets.empty() ? "The image's local average."
                            : "The strength of " + wavelets.join(", filtered again for ") + ".";
}

/// A map's picture at the width of its tile, so that the hatching is as fine as on the input.
QImage hatched(const QImage& map, int width, const QImage& missing, const Outcome& outcome) {
    QImage tile = map.scaled(
        QSize(width, width * map.height() / map.width()).boundedTo({2048, 2048}).expandedTo({1, 1}));
    const QRectF place = place_of(outcome.signatures.back());
    const QTransform onto_tile =
        QTransform::fromScale(tile.width() / place.width(), tile.height() / place.height())
            .translate(-place.x(), -place.y());
    QPainter painter(&tile);
    paint_hatching(painter, tile.rect(), missing, onto_tile.mapRect(place_of(outcome.signatures.front())));
    return tile;
}

}  // namespace

MapSet::MapSet(std::shared_ptr<const Outcome> outcome, const ViewSettings& view)
    : outcome_(std::move(outcome)), view_(view), count_(outcome_->result.signature.planes_per_channel()) {
    const std::optional<Focus>& focus = outcome_->focus;
    view_.batch_index = focus ? focus->batch_index : std::min(view.batch_index, values().shape()[0] - 1);
    view_.channel = focus ? focus->channel : std::min(view.channel, channel_count() - 1);
    const Index given = values().shape()[1];  // One, if the channels are described together.
    first_ = focus ? 0 : (view_.batch_index * given + std::min(view_.channel, given - 1)) * count_;
    for (Index map = 0; map < count_ && current_ == 0; ++map) {
        current_ = name(map) == view.map ? map : 0;
    }
    if (has_paths() && kind() != InputKind::Image) {
        current_ = is_signal() ? chosen_band() : view.harmonic.among(outcome_->result.signature.paths);
    }
}

Index MapSet::chosen_band() const {
    const auto merit = [this](Index map) {
        return view_.band > 0 ? -std::abs(std::log(path(map)->wavelets.front().frequency / view_.band))
                              : outcome_->ranges[plane(map)].high;
    };
    Index best = 0;
    // Unless one was chosen, it is one that has an order 2. The last path starts from the lowest of those.
    const Path& last = *path(count_ - 1);
    const Index end = view_.band <= 0 && last.order() == 2 ? last.wavelets.front().n + 2 : count_;
    for (Index map = 1; map < end && path(map)->order() == 1; ++map) {
        best = best == 0 || merit(map) > merit(best) ? map : best;
    }
    return best;
}

/// The bands of a signal span too wide a range for a linear scale, so they get the top 60 dB. The wavelets of
/// order 2 overlap so far that they would all look lit on that, so they get the square root.
ColourScale MapSet::scale(Distribution shown, Index order) const {
    Contrast contrast = view_.maps;
    if (is_signal() && contrast.stretch == Stretch::Auto && change_of_units().isEmpty()) {
        contrast.stretch = order < 2 ? Stretch::Log : Stretch::Linear;
        contrast.gamma *= order < 2 ? 1 : 0.5;
        shown.range.low = order < 2 ? std::max(shown.range.low, 1e-3 * shown.range.high) : 0;
    }
    return contrast.scale(shown, view_.colours, outcome_->image->is_faint);
}

std::span<const float> MapSet::channel_values() const {
    const Index size = outcome_->map_size();
    return values().values<float>().subspan(first_ * size, count_ * size);
}

const Path* MapSet::path(Index map) const {
    return has_paths() ? &outcome_->result.signature.paths[map] : nullptr;
}

std::string MapSet::name(Index map) const {
    return outcome_->result.signature.paths.empty() ? slice_caption(map, count_)
                                                    : outcome_->result.signature.paths[map].name();
}

std::vector<double> MapSet::means(const Job& job) const {
    const Request& request = outcome_->result.request;
    if (!request.masked || !has_paths()) {
        return spatial_means(values(), first_, count_, outcome_->map_size());
    }
    Request global = for_means(request.part(0, outcome_->transform_position() + 1));
    std::ranges::copy_if(std::span(request.steps).subspan(global.steps.size()),
                         std::back_inserter(global.steps),
                         [](const Step& step) { return step.role() == StepRole::Pointwise; });
    return spatial_means(compute_part(global, 0, std::ssize(global.steps),
                                      outcome_->input_channel(view_.batch_index, view_.channel), job),
                         0, count_);
}

QImage MapSet::missing() const {
    constexpr Index longest_side = 1024;
    const Tensor& input = outcome_->image->values;
    if (!outcome_->result.request.masked) {
        return {};
    }
    const Index step = ceil_div(std::max(input.rows(), input.columns()), longest_side);
    QImage holes(static_cast<int>(ceil_div(input.columns(), step)),
                 static_cast<int>(ceil_div(input.rows(), step)), QImage::Format_Alpha8);
    const float* const plane =
        &input.values<float>()[view_.batch_index * input.strides()[0] + view_.channel * input.strides()[1]];
    for (int y = 0; y < holes.height(); ++y) {
        uchar* const line = holes.scanLine(y);
        for (int x = 0; x < holes.width(); ++x) {
            line[x] = std::isnan(plane[(y * input.columns() + x) * step]) ? 255 : 0;
        }
    }
    return holes;
}

Distribution MapSet::distribution(Index map) const {
    Interval maps{map, 1};
    if (view_.maps.limits == Contrast::Limits::Fixed || (by_order() && !has_paths())) {
        maps = {0, count_};
    } else if (by_order()) {
        const std::vector<Path>& paths = outcome_->result.signature.paths;
        const auto alike = std::ranges::equal_range(paths, paths[map].order(), {}, &Path::order);
        maps = {alike.begin() - paths.begin(), std::ssize(alike)};
    }
    return distribution_of(maps);
}

Distribution MapSet::distribution_of(const Interval& maps) const {
    ValueRange range = outcome_->ranges[plane(maps.first)];
    for (Index other = maps.first; other < maps.end(); ++other) {
        range = range.joined(outcome_->ranges[plane(other)]);
    }
    const Index size = outcome_->map_size();
    return {channel_values().subspan(maps.first * size, maps.count * size), range};
}

std::optional<QPoint> MapSet::sample_at(const QPointF& position) const {
    const auto [rows, columns] = outcome_->signatures.back().placements();
    const QPoint sample = QPointF(columns.sample_at(position.x()), rows.sample_at(position.y())).toPoint();
    return QRect(0, 0, static_cast<int>(values().columns()), static_cast<int>(values().rows()))
                   .contains(sample)
               ? std::optional(sample)
               : std::nullopt;
}

QPointF MapSet::position_of(const QPointF& sample) const {
    const auto [rows, columns] = outcome_->signatures.back().placements();
    return {columns.at(sample.x()), rows.at(sample.y())};
}

double MapSet::value(Index map, const QPoint& sample) const {
    return values().plane<float>(plane(map))[sample.y() * values().columns() + sample.x()];
}

QString MapSet::full_name(Index map) const {
    const Signature& whole = outcome_->signatures.back();
    return qt(plane_name(whole, (view_.batch_index * whole.axes[1].length + view_.channel) * count_ + map));
}

QString MapSet::readout(Index map, const QPoint& sample) const {
    const std::optional<Tiling>& tiles = outcome_->result.request.tiles;
    return QString("%1, row %2, column %3: %4")
        .arg(full_name(map))
        .arg(sample.y() + (tiles ? tiles->rows.outputs().first : 0))
        .arg(sample.x() + (tiles ? tiles->columns.outputs().first : 0))
        .arg(brief(value(map, sample), 5));
}

Exhibit MapSet::exhibit(Index map) const {
    const ColourScale colours = scale(map);
    const Layer layer(to_image(map_picture(values(), plane(map), colours)),
                      place_of(outcome_->signatures.back()));
    return {full_name(map),
            {place_of(outcome_->signatures.front()).size(), {layer}, missing()},
            Legend::of_scale(colours),
            (has_paths() ? in_words(outcome_->paths().bank, *path(map))
                         : QString("%1 × %2 samples.").arg(values().rows()).arg(values().columns())) +
                (change_of_units().isEmpty() ? "" : " Shown after " + change_of_units() + ".") +
                (std::ranges::any_of(values().plane<float>(plane(map)),
                                     [](float value) { return std::isnan(value); })
                     ? " Grey is NaN."
                     : "")};
}

Sheet MapSet::sheet() const {
    const auto end = [&](double percentile, const char* extreme) {
        return view_.maps.limits == Contrast::Limits::Percentiles ? brief(percentile, 5) + "%"
                                                                  : QString(extreme);
    };
    const Legend legend = view_.maps.limits == Contrast::Limits::Fixed
                              ? Legend::of_scale(scale(0))
                              : Legend::of_values(Legend::stretch_in_words(scale(0)) +
                                                      (by_order() ? "each order's " : "each map's ") +
                                                      end(view_.maps.percentiles.low, "min"),
                                                  end(view_.maps.percentiles.high, "max"), view_.colours);
    const auto picture = [maps = *this, holes = missing()](Index map, int width) {
        const Index step =
            std::max<Index>(std::max(maps.values().columns(), maps.values().rows()) / (Index{2} * width), 1);
        const QImage plain = to_image(map_picture(maps.values(), maps.plane(map), maps.scale(map), step));
        return holes.isNull() ? plain : hatched(plain, width, holes, maps.outcome());
    };
    return {QString("%1, channel %2%3")
                .arg(image_name(), QString::number(view_.channel),
                     outcome_->result.request.tiles ? ": the part in view" : ""),
            map_sections(outcome_->result.signature.paths, count_),
            {legend},
            static_cast<double>(values().rows()) / static_cast<double>(values().columns()),
            picture};
}

QRectF place_of(const Signature& signature) {
    const auto [rows, columns] = signature.placements();
    return {columns.at(-0.5) + 0.5, rows.at(-0.5) + 0.5,
            columns.spacing * static_cast<double>(signature.columns().length),
            rows.spacing * static_cast<double>(signature.rows().length)};
}

QString MapSet::change_of_units() const {
    QStringList changes;
    for (const Step& step : std::span(outcome_->result.request.steps)
                                .subspan(has_paths() ? outcome_->transform_position() : 0)) {
        if (step.role() == StepRole::Pointwise) {
            changes += qt(step.definition->title).toLower();
        }
    }
    return changes.join(" and ");
}

}  // namespace scatterscope::ui
