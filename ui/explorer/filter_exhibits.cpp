#include "ui/explorer/filter_exhibits.h"

#include <QPainter>

#include "engine/render/filter_pictures.h"
#include "ui/controls/images.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

std::string magnification(Index zoom) {
    return zoom > 1 ? " ×" + std::to_string(zoom) : "";
}

/// Tiles are numbered through the wavelets and then φ, first in space and then in frequency.
std::vector<SheetSection> filter_sections(const FilterBank& bank) {
    const Index wavelets = bank.wavelet_count();
    const PathOrder paths{bank, 1};
    SheetSection space = map_sections(paths.list(), paths.count()).back();
    SheetSection frequency = space;
    space.title = "Wavelets in space: hue is phase, brightness is magnitude";
    frequency.title = "Wavelets in frequency: zero at the centre";
    if (FilterPortrait::of_wavelet(bank, 0, 0).space_zoom() > 1) {
        space.title = "Wavelets in space: hue is phase; ×2 means magnified twice";
        frequency.title += "; ×2 means magnified twice";
    }
    for (Index filter = 0; filter < wavelets; ++filter) {
        const FilterPortrait portrait = FilterPortrait::of_wavelet(bank, filter / bank.orientations, 0);
        space.tiles[filter].caption += magnification(portrait.space_zoom());
        frequency.tiles[filter].caption += magnification(portrait.frequency_zoom());
        space.tiles[filter].id = filter;
        frequency.tiles[filter].id = wavelets + 1 + filter;
    }
    return {space,
            frequency,
            {"Low-pass in space", {}, {{wavelets, "φ"}}},
            {"Low-pass in frequency",
             {},
             {{2 * wavelets + 1, "φ" + magnification(FilterPortrait::of_low_pass(bank).frequency_zoom())}}}};
}

}  // namespace

QString wavelet_in_words(const FilterBank& bank, const Wavelet& wavelet) {
    return QString("edges at %1°, scale %2 (wavelength %3\u00A0px)")
        .arg(brief(wavelet.degrees, 4))
        .arg(wavelet.j)
        .arg(bank.wavelength(wavelet.j), 0, 'f', 1);
}

Sheet filter_sheet(const FilterBank& bank) {
    return {QString("%1 wavelets and φ").arg(bank.wavelet_count()),
            filter_sections(bank),
            {Legend::of_phase(), Legend::of_values("gain 0", "1")},
            1,
            [bank](Index id, int /*width*/) { return filter_exhibit(bank, id).scene.layers[0].image; }};
}

Exhibit filter_exhibit(const FilterBank& bank, Index id) {
    const Index wavelets = bank.wavelet_count();
    const Index filter = id % (wavelets + 1);
    const Wavelet wavelet = bank.wavelet(filter);
    const bool low_pass = filter == wavelets;
    const FilterPortrait portrait =
        low_pass ? FilterPortrait::of_low_pass(bank) : FilterPortrait::of_wavelet(bank, wavelet.j, wavelet.l);
    const QString name =
        low_pass ? QString("Low-pass φ") : QString("Wavelet j%1 ℓ%2").arg(wavelet.j).arg(wavelet.l);
    const QString purpose = low_pass ? QString("Averages over about %1 px.").arg(power_of_two(bank.scales))
                                     : "Answers to " + wavelet_in_words(bank, wavelet) + ".";
    if (id <= wavelets) {
        return {
            name + " in space", Scene::of(to_image(portrait.in_space())), Legend::of_phase(),
            purpose + QString(" Brightness is magnitude. Each axis spans ±%1 px.").arg(portrait.radius())};
    }
    const QString extent =
        portrait.frequency_zoom() > 1 ? QString("π/%1").arg(portrait.frequency_zoom()) : QString("π");
    return {name + " in frequency", Scene::of(to_image(portrait.in_frequency())),
            Legend::of_values("gain 0", "1"), purpose + QString(" Each axis spans ±%1 rad/px.").arg(extent)};
}

QImage filter_strip(const FilterBank& bank, const Path& path) {
    constexpr int side = 130;
    constexpr int gap = 10;
    std::vector<FilterPortrait> portraits;
    portraits.reserve(path.wavelets.size() + 1);
    for (const Wavelet& wavelet : path.wavelets) {
        portraits.push_back(FilterPortrait::of_wavelet(bank, wavelet.j, wavelet.l));
    }
    portraits.push_back(FilterPortrait::of_low_pass(bank));
    QImage strip(static_cast<int>(portraits.size()) * (side + gap) - gap, side,
                 QImage::Format_ARGB32_Premultiplied);
    strip.fill(Qt::transparent);
    QPainter painter(&strip);
    for (const FilterPortrait& portrait : portraits) {
        painter.drawImage(QRect(0, 0, side, side), to_image(portrait.in_space()));
        painter.translate(side + gap, 0);
    }
    return strip;
}

}  // namespace scatterscope::ui
