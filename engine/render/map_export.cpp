#include "engine/render/map_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/npy.h"
#include "engine/render/colour_map.h"
#include "engine/render/manifest.h"

namespace scatterscope {
namespace {

ImageEncoders::File encode_map(const Tensor& values, Index plane, MapFormat format) {
    if (format == MapFormat::FloatTiff) {
        return image_encoders().float_tiff(values, plane, 1);
    }
    if (format == MapFormat::GreyPng) {
        return image_encoders().grey_png(grey_levels(values, plane, plane_range(values, plane)),
                                         values.columns());
    }
    return image_encoders().colour_png(map_picture(values, plane), {});
}

std::string file_name(const Result& result, Index plane, MapFormat format) {
    return plane_name(result.signature, plane) + (format == MapFormat::FloatTiff ? ".tiff" : ".png");
}

Fingerprint stage_image(StagedFiles& files, const std::filesystem::path& target,
                        const ImageEncoders::File& file, const Provenance& provenance) {
    require_writable(target, provenance.sources());
    return files.add(target, {std::as_bytes(std::span(file))});
}

}  // namespace

std::string plane_name(const Signature& signature, Index plane) {
    const Index maps = signature.planes_per_channel();
    const Shape shape = signature.shape();
    std::string name = shape[0] > 1 ? fmt::format("b{}_", plane / maps / shape[1]) : "";
    name += fmt::format("c{}", plane / maps % shape[1]);
    if (!signature.paths.empty()) {
        return name + "_" + signature.paths[plane % maps].name();
    }
    return signature.lengths(Axis::Role::Space).size() > 2 ? fmt::format("{}_d{}", name, plane % maps) : name;
}

std::string export_maps(const Result& result, const Provenance& provenance,
                        const std::filesystem::path& folder, MapFormat format, const Job& job) {
    if (const StepTraits transform = transform_of(result.request.steps);
        transform.lists_moments() || transform.scatters_volumes) {
        throw Refusal(fmt::format("{} is a list of numbers, and has no maps; write it as an array",
                                  transform.scatters_volumes ? "a volume's scattering" : "a covariance"));
    }
    if (result.signature.is_signal()) {
        throw Refusal(
            "a signal's frames are not pictures; write them as an array, or export a figure from the window");
    }
    const EarlierExports earlier(folder);
    StagedFiles files(job);
    files.add_folder(folder);
    const auto stage = [&](const std::string& name, const ImageEncoders::File& file) {
        const Fingerprint fingerprint = stage_image(files, folder / name, file, provenance);
        earlier.require_replaceable(name, fingerprint);
        return manifest_entry(name, fingerprint);
    };
    Json manifest = describe_array(result, provenance);
    manifest["image_format"] = name_of(format, map_format_names);
    const Index planes = result.values.plane_count();
    for (Index plane = 0; plane < planes; ++plane) {
        job.report(fraction_done(plane, planes));
        const ValueRange range = plane_range(result.values, plane);
        Json image = stage(file_name(result, plane, format), encode_map(result.values, plane, format));
        image.update({{"min", range.low}, {"max", range.high}});
        manifest["images"].push_back(std::move(image));
    }
    const Mosaic mosaic = make_mosaic(result, job);
    manifest["mosaic"] = stage("mosaic.png", image_encoders().colour_png(mosaic.picture, mosaic.labels));
    const Json left = earlier.left_beside(manifest["images"]);
    manifest["earlier_images"] = left;
    stage_json(files, folder / "manifest.json", std::move(manifest));
    files.commit();
    if (left.empty()) {
        return {};
    }
    return fmt::format(
        "{} maps from an earlier export are still in the folder; manifest.json lists the new ones",
        left.size());
}

std::vector<std::filesystem::path> map_files(const Result& result, const std::vector<Index>& planes,
                                             const std::filesystem::path& folder, MapFormat format) {
    std::vector<std::filesystem::path> files(planes.size());
    std::ranges::transform(planes, files.begin(),
                           [&](Index plane) { return folder / file_name(result, plane, format); });
    return files;
}

void export_some_maps(const Result& result, const std::vector<Index>& planes, const Provenance& provenance,
                      const std::filesystem::path& folder, MapFormat format, const Job& job) {
    StagedFiles files(job);
    for (const Index plane : planes) {
        stage_image(files, folder / file_name(result, plane, format),
                    encode_map(result.values, plane, format), provenance);
    }
    files.commit();
}

void export_some_planes(const Result& result, const std::vector<Index>& planes, const Provenance& provenance,
                        const std::filesystem::path& array, const Job& job) {
    require_array_target(array, provenance);
    const Tensor& all = result.values;
    Result some{result.request, Tensor({1, 1, std::ssize(planes), all.rows(), all.columns()}, all.dtype())};
    some.signature.axes = {{Axis::Role::Batch, 1},
                           {Axis::Role::Channel, 1},
                           {Axis::Role::Path, std::ssize(planes)},
                           result.signature.rows(),
                           result.signature.columns()};
    const std::size_t size = some.values.bytes().size() / planes.size();
    std::vector<std::string> names;
    for (const Index plane : planes) {
        std::ranges::copy(all.bytes().subspan(plane * size, size), &some.values.bytes()[names.size() * size]);
        names.push_back(plane_name(result.signature, plane));
        if (!result.signature.paths.empty()) {
            some.signature.paths.push_back(result.signature.paths[plane % result.signature.paths.size()]);
        }
    }
    Json description = describe_array(some, provenance);
    description["selection"] = names;
    StagedFiles files(job);
    commit_described(files, {{array, stage_npy(files, array, some.values), std::move(description)}});
}

}  // namespace scatterscope
