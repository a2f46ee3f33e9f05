#include "ui/document/folder_sample.h"

#include "engine/features/listing.h"
#include "engine/io/long_signals.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

Signature signature_in_file(const std::filesystem::path& path, const InputOptions& options) {
    const InputKind kind = kind_of_file(qt(path), options.axes);
    if (kind == InputKind::Image) {
        return {};
    }
    try {
        const Request streaming{.steps = {parse_step("scatter1d:J=1")}};  // A long recording stays unread.
        return open_input(path, options_for_kind(kind, options),
                          kind == InputKind::Signal ? streaming : Request())
            .signature();
    } catch (const Refusal&) {
        // Any size will do, since computing it will say what is wrong.
        return kind == InputKind::Signal ? Signature{1, 1, 4096} : Signature{1, 1, 32, 32, 32};
    }
}

}  // namespace

FolderSample sample_of_folder(const QStringList& sources, const InputOptions& options,
                              const std::filesystem::path& labels, const Job& job) {
    constexpr Index most_files = 7;
    Listing listing;
    try {
        // A series among the files is one volume, but a data set that is a single series can only be of its
        // slices.
        const bool for_volumes =
            options.axes != "bhw" && (sources.size() > 1 || !is_series_folder(sources.value(0)));
        listing = list_images(native_list(sources), {file_of(options.mask), labels}, job, for_volumes);
    } catch (const Refusal&) {
        return {};
    }
    const Index files = std::ssize(listing.images);
    const Index count = std::min(files, most_files);
    const auto shortest_side = [](const FolderSample& each) {
        return std::ranges::min(each.signature.lengths(Axis::Role::Space));
    };
    ForEachKind<std::vector<FolderSample>> found;
    // It stops once half are images, since no other kind can then be the most.
    for (Index tried = 0; tried < count && 2 * std::ssize(found.image) < count; ++tried) {
        job.check();
        const std::filesystem::path file =
            listing.folder / listing.images[(2 * tried + 1) * files / (2 * count)];
        const Signature signature = signature_in_file(file, options);
        found[kind_of(signature)].push_back({signature, absolute_path(qt(file))});
    }
    const std::vector<FolderSample>& most =
        found.signal.size() > found.volume.size() ? found.signal : found.volume;
    return 2 * std::ssize(most) > count ? std::ranges::min(most, {}, shortest_side) : FolderSample();
}

}  // namespace scatterscope::ui
