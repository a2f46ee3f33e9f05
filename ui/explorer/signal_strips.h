#pragma once

#include "ui/explorer/map_set.h"
#include "ui/viewer/strip.h"

namespace scatterscope::ui {

/// The page and the channel are brought within the recording's.
Strip waveform_strip(const std::shared_ptr<const LoadedImage>& recording, Index page, Index channel);

/// Row n is wavelet n, which is path n + 1. Without scattering, it is the waveform after the steps.
Strip first_order_strip(const MapSet& maps);

/// Of the band in a row of the first order. Every band has the same rows, so that the axis holds still.
Strip second_order_strip(const MapSet& maps, Index band);

}  // namespace scatterscope::ui
