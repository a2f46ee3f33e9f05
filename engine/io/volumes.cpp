// From the pages that a decoder gives to volumes, with the voxels that were asked for.

#include "engine/io/input.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

bool is_read_as_volumes(const Image& pages, const InputOptions& options) {
    const Slices::Kind kind = pages.slices.kind;
    if (pages.shape().size() != 4 || pages.shape()[0] == 1 || pages.slices.depth == 1) {
        return false;
    }
    if (kind == Slices::Kind::Volume) {
        return options.axes != "bhw" && options.axes != "bchw";
    }
    return options.names_depth() || (kind == Slices::Kind::Stack && options.reads_volumes());
}

/// [B·D,C,H,W] as [B,C,D,H,W].
Tensor stacked_in_depth(Tensor pages, Index depth, double memory_limit) {
    const Index channels = pages.shape()[1];
    const Shape shape{pages.shape()[0] / depth, channels, depth, pages.rows(), pages.columns()};
    if (channels == 1) {
        return std::move(pages).reshaped(shape);
    }
    require_memory(2 * static_cast<double>(pages.bytes().size()), memory_limit, "stacking its channels",
                   "save each in a file of its own");
    const Shape& own = pages.strides();
    const Shape strides{depth * own[0], own[1], own[0], own[2], own[3]};
    return copy_of({pages.data(), pages.dtype(), shape, strides});
}

void resample_voxels(Image& volumes, const InputOptions& options) {
    const VoxelSize& stored = volumes.voxels;
    const VoxelSize wanted = VoxelSize::parse(options.voxel_size, "voxel_size",
                                              stored.known() ? stored.units[2] : VoxelSize::unnamed);
    const std::optional own = stored.known() ? stored.in(wanted.units[2]) : wanted;
    if (!own) {
        throw Refusal(
            fmt::format("its voxels are {}, so they cannot be resampled to {}", stored.words(),
                        options.voxel_size),
            Remedy{"stored_voxels", {"cubes"}, " to take them as that, or give it their three sides"});
    }
    Factors scales(3, 1.0);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!VoxelSize::same_side(own->sides[axis], wanted.sides[axis])) {
            // A length is rounded down, and must not lose a voxel to the rounding of a file's sides.
            scales[axis] = own->sides[axis] / wanted.sides[axis] * (1 + 1e-6);
        }
        const double length = static_cast<double>(volumes.shape()[axis + 2]) * scales[axis];
        if (length < 1 || length > 1e6) {
            throw Refusal(
                fmt::format("its voxels are {}, so at {} it would be {:.3g} voxels across; check the unit",
                            stored.words(), wanted.text(), length));
        }
    }
    if (scales != Factors(3, 1.0)) {
        // Files are read side by side, so each takes one thread.
        const Request request{.steps = {parse_step("resize:dims=3,antialias=true").with("scale", scales)},
                              .threads = 1,
                              .dtype = options.dtype,
                              .memory_limit = options.memory_limit};
        try {
            volumes.values = Executor().compute(request, volumes.values, {}).values;
        } catch (const Refusal& refusal) {
            throw refusal.after(fmt::format("its voxels cannot be resampled to {}: ", wanted.text()));
        }
        volumes.encoding += ", resampled from voxels of " + stored.words();
    }
    volumes.voxels = wanted;
}

}  // namespace

void settle_volumes(Image& image, const InputOptions& options) {
    const bool was_pages = is_read_as_volumes(image, options);
    if (was_pages) {
        const Index depth = image.slices.depth > 0 ? image.slices.depth : image.shape()[0];
        image.values = stacked_in_depth(std::move(image.values), depth, options.memory_limit);
    }
    if (!image.is_volume() || options.region) {
        image.voxels = {};
        return;
    }
    constexpr double most_skew_degrees = 0.5;
    if (options.stored_voxels == "cubes") {
        image.voxels = {};
    } else if (!options.stored_voxels.empty()) {
        image.voxels = VoxelSize::parse(options.stored_voxels, "stored_voxels");
    } else if (image.slices.skew_degrees > most_skew_degrees) {
        throw Refusal(
            fmt::format("its axes are {:.3g}° from right angles, as with a tilted gantry or a crystal's "
                        "cell; regrid it first",
                        image.slices.skew_degrees),
            Remedy{"stored_voxels", {"cubes"}, " to take its voxels as cubes all the same"});
    } else if (was_pages && options.wants_volumes && !image.voxels.known()) {
        image.add_warning("gives no voxel size, so its voxels are taken as cubes");
    }
    std::ranges::transform(image.voxels.units, image.voxels.units.begin(), as_text);
    image.voxels = image.voxels.in_one_unit();
    if (!options.voxel_size.empty()) {
        resample_voxels(image, options);
    }
    if (options.required_voxels) {
        require_one_voxel_size(options.required_voxels->first, options.required_voxels->second, image.voxels,
                               {});
    }
}

}  // namespace scatterscope
