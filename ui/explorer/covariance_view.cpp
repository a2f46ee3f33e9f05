#include "ui/explorer/covariance_view.h"

#include <QGridLayout>

#include "engine/study/statistics.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr std::array statistics{"P00", "S1", "C01", "C11"};

/// The entries that one grid shows.
struct Selection {
    QString title;
    std::string_view statistic;
    Shape channels;
    bool imaginary = false;
};

std::array<Selection, 4> selections_of(const MapSet& maps, Index partner) {
    const Index own = maps.view().channel;
    const bool crossed = !maps.outcome().result.signature.paths.front().channels.empty();
    if (const Shape alone(crossed ? 1 : 0, own); !crossed || partner == own) {
        return {{{"ln P00: power", "P00", alone},
                 {"ln S1: strength", "S1", alone},
                 {"C01: the image with an envelope", "C01", alone},
                 {"C11: one envelope with another", "C11", alone}}};
    }
    const Shape sorted{std::min(own, partner), std::max(own, partner)};
    const auto titled = [&](const char* pattern) { return QString(pattern).arg(own).arg(partner); };
    return {{{titled("C00: c%1 with c%2"), "C00", sorted},
             {"C00, imaginary part", "C00", sorted, true},
             {titled("C01: c%1 with an envelope of c%2"), "C01", {own, partner}},
             {titled("C11: an envelope of c%1 with one of c%2"), "C11", {own, partner}}}};
}

/// A lone wavelet's angle, or how far the later ones are turned from the first.
std::vector<double> angles_of(const Path& entry) {
    const double first = entry.wavelets.front().degrees;
    std::vector<double> angles;
    for (const Wavelet& wavelet : std::span(entry.wavelets).subspan(1)) {
        angles.push_back(std::round(100 * std::fmod(first - wavelet.degrees + 180, 180)) / 100);
    }
    return angles.empty() ? std::vector{first} : angles;
}

Grid grid_of(const MapSet& maps, const Selection& selection) {
    std::map<Shape, std::map<std::vector<double>, Tally>> cells;
    const std::vector<Path>& entries = maps.outcome().result.signature.paths;
    for (Index at = 0; at < maps.count(); ++at) {
        if (const Path& entry = entries[at]; entry.statistic == selection.statistic &&
                                             entry.channels == selection.channels &&
                                             (entry.part == "im") == selection.imaginary) {
            Shape scales(entry.order());
            std::ranges::transform(entry.wavelets, scales.begin(), &Wavelet::j);
            cells[scales][angles_of(entry)].add(maps.value(at, {}));
        }
    }
    const bool logarithm = selection.statistic == "P00" || selection.statistic == "S1";
    const bool lone = logarithm || selection.statistic == "C00";
    Grid grid{selection.title, lone ? "Scale" : "Scales",
              lone ? "Edge angle" : "Turn from the first wavelet"};
    const auto joined = [](const auto& numbers, const char* pattern) {
        QStringList words;
        std::ranges::transform(numbers, std::back_inserter(words), [&](auto number) {
            return QString(pattern).arg(brief(static_cast<double>(number), 4));
        });
        return words.join(' ');
    };
    std::optional<ValueRange> range;
    for (const auto& [scales, row] : cells) {
        grid.rows += joined(scales, "j%1");
        grid.columns.clear();
        for (const auto& [angles, tally] : row) {
            grid.columns += lone && entries.back().isotropic ? "all" : joined(angles, "%1°");
            const double value = grid.values.emplace_back(tally.mean());
            range =
                std::isfinite(value)
                    ? std::optional(ValueRange{value, value}.joined(range.value_or(ValueRange{value, value})))
                    : range;
        }
    }
    const auto [low, high] = range.value_or(ValueRange{});
    const double reach = std::max(-low, high);
    grid.scale = logarithm ? ColourScale{{low, high}, maps.view().colours}
                           : ColourScale{{-reach, reach}, ColourMap::Signed};
    return grid;
}

}  // namespace

CovarianceView::CovarianceView() {
    setObjectName("covariances");
    setFocusPolicy(Qt::ClickFocus);
    std::ranges::transform(statistics, parts_.begin(), [](const char* name) { return new HeatMap(name); });
    auto* const grid = new QGridLayout(this);
    grid->addWidget(parts_[0], 0, 0);
    grid->addWidget(parts_[1], 0, 1);
    grid->addWidget(parts_[2], 1, 0, 1, 2);
    for (HeatMap* const part : parts_) {
        add_part(part->objectName(), {part});
    }
    grid->setRowStretch(0, 2);
    grid->setRowStretch(1, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    place_last_part();
}

bool CovarianceView::event(QEvent* event) {
    if (event->type() == export_changed) {
        place_last_part();
    }
    return FigureWidget::event(event);
}

void CovarianceView::place_last_part() {
    const FigureFrame* const frame = export_frame(*this);
    const bool narrow = frame != nullptr && frame->width < 4 * parts_[0]->minimumWidth();
    auto* const grid = qobject_cast<QGridLayout*>(layout());
    grid->removeWidget(parts_[3]);
    narrow ? grid->addWidget(parts_[3], 2, 0, 1, 2) : grid->addWidget(parts_[3], 0, 2, 2, 1);
    grid->setColumnStretch(2, narrow || (frame != nullptr && parts_[3]->isHidden()) ? 0 : 2);
}

void CovarianceView::show_entries(const MapSet& maps, Index partner) {
    const std::array selections = selections_of(maps, partner);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        parts_[part]->show_grid(grid_of(maps, selections.at(part)));
    }
    numbers = [maps] {
        Table table{{"entry", "value"}};
        for (Index at = 0; at < maps.count(); ++at) {
            table.rows.push_back({maps.name(at), maps.value(at, {})});
        }
        return table;
    };
}

}  // namespace scatterscope::ui
