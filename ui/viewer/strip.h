#pragma once

#include <QImage>
#include <memory>

#include "engine/render/envelope.h"
#include "engine/steps/signature.h"

namespace scatterscope::ui {

/// A waveform, or rows of frames in colour, against the time of a recording. Positions count that recording's
/// samples.
struct Strip {
    static constexpr Index blank = -1;

    [[nodiscard]] bool is_waveform() const { return frequencies.empty(); }
    [[nodiscard]] bool in_seconds() const { return recording.unit == "s"; }
    /// Of its own samples or frames.
    [[nodiscard]] double position_of(double frame) const {
        return time.placement.at(frame) / recording.placement.spacing;
    }
    [[nodiscard]] double frame_at(double position) const {
        return time.placement.sample_at(position * recording.placement.spacing);
    }
    /// The time of the nearest frame, with the row's frequency and its value there. Empty where it has none.
    [[nodiscard]] QString readout(Index row, double position) const;

    /// Between two positions. Each pixel has the extremes of all that falls in it, so that no peak is lost.
    [[nodiscard]] QImage picture(double from, double to, QSize size, const QColor& background,
                                 const QColor& ink) const;

    QString title;
    QString label;        ///< Of the upright axis.
    QString placeholder;  ///< Stands in for a strip with no rows, or for its first rows if they are blank.
    Axis recording{Axis::Role::Space, 1};
    Axis time{Axis::Role::Space, 1};
    std::shared_ptr<const Envelope> values;
    std::vector<Index> rows;          ///< Where each starts among the values, from the top down, or `blank`.
    std::vector<double> frequencies;  ///< Of each row. A waveform has none.
    ColourScale scale;                ///< A waveform's axis spans its range.
};

}  // namespace scatterscope::ui
