#include "engine/io/dicom_series.h"

#include "engine/core/installation.h"

namespace scatterscope {
namespace {

constexpr auto no_dicom_module = "use NIfTI or .npy, because the module for DICOM did not load";

/// In the order of their names.
std::vector<std::filesystem::directory_entry> visible_entries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::directory_entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator next(folder, error);
         !error && next != std::filesystem::directory_iterator(); next.increment(error)) {
        if (!next->path().filename().string().starts_with('.')) {
            entries.push_back(*next);
        }
    }
    std::ranges::sort(entries);
    return entries;
}

/// Its name counts too, so that a slice that is damaged is not passed over.
bool seems_dicom(const std::filesystem::path& file) {
    const Format* const format = format_of(file);
    return format != nullptr ? format->name == "dicom" : ending_of(file) == ".dcm";
}

}  // namespace

bool is_dicom_series(const std::filesystem::path& folder) {
    constexpr std::size_t most_looks = 16;
    const std::vector entries = visible_entries(folder);
    std::error_code ignored;
    if (std::ranges::any_of(entries, [&](const auto& entry) { return entry.is_directory(ignored); })) {
        return false;
    }
    std::vector<std::filesystem::path> files;
    const std::size_t looks = std::min(entries.size(), most_looks);
    for (std::size_t look = 0; look < looks; ++look) {
        if (const std::filesystem::path& file = entries[look * entries.size() / looks]; seems_dicom(file)) {
            files.push_back(file);
        }
    }
    return files.size() > 1 && load_module<decltype(scatterscope_share_a_series)>(
                                   "dicom", "scatterscope_share_a_series", no_dicom_module)(files);
}

Image decode_dicom_series(const std::filesystem::path& folder, const InputOptions& options) {
    std::vector<std::filesystem::path> files;
    Index others = 0;
    for (const std::filesystem::directory_entry& entry : visible_entries(folder)) {
        if (seems_dicom(entry)) {
            files.push_back(entry);
        } else if (std::error_code ignored; seems_an_image(entry) || entry.is_directory(ignored)) {
            ++others;
        }
    }
    if (files.empty()) {
        throw Refusal("it is a folder, and holds no DICOM series; name an image or a .npy file");
    }
    Image image;
    load_module<decltype(scatterscope_decode_series)>("dicom", "scatterscope_decode_series", no_dicom_module)(
        files, options, image);
    if (others > 0) {
        image.add_warning(fmt::format(
            "holds other images or folders beside its DICOM series, {} in all, which were not read", others));
    }
    return image;
}

}  // namespace scatterscope
