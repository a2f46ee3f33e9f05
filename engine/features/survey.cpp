#include "engine/features/survey.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/long_signals.h"

namespace scatterscope {
namespace {

struct SurveyedFiles {
    std::filesystem::path folder;
    std::vector<UsualRow> rows;
    std::optional<Refusal> misfit;  ///< Why the steps do not fit the last file that they did not.
    Index later_pages = 0;
    std::multiset<std::array<Index, 2>> sizes;

    void add(const FeatureRequest& wanted, const std::string& file) {
        const std::filesystem::path path = folder / file;
        const std::vector<Step>& steps = wanted.request.steps;
        Shape input;
        try {
            const Image image = open_input(path, wanted.options, wanted.request);
            input = image.shape();
            rows.push_back({row_shape(trace(steps, image.signature()).back(), steps, wanted.reduction), file,
                            image.is_signal() ? std::optional(image.sample_rate) : std::nullopt,
                            image.channel_names,
                            image.is_volume() ? std::optional(image.voxels) : std::nullopt});
            later_pages += input[0] - 1;
            sizes.insert(Signature(input).map_size());
        } catch (const Refusal& refusal) {
            // The run itself names the files that cannot be read.
            if (!input.empty()) {
                misfit = about_file(path, refusal);
            }
        }
    }
};

bool are_alike(const UsualRow& one, const UsualRow& other) {
    return one.shape == other.shape &&
           same_rate(one.sample_rate.value_or(0), other.sample_rate.value_or(0)) &&
           one.voxels.value_or(VoxelSize()).matches(other.voxels.value_or(VoxelSize()));
}

}  // namespace

std::optional<Refusal> UsualRow::mismatch(const RowShape& other_shape, const std::string& other_file) const {
    const std::string own = file.empty() ? "each of the model's images" : fmt::format("'{}'", file);
    const std::string other = other_file.empty() ? "it" : fmt::format("'{}'", other_file);
    if (shape[0] != other_shape[0]) {
        return Refusal(fmt::format("{} has {} but {} has {}, so their rows differ", other,
                                   counted(other_shape[0], "channel"), own, shape[0]),
                       file.empty() && shape[0] > 1 ? Remedy() : one_channel());
    }
    if (shape != other_shape && sample_rate) {
        return Refusal(
            fmt::format("{} gives {} but {} gives {}, so their rows differ; add a step such as "
                        "pool:mode=avg,size=4,dims=1, or take the mean",
                        other, counted(other_shape[3], "frame"), own, shape[3]));
    }
    if (shape != other_shape) {
        return Refusal(fmt::format(
            "{} gives maps of {} but {} gives {}, so their rows differ; {} with a resize step, or "
            "take the mean",
            other, format_shape({other_shape.begin() + 1, other_shape.end()}), own,
            format_shape({shape.begin() + 1, shape.end()}), file.empty() ? "train" : "start"));
    }
    return {};
}

Survey survey(const FeatureRequest& wanted, const Listing& listing, const Job& job) {
    constexpr std::size_t most_samples = 16;
    const std::vector<std::string>& images = listing.images;
    const std::size_t samples = std::min(images.size(), most_samples);
    SurveyedFiles found{listing.folder};
    for (std::size_t sample = 0; sample < samples; ++sample) {
        job.check();
        found.add(wanted, images[(2 * sample + 1) * images.size() / (2 * samples)]);
    }
    // Recordings and volumes are held to the rate or the voxels of one that was read here.
    for (auto next = images.begin(); transformed_axes(wanted.request.steps) != 2 && found.rows.empty() &&
                                     !found.misfit && next != images.end();
         ++next) {
        job.check();
        found.add(wanted, *next);
    }
    if (found.rows.empty() && found.misfit) {
        // Steps mostly fail on images that are too small, so the largest file has the best chance.
        found.add(wanted, std::ranges::max(images, {}, [&](const std::string& file) {
                      job.check();
                      std::error_code error;
                      const std::uintmax_t bytes = std::filesystem::file_size(listing.folder / file, error);
                      return error ? 0 : bytes;
                  }));
    }
    if (found.rows.empty()) {
        if (found.misfit) {
            throw found.misfit->after(fmt::format("the steps fit none of the {}s that were tried: ",
                                                  input_noun(wanted.request.steps)));
        }
        return {};
    }
    const auto count_alike = [&](const UsualRow& row) {
        return std::ranges::count_if(found.rows,
                                     [&](const UsualRow& other) { return are_alike(row, other); });
    };
    const UsualRow& usual = *std::ranges::max_element(found.rows, {}, count_alike);
    // A few odd images are skipped. Where they are over a quarter, the user has surely left out an option.
    if (4 * count_alike(usual) < 3 * std::ssize(found.rows)) {
        const UsualRow& odd =
            *std::ranges::find_if(found.rows, [&](const UsualRow& row) { return !are_alike(row, usual); });
        require_one_rate(usual.sample_rate.value_or(0), usual.file, odd.sample_rate.value_or(0), odd.file);
        require_one_voxel_size(usual.voxels.value_or(VoxelSize()), usual.file,
                               odd.voxels.value_or(VoxelSize()), odd.file);
        throw usual.mismatch(odd.shape, odd.file).value_or(Refusal("their rows differ"));
    }
    return {usual, std::ssize(images) + found.later_pages,
            *std::next(found.sizes.begin(), std::ssize(found.sizes) / 2)};
}

}  // namespace scatterscope
