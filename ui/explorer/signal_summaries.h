#pragma once

#include "ui/explorer/summary_bands.h"

namespace scatterscope::ui {

/// As `image_class_bands`, for a data set of recordings.
std::vector<SummaryBand> recording_class_bands(const DataSet& data, Index channel, bool gaussian,
                                               const Job& job);

/// Of the recording at `path`, at the settings of `maps`, cut into `parts`. It is named only by its page.
/// Throws `Refusal`.
SummaryBand recording_band(const QString& path, const InputOptions& options, const MapSet& maps, Index parts,
                           bool gaussian, const Job& job);

/// s1 and s21 against frequency.
std::vector<Chart> signal_summary_charts(const std::vector<SummaryBand>& bands, bool standard_error,
                                         bool log);

}  // namespace scatterscope::ui
