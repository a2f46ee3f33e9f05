#include "engine/backends/cuda/scatter/global_means.h"

namespace scatterscope::cuda {
namespace {

/// The pixel that each of these samples lies on, or −1 outside the image.
const int* store_pixels(Session& session, const ScatterAxis& axis, Index level, const Shape& samples) {
    std::vector<int> pixels;
    for (const Index sample : samples) {
        const bool inside = sample >= axis.first_inside(level) && sample < axis.end_inside(level);
        pixels.push_back(inside ? static_cast<int>(axis.source(sample * power_of_two(level))) : -1);
    }
    return session.store(pixels);
}

/// With room for a spare place in each row.
Index piece_count(const ScatterGeometry& geometry, Index level) {
    return ceil_div(geometry.rows.length(level) * round_up(geometry.columns.length(level), 2),
                    terms_of_a_piece);
}

}  // namespace

GlobalMeans::GlobalMeans(Session& session, const ScatterGeometry& geometry, RowOrder row_order,
                         Index row_alignment)
    : session_(session) {
    for (Index level = 0; geometry.average != Average::Local && level < geometry.level_count(); ++level) {
        const Index rows = geometry.rows.length(level);
        const Index columns = round_up(geometry.columns.length(level), row_alignment);
        levels_.push_back(
            {.rows = rows,
             .columns = columns,
             .image = {.source_rows = store_pixels(session, geometry.rows, level, row_order(rows)),
                       .source_columns =
                           store_pixels(session, geometry.columns, level, natural_order(columns))},
             .pieces = piece_count(geometry, level)});
    }
}

Tally* GlobalMeans::take_tallies(const ScatterGeometry& geometry, Index planes, Workspace& memory) {
    return take_for_layers<Tally>(memory, geometry, planes, [&](const Layer& layer) {
        return geometry.average == Average::Local ? 0 : piece_count(geometry, layer.level);
    });
}

void GlobalMeans::forward(TallyCall signals, const Layer& layer, const PlaneGroup& planes,
                          Tally* tallies) const {
    take_means(Pass::Forward, signals, layer, planes, tallies);
}

void GlobalMeans::backward(const PhaseCall& phase, const Layer& layer, const PlaneGroup& planes,
                           Tally* tallies) const {
    take_means(Pass::Backward, {}, layer, planes, tallies);
    session_.launch(MeanPhaseCall{phase, region_of(layer, planes), tallies}, planes.stream);
}

Region GlobalMeans::region_of(const Layer& layer, const PlaneGroup& planes) const {
    Region region = levels_[layer.level];
    region.image.values = planes.image.values;
    region.image.planes = planes.image.planes;
    region.image.columns = planes.image.columns;
    region.flags = planes.flags;
    region.signals = layer.signal_count;
    region.bit = static_cast<unsigned>(power_of_two(layer.scale + 1));
    return region;
}

void GlobalMeans::take_means(Pass pass, TallyCall signals, const Layer& layer, const PlaneGroup& planes,
                             Tally* tallies) const {
    signals.count = planes.signals(layer);
    signals.region = region_of(layer, planes);
    signals.tallies = tallies;
    session_.launch(signals, planes.stream);
    session_.launch(MeanCall{tallies, signals.count, signals.region.pieces, planes.maps[layer.number],
                             pass == Pass::Backward ? 1 : 0},
                    planes.stream);
}

}  // namespace scatterscope::cuda
