#include "ui/synthesis/synthesis_frame.h"

#include "engine/synthesis/power_spectrum.h"
#include "ui/controls/images.h"
#include "ui/explorer/signal_strips.h"

namespace scatterscope::ui {
namespace {

/// Draws signals as the Signal tab would, with a local average whatever is matched.
auto strip_maker(const Request& matched, double sample_rate, ViewSettings view) {
    Request request{.threads = matched.threads};
    if (const Index position = position_of(StepRole::Transform, matched.steps);
        position < std::ssize(matched.steps)) {
        request.steps = {matched.steps[position].with("average", "local").with("order", Index{1})};
    }
    view.batch_index = 0;
    return [=, executor = std::make_shared<Executor>()](const Tensor& values, const Job& job) {
        const auto signal = LoadedImage::of({.values = copy_of(values), .sample_rate = sample_rate}, {}, {});
        const MapSet maps(std::make_shared<const Outcome>(signal, request, *executor, job), view);
        return std::array{waveform_strip(signal, 0, view.channel), first_order_strip(maps)};
    };
}

Chart::Series spectrum_series(const QString& name, const PowerSpectrum& spectrum,
                              Chart::Style style = Chart::Style::Trace) {
    Chart::Series series{.name = name, .style = style};
    for (const auto& [wavelength, power, modes] : spectrum.rings) {
        if (modes > 0) {
            series.points.push_back(
                {wavelength, power,
                 QString("%1: %2 at %3 pixels").arg(name, brief(power), brief(wavelength))});
        }
    }
    return series;
}

}  // namespace

SynthesisFrame::SynthesisFrame(const std::shared_ptr<const Outcome>& outcome, const ViewSettings& view,
                               std::shared_ptr<Synthesizer> maker, const Job& job)
    : report(outcome->result.request, outcome->image->provenance(), outcome->image->signature,
             outcome->image->fits),
      synthesizer(std::move(maker)),
      channel_(view.channel) {
    const LoadedImage& image = *outcome->image;
    const SynthesisTarget& target = synthesizer->target();
    const Tensor& first = target.originals.front();
    report.add(*synthesizer);
    report.page = image.values.shape()[0] > 1 ? std::optional(view.batch_index) : std::nullopt;
    QString title =
        (target.options.repairs() ? "Data: " : "Original: ") + image.name_of_page(view.batch_index);
    if (outcome->is_signal()) {
        strips_of_ = strip_maker(report.request, report.original.sample_rate(), view);
        strips.resize(4);
        std::ranges::move(strips_of_(first, job.quiet()), strips.begin());
        strips[0].title = title;
        return;
    }
    if (kind() == InputKind::Volume) {
        slices[0] = SlicedVolume::of(title, {synthesizer, &first}, channel_, report.original);
        slices[0].scale = Contrast().levels(slices[0].distribution());
        return;
    }
    const Tensor planes = shown_planes_of(first);
    const bool has_all = planes.plane_count() == first.plane_count();
    shown_ = has_all ? report.shown() : plane_range(planes, 0);
    difference_reach_ = (shown_.high - shown_.low) / 4;
    // Gaps are drawn in the input's pixels.
    const Tensor& sized = target.options.fill_gaps ? image.values : first;
    scene_size_ = {static_cast<double>(sized.columns()), static_cast<double>(sized.rows())};
    holes_ = MapSet(outcome, view).missing();
    original = exhibit_of(has_all ? title : title + QString(", channel %1").arg(channel_), first);
    original.scene.missing = holes_;
    lacks_gaps =
        target.options.fill_gaps &&
        std::ranges::none_of(target.data.values<float>(), [](float value) { return std::isnan(value); });
    if (target.options.noise) {
        const Tensor noise = target.draw_noise(
            0, {0, std::min(target.options.noise->draw_count(), NoiseCheck::most_draws)}, job);
        const ValueRange range =
            plane_range(shown_planes_of(copy_of_page(noise, 0)), 0, planes.plane_count());
        difference_reach_ = (range.high - range.low) / 2;
        spectra = {.title = first.plane_count() > 1 ? QString("Channel %1").arg(channel_) : "",
                   .kind = Chart::Kind::Curves,
                   .keys = {"Wavelength (pixels)", true},
                   .values = {"Power", true},
                   .series = {spectrum_series(
                                  "Data", {target.data, target.data, channel_, target.request.threads, job}),
                              {},
                              {},
                              spectrum_series("Noise, as given",
                                              {noise, target.data, channel_, target.request.threads, job},
                                              Chart::Style::Guide)}};
    }
}

void SynthesisFrame::draw(const Synthesis& latest, bool with_spectra, const Job& job) {
    report.syntheses = {latest};
    const QString title = std::array{"Reconstruction", "New texture", "With its gaps filled", "Estimate"}.at(
        static_cast<std::size_t>(report.kind));
    if (strips_of_) {
        std::ranges::move(strips_of_(*latest.image, job.quiet()), strips.begin() + 2);
        strips[2].title = title;
        strips[2].scale.range = strips[2].scale.range.joined(strips[0].scale.range);
        strips[3].scale = strips[1].scale;
        return;
    }
    if (kind() == InputKind::Volume) {
        slices[1] = slices[0];
        slices[1].title = title;
        slices[1].values = latest.image;
        return;
    }
    result = exhibit_of(
        latest.psnr_db ? QString("%1, PSNR %2 dB").arg(title).arg(*latest.psnr_db, 0, 'f', 1) : title,
        *latest.image);
    if (lacks_gaps) {
        result = {};
        return;
    }
    draw_difference(*latest.image, with_spectra, job);
    if (report.kind == SynthesisKind::Denoised) {
        result.scene.missing = difference.scene.missing = holes_;
    }
    if (is_due(latest.iterations())) {
        animation.emplace_back(result.scene.layers.front().reduced, latest.iterations());
    }
}

/// Most of the change comes early, so frames grow farther apart.
bool SynthesisFrame::is_due(Index iteration) const {
    return kind() == InputKind::Image &&
           (animation.empty() || iteration > animation.back().iteration + animation.back().iteration / 16);
}

Exhibit SynthesisFrame::exhibit_of(const QString& title, const Tensor& image) const {
    const Layer layer(to_image(image_picture(shown_planes_of(image), 0, {shown_})), QRectF({}, scene_size_));
    return {title, {scene_size_, {layer}}, Legend::of_scale({shown_, ColourMap::Grey})};
}

/// Three channels are colours, unless they are bands of a FITS file, or of data beyond a photograph's range.
Tensor SynthesisFrame::shown_planes_of(const Tensor& image) const {
    const bool bands = report.options.repairs() && (report.fits || report.shown() != ValueRange{0, 1});
    return image.plane_count() == 3 && !bands ? copy_of(image) : copy_of_plane(image, channel_);
}

void SynthesisFrame::draw_difference(const Tensor& image, bool with_spectra, const Job& job) {
    const SynthesisTarget& target = synthesizer->target();
    const bool removed = report.kind == SynthesisKind::Denoised;
    Tensor change = copy_of(image);
    std::ranges::transform(
        change.values<float>(), target.originals.front().values<float>(), change.values<float>().begin(),
        [removed](float made, float given) { return removed ? given - made : made - given; });
    const Tensor planes = shown_planes_of(change);
    Tensor mean({image.rows(), image.columns()});
    std::ranges::fill(mean.values<float>(), 0.0F);
    for (Index at = 0; const float value : planes.values<float>()) {
        mean.values<float>()[at++ % mean.size()] += value / static_cast<float>(planes.plane_count());
    }
    const ColourScale scale{{-difference_reach_, difference_reach_}, ColourMap::Signed};
    difference = {QString(removed ? "Removed" : "Difference") +
                      (planes.plane_count() > 1 ? ", mean of the channels" : ""),
                  {scene_size_, {Layer(to_image(map_picture(mean, 0, scale)), QRectF({}, scene_size_))}},
                  Legend::of_scale(scale)};
    if (removed && with_spectra) {
        spectra.series[1] =
            spectrum_series("Estimate", {image, target.data, channel_, target.request.threads, job});
        spectra.series[2] =
            spectrum_series("Removed", {change, target.data, channel_, target.request.threads, job});
    }
}

}  // namespace scatterscope::ui
