#pragma once

#include "engine/models/place_map.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::ui {

QColor class_colour(Index label);

/// Lays a map over an exhibit of its image, with a legend. `colours` are of the `classes`, and with none it shows anomaly scores.
void lay_over(Exhibit& exhibit, const PlaceMap& map, const QStringList& classes, const QList<QColor>& colours);

}  // namespace scatterscope::ui
