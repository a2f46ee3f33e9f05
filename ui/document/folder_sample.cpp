#include "ui/document/folder_sample.h"

#include "engine/features/listing.h"
#include "engine/io/long_signals.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {
namespace {

Signature signature_in_file(const std::filesystem::path& path, const InputOptions& options) {
    constexpr Index unknown_length = 4096;
    const bool holds_signals = is_signal_file(qt(path));
    try {
        const Request streaming{.steps = {parse_step("scatter1d:J=1")}};  // A long recording stays unread.
        return holds_signals || ending_of(path) == ".npy"
                   ? open_input(path, options_for_kind(true, options), streaming).signature()
                   : Signature();
    } catch (const Refusal&) {
        return holds_signals ? Signature{1, 1, unknown_length} : Signature();  // Computing it will say why.
    }
}

}  // namespace

FolderSample sample_of_folder(const QStringList& sources, const InputOptions& options,
                              const std::filesystem::path& labels, const Job& job) {
    constexpr Index most_files = 7;
    std::vector<std::filesystem::path> inputs;
    std::ranges::transform(sources, std::back_inserter(inputs), native);
    Listing listing;
    try {
        listing = list_images(inputs, {file_of(options.mask), labels}, job);
    } catch (const Refusal&) {
        return {};
    }
    const Index files = std::ssize(listing.images);
    const Index count = std::min(files, most_files);
    std::vector<FolderSample> recordings;
    // Most must be recordings, so it stops once half are not.
    for (Index tried = 0; tried < count && 2 * (tried - std::ssize(recordings)) < count; ++tried) {
        job.check();
        const std::filesystem::path file =
            listing.folder / listing.images[(2 * tried + 1) * files / (2 * count)];
        if (Signature found = signature_in_file(file, options); found.is_signal()) {
            recordings.push_back({std::move(found), absolute_path(qt(file))});
        }
    }
    const auto length = [](const FolderSample& each) { return each.signature.columns().length; };
    return 2 * std::ssize(recordings) > count ? std::ranges::min(recordings, {}, length) : FolderSample();
}

}  // namespace scatterscope::ui
