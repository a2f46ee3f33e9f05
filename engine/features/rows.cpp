#include "engine/features/rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/io/long_signals.h"

namespace scatterscope {
namespace {

/// Asking the disk about every file would be slow in a large folder.
void require_not_an_image(const std::filesystem::path& table, const Listing& listing) {
    const std::filesystem::path name = destination_of(table).filename();
    for (const std::string& file : listing.images) {
        if (const auto own = std::filesystem::path(file).filename(); own == name || own == table.filename()) {
            require_writable(table, {listing.folder / file});
        }
    }
}

}  // namespace

FeatureRequest checked(FeatureRequest wanted) {
    wanted.request.require_backend();
    wanted.options = reading_for(wanted.request.steps, wanted.options);
    wanted.request.masked = wanted.options.masks();
    require_maskable(wanted.request);
    require_reducible(wanted.request.steps, wanted.reduction, wanted.log_floor);
    if (wanted.reduction != Reduction::None) {
        wanted.request = for_means(wanted.request);
    }
    if (wanted.labels.table.empty() && wanted.labels != LabelOptions()) {
        throw Refusal("a column of labels or groups needs a table, from " + wording.option("labels"));
    }
    return wanted;
}

FeatureSource::FeatureSource(FeatureRequest request, const Job& job, std::optional<Survey> known)
    : wanted(checked(std::move(request))),
      listing(list_images(wanted.inputs, {file_of(wanted.options.mask), wanted.labels.table}, job,
                          wanted.options.reads_volumes())),
      labels(listing.images, listing.named) {
    if (!wanted.table.empty()) {
        require_not_an_image(wanted.table, listing);
    }
    if (!wanted.labels.table.empty()) {
        label_table = std::make_shared<const LabelTable>(wanted.labels, listing, job);
        for (std::string& file : std::exchange(listing.images, {})) {
            if (label_table->names(file)) {
                listing.images.push_back(std::move(file));
            } else {
                unlabelled.push_back(
                    fmt::format("'{}' has no label in '{}'", file, wanted.labels.table.filename().string()));
            }
        }
    }
    surveyed = known ? std::move(*known) : survey(wanted, listing, job);
    if (surveyed.usual && surveyed.usual->sample_rate && !surveyed.usual->file.empty()) {
        wanted.options.required_rate = {*surveyed.usual->sample_rate, surveyed.usual->file};
        wanted.options.required_order = surveyed.usual->channel_names;
    }
    if (surveyed.usual && surveyed.usual->voxels) {
        wanted.options.required_voxels = {*surveyed.usual->voxels, surveyed.usual->file};
    }
}

TableDescription FeatureSource::blank_description(const Job& job) const {
    TableDescription description{
        .folder = listing.folder.generic_string(),
        .shard = wanted.shard,
        .skipped = wanted.shard.number == 1 ? unlabelled : std::vector<std::string>(),
        .passed_over = listing.passed_over,
        .usual = surveyed.usual,
        .labelling = labels,
        .label_table = label_table,
        .exports = listing.exports};
    if (wanted.shard.count > 1) {
        description.contents = shard_contents(listing, wanted.shard.count, job);
    }
    description.settings = settings();
    description.settings["listing"] =
        fmt::format("{:016x}", digest(fmt::to_string(fmt::join(listing.images, "\n"))));
    if (label_table) {
        const auto& [table, label_column, group_column] = label_table->chosen;
        description.settings["labels"] = {{"table", Fingerprint::of(table, job)},
                                          {"label_column", label_column},
                                          {"group_column", group_column}};
        description.notes = label_table->notes;
    }
    return description;
}

Json FeatureSource::settings() const {
    Json settings{{"steps", step_texts(wanted.request.steps)},
                  {"reduce", name_of(wanted.reduction, reduction_names)},
                  {"colour", name_of(wanted.options.colour, colour_names)},
                  {"non_finite", name_of(wanted.options.non_finite, non_finite_names)},
                  {"axes", wanted.options.axes},
                  {"backend", wanted.request.backend},
                  {"dtype", dtype_name(wanted.request.dtype)}};
    // These are left out at their defaults, so that shards and journals from before they existed still match.
    if (wanted.options.fits_rows == FitsRows::Stored) {
        settings["fits_rows"] = name_of(FitsRows::Stored, fits_rows_names);
    }
    if (wanted.reduction == Reduction::Log && wanted.log_floor != default_log_floor) {
        settings["log_floor"] = wanted.log_floor;
    }
    if (!wanted.options.mask.empty()) {
        settings["mask"] = Fingerprint::of(file_of(wanted.options.mask), {});
    }
    if (const std::string choice = choice_in(wanted.options.mask); !choice.empty()) {
        settings["mask_image"] = choice;
    }
    if (wanted.options.invert_mask) {
        settings["invert_mask"] = true;
    }
    if (sample_rate() > 0) {
        settings["sample_rate"] = sample_rate();
    }
    if (const auto& required = wanted.options.required_voxels; required && required->first.known()) {
        settings["voxel_size"] = required->first.text();
    }
    if (!wanted.options.stored_voxels.empty()) {
        settings["stored_voxels"] = wanted.options.stored_voxels;
    }
    if (!wanted.options.columns.empty()) {
        settings["columns"] = wanted.options.columns;
    }
    return settings;
}

std::optional<Image> FeatureSource::read_beside(const std::string& file, std::size_t readers) const {
    InputOptions options = wanted.options;
    options.memory_limit /= 4 * static_cast<double>(readers);
    try {
        return open_input(listing.folder / file, options, wanted.request);
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

Image FeatureSource::read_alone(const std::string& file) const {
    return open_input(listing.folder / file, wanted.options, wanted.request);
}

std::string warning_about(const Image& image, const FeatureRequest& wanted) {
    Signature known = image.unread ? image.unread->signature() : image.signature();
    if (wanted.reduction != Reduction::None ||
        std::ranges::any_of(wanted.request.steps, [](const Step& step) { return step.traits().global; })) {
        known.warn_of_means();
    }
    return fmt::to_string(fmt::join(known.warnings, "; "));
}

RowMaker::RowMaker(const FeatureRequest& wanted, std::shared_ptr<Executor> executor)
    : wanted_(wanted), request_(wanted.request), executor_(std::move(executor)) {
    // Every reduction starts from the mean of each map. A GPU takes it, so that whole maps are not
    // downloaded.
    if (wanted.reduction != Reduction::None && !find_backend(request_.backend).devices.empty() &&
        transform_of(request_.steps).path_count > 0) {
        request_.steps.push_back(
            parse_step("pool:mode=avg,size=1")
                .with("dims", Index{transform_of(request_.steps).scatters_signals ? 1 : 2}));
    }
}

void RowMaker::make_rows(const Image& image, const Job& job, const Take& take) {
    if (image.unread) {
        hand_over(
            compute_unread(wanted_.request, image, *executor_, job, wanted_.reduction != Reduction::None),
            image.shape()[0] > 1 ? std::optional<Index>(0) : std::nullopt, take);
    } else {
        make_rows(image.values, job, take, image.voxels);
    }
}

void RowMaker::hand_over(const Result& result, std::optional<Index> first_page, const Take& take) {
    const FeatureRows rows = reduce(result, wanted_.reduction, wanted_.log_floor);
    if (!keeps_undefined) {
        require_finite(rows, request_.dtype, first_page);
    }
    compute_ms += result.compute_ms;
    take(rows);
}

void RowMaker::make_rows(const Tensor& pages, const Job& job, const Take& take, const VoxelSize& voxels) {
    const double most_bytes =
        std::min(64e6, (request_.memory_limit - static_cast<double>(pages.bytes().size())) / 16);
    Shape shape = pages.shape();
    const Index count = std::exchange(shape[0], 1);
    Signature known(shape);
    voxels.place_on(known);
    const Index page_bytes = pages.strides()[0] * dtype_bytes(pages.dtype());
    const Index map_bytes = count > 1 ? element_count(trace(wanted_.request.steps, known).back().shape()) *
                                            dtype_bytes(pages.dtype())
                                      : 0;
    const auto at_once = std::max<Index>(static_cast<Index>(most_bytes) / (page_bytes + map_bytes), 1);
    for (Index first = 0; first < count; first += shape[0]) {
        known.axes[0].length = shape[0] = std::min(at_once, count - first);
        const Result result = executor_->compute(
            request_,
            {TensorView{&pages.bytes()[first * page_bytes], pages.dtype(), shape, pages.strides()}, known},
            job.part(first, first + shape[0], count));
        hand_over(result, count > 1 ? std::optional(first) : std::nullopt, take);
    }
}

}  // namespace scatterscope
