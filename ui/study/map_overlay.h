#pragma once

#include "engine/models/place_map.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::ui {

QColor class_colour(Index label);

/// Lays a map over an exhibit of its image, with a legend. `colours` are of the `classes`, and with none it
/// shows anomaly scores.
void lay_over(Exhibit& exhibit, const PlaceMap& map, const QStringList& classes,
              const QList<QColor>& colours);

/// A PNG of each pixel's class, with the overlay's colours as its palette. Refuses a stack, and other than 2
/// to 255 classes.
void write_label_image(const std::vector<PlaceMap>& pages, const std::vector<std::string>& classes,
                       const std::filesystem::path& file, const Job& job);

}  // namespace scatterscope::ui
