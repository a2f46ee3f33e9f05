#pragma once

#include "engine/steps/scatter/paths.h"
#include "ui/viewer/picture_card.h"
#include "ui/viewer/sheet_painter.h"

namespace scatterscope::ui {

/// As in "edges at 45°, scale 1 (wavelength 5.3 px)".
QString wavelet_in_words(const FilterBank& bank, const Wavelet& wavelet);

/// A bank in space and in frequency.
Sheet filter_sheet(const FilterBank& bank);

/// For a tile of that sheet.
Exhibit filter_exhibit(const FilterBank& bank, Index id);

/// The filters along a path, side by side, in space.
QImage filter_strip(const FilterBank& bank, const Path& path);

}  // namespace scatterscope::ui
