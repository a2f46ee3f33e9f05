#include "engine/models/patches.h"

namespace scatterscope {

namespace {

RowShape patch_shape(const std::vector<Step>& steps, Reduction reduction, Index channels,
                     const PatchSize& size) {
    return row_shape(trace(steps, {1, channels, size[0], size[1]}).back(), steps, reduction);
}

void require_for_images(const Model& model) {
    if (transformed_axes(model.steps) != 2) {
        throw Refusal(
            fmt::format("patches, strokes and maps are for images, and a model of {} answers for whole {}s",
                        model.is_for_signals() ? "signals" : "volumes", input_noun(model.steps)));
    }
}

}  // namespace

Model model_of_patches(const FeatureRequest& wanted, Index channels, Index side, Index scales) {
    Model model = Model::blank(checked(wanted));
    const Index transform = position_of(StepRole::Transform, model.steps);
    if (transform == std::ssize(model.steps)) {
        throw Refusal("patches need a step that describes their texture, such as scatter:J=3");
    }
    require_for_images(model);
    model.of_patches = true;
    model.size.fill(
        side > 0
            ? side
            : std::max<Index>(scales * power_of_two(model.steps[transform].settings.get<Index>("J")), 16));
    model.shape = patch_shape({model.steps.begin() + transform, model.steps.end()}, model.reduction, channels,
                              model.size);
    return model;
}

TableDescription for_each_image(const FeatureSource& source, const Job& job,
                                const std::function<void(const Image&, const Job&)>& use) {
    TableDescription table = source.blank_description(job);
    table.usual.reset();
    const std::vector<std::string>& files = source.listing.images;
    for (std::size_t number = 0; number < files.size(); ++number) {
        const std::filesystem::path path = source.listing.folder / files[number];
        std::optional<Image> image;
        try {
            image = read_image(path, source.wanted.options);
            use(*image, job.part(number, number + 1, files.size()));
            table.add_rows(files[number], {}, image->values.shape()[0], {image->storage});
            if (std::string warning = warning_about(*image, source.wanted); !warning.empty()) {
                table.warnings.push_back(std::move(warning));
            }
        } catch (const Refusal& refusal) {
            table.skipped.emplace_back((image ? about_file(path, refusal) : refusal).what());
        }
    }
    table.require_rows();
    return table;
}

PatchMaker::PatchMaker(const Model& model, const Request& where, Index stride)
    : wanted_(model.request_on(where)), shape_(model.shape), size_(model.size), stride_(stride) {
    require_for_images(model);
    const Index first = model.of_patches ? position_of(StepRole::Transform, model.steps) : 0;
    before_ = wanted_.request.part(0, first);
    wanted_.request = wanted_.request.part(first, std::ssize(model.steps));
    if (first > 0 && before_.masked) {
        throw Refusal("patches cannot honour a mask after a resize or a pooling; leave out one or the other");
    }
}

const PatchGrid& PatchMaker::cut(const Tensor& images, Index page, const Job& job, Index most) {
    Signature signature(images.shape());
    signature.require_images();
    const bool has_holes = with_type(images.dtype(), [&]<class T>(T) {
        return !std::ranges::all_of(
            images.values<T>().subspan(page * images.strides()[0], images.strides()[0]),
            [](T value) { return std::isfinite(value); });
    });
    if (has_holes && !wanted_.request.masked) {
        throw Refusal("it holds NaN or infinity", Remedy{"non_finite", {"mask"}});
    }
    grid_.image = {images.rows(), images.columns()};
    std::tie(images_, page_) = std::pair(&images, page);
    if (!before_.steps.empty()) {
        Result result = executor_->compute(
            before_, copy_of_region(images, {{page, 1}, {0, images.rows()}, {0, images.columns()}}),
            job.quiet());
        resized_ = std::move(result.values);
        signature = result.signature;
        std::tie(images_, page_) = std::pair(&resized_, 0);
    }
    const PatchSize sides{images_->rows(), images_->columns()};
    if (sides[0] < size_[0] || sides[1] < size_[1]) {
        throw Refusal(fmt::format("it is {}x{}, and so smaller than a patch of {}x{}", sides[0], sides[1],
                                  size_[0], size_[1]));
    }
    const RowShape own = patch_shape(wanted_.request.steps, wanted_.reduction, images.shape()[1], size_);
    if (const std::optional<Refusal> reason = UsualRow{shape_}.mismatch(own, {})) {
        throw Refusal(*reason);
    }
    const auto thinned = most > 0 ? static_cast<Index>(std::sqrt(sides[0] * sides[1] / most)) : 0;
    for (int axis = 0; axis < 2; ++axis) {
        const Index room = sides[axis] - size_[axis];
        const Index steps =
            ceil_div(room, std::max(stride_ > 0 ? stride_ : ceil_div(size_[axis], 4), thinned));
        grid_.counts[axis] = steps + 1;
        spacings_[axis] = steps > 0 ? fraction_done(room, steps) : 1;
        grid_.centres[axis] =
            signature.placements()[axis].then({static_cast<double>(size_[axis] - 1) / 2, spacings_[axis]});
    }
    return grid_;
}

void PatchMaker::for_each_place(const Job& job,
                                const std::function<void(Index, std::span<const double>)>& take) {
    const Index bytes = dtype_bytes(images_->dtype());
    const Index channels = images_->shape()[1];
    const auto most_bytes = static_cast<Index>(std::min(8e6, wanted_.request.memory_limit / 16));
    const Index at_once = std::max<Index>(most_bytes / (bytes * channels * size_[0] * size_[1]), 1);
    const auto start = [&](int axis, Index place) {
        return std::lround(static_cast<double>(place) * spacings_[axis]);
    };
    const Shape& strides = images_->strides();
    RowMaker maker(wanted_, executor_);
    maker.keeps_undefined = true;
    for (Index first = 0, done = 0; first < grid_.count(); first += at_once) {
        Tensor patches({std::min(at_once, grid_.count() - first), channels, size_[0], size_[1]},
                       images_->dtype());
        const Index end = first + patches.shape()[0];
        for (Index place = first; place < end; ++place) {
            const Index offset = page_ * strides[0] + start(0, place / grid_.counts[1]) * strides[2] +
                                 start(1, place % grid_.counts[1]) * strides[3];
            copy_values({&images_->bytes()[offset * bytes], images_->dtype(),
                         Shape{1, channels, size_[0], size_[1]}, strides},
                        &patches.bytes()[(place - first) * patches.strides()[0] * bytes],
                        Layout::ChannelsFirst);
        }
        maker.make_rows(patches, job.part(first, end, grid_.count()), [&](const FeatureRows& rows) {
            for (Index row = 0; row < rows.count; ++row) {
                take(done++, rows.row(row));
            }
        });
    }
}

}  // namespace scatterscope
