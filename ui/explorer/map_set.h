#pragma once

#include <QRectF>

#include "ui/document/outcome.h"
#include "ui/document/view.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/sheet_painter.h"

namespace scatterscope::ui {

/// The maps of the chosen image and channel of an outcome, as the view colours them. Any thread may use a
/// copy.
class MapSet {
public:
    MapSet(std::shared_ptr<const Outcome> outcome, const ViewSettings& view);

    [[nodiscard]] const Outcome& outcome() const { return *outcome_; }
    [[nodiscard]] const Tensor& values() const { return outcome_->result.values; }

    [[nodiscard]] std::shared_ptr<const Tensor> shared_values() const { return {outcome_, &values()}; }

    /// With the image and the channel brought within the result's.
    [[nodiscard]] const ViewSettings& view() const { return view_; }

    [[nodiscard]] MapSet seen_as(const ViewSettings& view) const { return {outcome_, view}; }

    [[nodiscard]] InputKind kind() const { return outcome_->kind(); }
    [[nodiscard]] bool is_signal() const { return outcome_->is_signal(); }
    /// Of a signal's result, which it keeps alive.
    [[nodiscard]] std::shared_ptr<const Envelope> envelope() const { return {outcome_, &outcome_->envelope}; }
    /// Of the input.
    [[nodiscard]] Index channel_count() const { return outcome_->image->values.shape()[1]; }
    [[nodiscard]] Index count() const { return count_; }
    /// For a signal, it is the path of order 1 of the chosen band, and for a volume the chosen harmonic.
    [[nodiscard]] Index current() const { return current_; }
    [[nodiscard]] Index plane(Index map) const { return first_ + map; }

    /// The values of all of them, one map after another.
    [[nodiscard]] std::span<const float> channel_values() const;

    [[nodiscard]] Tensor scattered_plane(const Job& job) const {
        return outcome_->scattered_plane(view_.batch_index, view_.channel, job);
    }

    [[nodiscard]] bool has_paths() const {
        return !outcome_->result.signature.paths.empty() && !is_covariance();
    }
    [[nodiscard]] bool is_covariance() const {
        return transform_of(outcome_->result.request.steps).lists_moments();
    }

    /// Of each map. Those of a masked image keep away from its holes.
    [[nodiscard]] std::vector<double> means(const Job& job) const;

    /// Opaque where the input is missing, and null if none of it is.
    [[nodiscard]] QImage missing() const;

    /// Null without scattering.
    [[nodiscard]] const Path* path(Index map) const;

    /// As `ViewSettings` keeps it.
    [[nodiscard]] std::string name(Index map) const;

    /// The values that decide a map's colours: its own, its order's or, between fixed limits, the channel's.
    [[nodiscard]] Distribution distribution(Index map) const;
    [[nodiscard]] Distribution distribution_of(const Interval& maps) const;

    [[nodiscard]] ColourScale scale(Distribution shown, Index order = 1) const;
    [[nodiscard]] ColourScale scale(Index map) const {
        return scale(distribution(map), has_paths() ? path(map)->order() : 1);
    }

    /// The steps that took the values out of the transform's units, as in "logarithm". Usually none.
    [[nodiscard]] QString change_of_units() const;
    /// The image's file, with its page if it has several.
    [[nodiscard]] QString image_name() const { return outcome_->image->name_of_page(view_.batch_index); }

    /// The sample nearest a position in the input, if the maps reach there.
    [[nodiscard]] std::optional<QPoint> sample_at(const QPointF& position) const;
    [[nodiscard]] QPointF position_of(const QPointF& sample) const;
    [[nodiscard]] double value(Index map, const QPoint& sample) const;

    /// As in "c0_S1_j0_l3, row 4, column 11: 0.0132".
    [[nodiscard]] QString readout(Index map, const QPoint& sample) const;

    /// At its true position in a scene of the input's pixels.
    [[nodiscard]] Exhibit exhibit(Index map) const;
    [[nodiscard]] Sheet sheet() const;

private:
    /// A map of one sample has no range of its own, and the bands of a signal make one picture.
    [[nodiscard]] bool by_order() const { return view_.by_order || outcome_->map_size() == 1 || is_signal(); }
    [[nodiscard]] Index chosen_band() const;

    /// With its image and its channel.
    [[nodiscard]] QString full_name(Index map) const;

    std::shared_ptr<const Outcome> outcome_;
    ViewSettings view_;
    Index count_;
    Index first_;
    Index current_ = 0;
};

/// The edges of a signature's samples, in a scene of the pipeline's input.
QRectF place_of(const Signature& signature);

}  // namespace scatterscope::ui
