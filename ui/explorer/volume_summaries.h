#pragma once

#include "ui/explorer/summary_bands.h"

namespace scatterscope::ui {

/// As `image_class_bands`, for a data set of volumes.
std::vector<SummaryBand> volume_class_bands(const DataSet& data, Index channel, bool gaussian,
                                            const Job& job);

/// Of the volume at `path`, at the settings of `maps`, cut into `blocks` a side. It is named only by its
/// page. Throws `Refusal`.
SummaryBand volume_band(const QString& path, const InputOptions& options, const MapSet& maps, Index blocks,
                        bool gaussian, const Job& job);

/// At the chosen power, degree and scale: s1 against scale and against degree, and s21 against scale.
std::vector<Chart> volume_summary_charts(const std::vector<SummaryBand>& bands, const HarmonicChoice& choice,
                                         bool standard_error, bool log);

}  // namespace scatterscope::ui
