#include "engine/io/array_export.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/io/description.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

Json describe_path(const Path& path, const Signature& signature) {
    Json json{{"name", path.name()}, {"order", path.order()}};
    const auto add = [&](const char* key, auto Wavelet::* member) {
        std::ranges::transform(path.wavelets, std::back_inserter(json[key] = Json::array()), member);
    };
    add("j", &Wavelet::j);
    if (signature.is_signal()) {
        add("n", &Wavelet::n);
        add(signature.sample_rate() > 0 ? "hertz" : "cycles_a_sample", &Wavelet::frequency);
    } else if (signature.is_volume()) {
        add("l", &Wavelet::l);
        json["power"] = path.power;
    } else {
        add("l", &Wavelet::l);
        add("degrees", &Wavelet::degrees);
    }
    return json;
}

void require_npy_target(const std::filesystem::path& target,
                        const std::vector<std::filesystem::path>& sources) {
    if (target.extension() != ".npy") {
        refuse_target(target, "it would be an array, so end its name in .npy");
    }
    require_writable(target, sources);
}

}  // namespace

std::vector<std::filesystem::path> Provenance::sources() const {
    std::vector<std::filesystem::path> files = inputs;
    files.insert(files.end(), {output_gradient, options.mask});
    return files;
}

void describe_reading(const InputOptions& options, Json& json) {
    json["colour"] = name_of(options.colour, colour_names);
    json["non_finite"] = name_of(options.non_finite, non_finite_names);
    for (const auto& [key, text] : options.given()) {
        json[key] = text;
    }
    if (!options.mask.empty()) {
        json["mask"] = options.mask.generic_string();
    }
    if (options.invert_mask) {
        json["invert_mask"] = true;
    }
    if (options.sample_rate > 0) {
        json["sample_rate"] = options.sample_rate;
    }
}

Json describe_array(const Result& result, const Provenance& provenance) {
    Json json = versioned_json(array_format, 1);
    json["inputs"] = generic_strings(provenance.inputs);
    describe_reading(provenance.options, json);
    if (provenance.voxels.known()) {
        json["voxel_size"] = provenance.voxels.text();
    }
    json["steps"] = step_texts(result.request.steps);
    if (!provenance.output_gradient.empty()) {
        json["grad"] = provenance.output_gradient.generic_string();
    }
    json["backend"] = result.request.backend;
    json["dtype"] = dtype_name(result.request.dtype);
    json["shape"] = result.signature.shape();
    json["dimensions"] = Json::array();
    for (const auto& [role, length, placement, unit] : result.signature.axes) {
        Json& axis = json["dimensions"].emplace_back(Json{{"role", name_of(role, Axis::role_names)}});
        if (role == Axis::Role::Space) {
            axis.update({{"first", placement.first}, {"spacing", placement.spacing}, {"unit", unit}});
        }
    }
    json["paths"] = Json::array();
    for (const Path& path : result.signature.paths) {
        json["paths"].push_back(describe_path(path, result.signature));
    }
    return json;
}

void require_stackable(const Shape& later, const std::filesystem::path& later_input, const Shape& earlier,
                       const std::filesystem::path& earlier_input) {
    const auto without_batch = [](const Shape& shape) {
        return format_shape({shape.begin() + 1, shape.end()});
    };
    if (without_batch(later) != without_batch(earlier)) {
        throw Refusal(
            fmt::format("'{}' gives {} but '{}' gives {}, so they cannot be stacked; "
                        "start with a resize step for one size, or pool recordings to one, and {}",
                        later_input.string(), without_batch(later), earlier_input.string(),
                        without_batch(earlier), one_channel().text()));
    }
}

void require_array_target(const std::filesystem::path& array, const Provenance& provenance,
                          const std::filesystem::path& indices) {
    const std::vector<std::filesystem::path> sources = provenance.sources();
    require_npy_target(array, sources);
    require_described_target(array, sources);
    if (indices.empty()) {
        return;
    }
    require_npy_target(indices, sources);
    if (same_file(indices, array)) {
        throw Refusal(fmt::format("cannot write both the result and {} to '{}'; name two files",
                                  wording.option("indices"), array.string()));
    }
}

void export_array(const Result& result, const Provenance& provenance, const std::filesystem::path& array,
                  const Job& job, const std::filesystem::path& indices) {
    require_array_target(array, provenance, indices);
    StagedFiles files(job);
    const Fingerprint fingerprint = stage_npy(files, array, result.values);
    if (!indices.empty()) {
        stage_npy(files, indices, result.indices);
    }
    commit_described(files, {{array, fingerprint, describe_array(result, provenance)}});
}

}  // namespace scatterscope
