#include "ui/explorer/volume_slices.h"

#include "engine/backends/cpu/volume/volume_modulus.h"
#include "engine/steps/volume/scatter3d_step.h"
#include "engine/steps/volume/voxels.h"

namespace scatterscope::ui {
namespace {

QString grid_in_words(const Signature& volume) {
    const QString voxel = qt(describe_voxels(volume));
    return qt(format_shape(volume.lengths(Axis::Role::Space), " × ")) + " voxels" +
           (voxel.isEmpty() ? "" : " of " + voxel);
}

SlicedVolume modulus_slices(const MapSet& maps, const Job& job) {
    const Outcome& outcome = maps.outcome();
    const Request& request = outcome.result.request;
    const Index position = outcome.transform_position();
    const Settings& settings = request.steps[position].settings;
    const Path& path = *maps.path(maps.current());
    const auto modulus_of = [&](const Tensor& volumes, Index number) {
        return std::make_shared<const Tensor>(
            cpu::float32::volume_modulus(volumes, number, settings, path, request.threads, job));
    };
    const Index page = maps.view().batch_index;
    const Index channel = maps.view().channel;
    QStringList names;
    for (const Wavelet& wavelet : path.wavelets) {
        names.prepend(QString("U[j%1, ℓ%2]").arg(wavelet.j).arg(wavelet.l));
    }
    SlicedVolume slices = SlicedVolume::of(
        "Modulus " + names.join(" of "),
        position == 0
            ? modulus_of(outcome.image->values, page * maps.channel_count() + channel)
            : modulus_of(compute_part(request, 0, position, outcome.input_channel(page, channel), job), 0),
        0, outcome.scattered_signature());
    const Wavelet& last = path.wavelets.back();
    slices.details = "Wavelets of " +
                     width_in_words(HarmonicLayout(settings).filter(last.j, last.l, 0).width,
                                    outcome.scattered_signature()) +
                     (position > 0 ? ", on " + grid_in_words(outcome.scattered_signature()) : "");
    return slices;
}

}  // namespace

QString width_in_words(double voxels, const Signature& scattered) {
    const Axis& axis = scattered.columns();
    return QString(voxels == 1 ? "width %1 voxel" : "width %1 voxels").arg(brief(voxels, 4)) +
           (axis.unit == "px"
                ? ""
                : QString(" (%1 %2)").arg(plain_number(voxels * axis.placement.spacing), qt(axis.unit)));
}

SlicedVolume input_slices(const std::shared_ptr<const LoadedImage>& volume, const ViewSettings& view) {
    const Shape& shape = volume->values.shape();
    const Index page = std::min(view.batch_index, shape[0] - 1);
    const Index channel = std::min(view.channel, shape[1] - 1);
    const Index number = page * shape[1] + channel;
    SlicedVolume slices = SlicedVolume::of(
        volume->name_of_page(page) + (shape[1] > 1 ? QString(", channel %1").arg(channel) : ""),
        {volume, &volume->values}, number, volume->signature, volume->ranges[number]);
    slices.details = grid_in_words(volume->signature);
    slices.scale = view.input.levels(slices.distribution());
    return slices;
}

SlicedVolume made_slices(const MapSet& maps, const Job& job) {
    if (maps.has_paths()) {
        return modulus_slices(maps, job);
    }
    const Outcome& outcome = maps.outcome();
    QStringList titles;
    for (const Step& step : outcome.result.request.steps) {
        titles += qt(step.definition->title).toLower();
    }
    SlicedVolume slices =
        SlicedVolume::of("After " + titles.join(" and "), maps.shared_values(), maps.plane(0) / maps.count(),
                         outcome.signatures.back(), maps.distribution_of({0, maps.count()}).range);
    slices.details = grid_in_words(outcome.signatures.back());
    return slices;
}

}  // namespace scatterscope::ui
