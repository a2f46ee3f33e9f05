#include "engine/features/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <fstream>

#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/features/origin.h"
#include "engine/io/dicom_series.h"
#include "engine/io/file_names.h"
#include "engine/io/input.h"
#include "engine/io/staged_files.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

/// The images under one input. Refuses a folder that has none.
class FolderSearch {
public:
    FolderSearch(const fs::path& folder, const Companions& companions, bool for_volumes,
                 EndingCounts& passed_over, const Job& job)
        : companions_(companions), for_volumes_(for_volumes), passed_over_(passed_over), job_(job) {
        naming_file(folder, [&] { refuse_foreign_format(folder); });
        enter(folder, {});
        // Beside images or sound, a table is more likely to be about them than to be a signal.
        if (images.empty() && !tables_.empty()) {
            std::ranges::for_each(tables_, [&](const std::string& name) {
                if (const auto count = passed_over.find(ending_of(name)); --count->second == 0) {
                    passed_over.erase(count);
                }
            });
            images[Origin::User] = std::move(tables_);
        }
        if (images.empty()) {
            throw Refusal(
                fmt::format("there are no images or signals in '{}' or under it{}{}", folder.string(),
                            companions.mask.empty() ? "" : " to mask",
                            passed_over.empty() ? "" : ", only other files: " + format_endings(passed_over)));
        }
    }

    std::map<Origin, std::vector<std::string>> images;

private:
    void enter(const fs::path& folder, const std::string& prefix) {
        std::error_code error;
        // A link back to a folder on the way here would never end.
        if (std::ranges::any_of(
                trail_, [&](const fs::path& above) { return fs::equivalent(above, folder, error); })) {
            return;
        }
        std::vector<fs::directory_entry> entries;
        std::set<std::string> names;
        for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
             next.increment(error)) {
            job_.check();
            names.insert(entries.emplace_back(*next).path().filename().string());
        }
        if (error && prefix.empty()) {
            throw Refusal(fmt::format("cannot read '{}': {}", folder.string(), error.message()));
        }
        if (error) {
            images[Origin::User].push_back(prefix);
        }
        trail_.push_back(folder);
        for (const fs::directory_entry& entry : entries) {
            job_.check();
            visit(entry, prefix, names);
        }
        trail_.pop_back();
    }

    void visit(const fs::directory_entry& entry, const std::string& prefix,
               const std::set<std::string>& names) {
        const std::string name = entry.path().filename().string();
        const auto is = [&](const fs::path& file) {
            return name == file.filename() && same_file(entry.path(), file);
        };
        if (name.starts_with('.') || name == "__MACOSX" || is(companions_.mask) || is(companions_.labels)) {
            return;
        }
        if (const std::string text = as_text(name); text != name && names.contains(text)) {
            throw Refusal(fmt::format("two names would both be written as '{}{}'; rename one", prefix, text));
        }
        std::error_code ignored;
        if (for_volumes_ && entry.is_directory(ignored) && is_dicom_series(entry.path())) {
            images[Origin::User].push_back(prefix + name);
        } else if (entry.is_directory(ignored)) {
            enter(entry.path(), prefix + name + "/");
        } else if (const Origin origin =
                       seems_an_image(entry) ? origin_of(entry.path(), names) : Origin::Table;
                   origin != Origin::Table) {
            images[origin].push_back(prefix + name);
        } else {
            ++passed_over_[as_text(ending_of(name))];
            if (is_text_table(name) && ending_of(name) != ".txt" &&
                origin_of(entry.path(), names) == Origin::User) {
                tables_.push_back(prefix + name);
            }
        }
    }

    const Companions& companions_;
    bool for_volumes_;
    EndingCounts& passed_over_;
    const Job& job_;
    std::vector<fs::path> trail_;
    std::vector<std::string> tables_;
};

}  // namespace

std::string format_endings(const EndingCounts& counts) {
    std::vector<std::string> words;
    for (const auto& [ending, count] : counts) {
        words.push_back(fmt::format("{} {}", count, ending.empty() ? "with no ending" : ending));
    }
    return fmt::to_string(fmt::join(words, ", "));
}

Listing list_images(const std::vector<fs::path>& inputs, const Companions& companions, const Job& job,
                    bool for_volumes) {
    if (inputs.empty()) {
        throw Refusal("there are no images; name a folder or files");
    }
    const bool alone = inputs.size() == 1;
    Listing all;
    Index files = 0;
    std::vector<std::string> views;  // A folder of maps is easily named along with the classes, as by data/*.
    for (const fs::path& input : inputs) {
        if (std::error_code ignored;
            fs::is_regular_file(file_of(input), ignored) || (for_volumes && is_dicom_series(input))) {
            const fs::path own = input.has_filename() ? input : input.parent_path();
            all.folder = alone ? own.parent_path() : "";
            ++files;
            all.named.insert(all.images.emplace_back((alone ? own.filename() : own).generic_string()));
            continue;
        }
        all.folder = alone ? input : "";
        FolderSearch found(input, companions, for_volumes, all.passed_over, job);
        for (const auto& [origin, names] : found.images) {
            all.exports += std::ssize(names);
        }
        auto& [origin, names] = *found.images.begin();
        std::ranges::sort(names);
        std::ranges::transform(
            names, std::back_inserter(origin == Origin::View ? views : all.images),
            [&](const std::string& name) { return alone ? name : (input / name).generic_string(); });
    }
    if (all.images.empty()) {
        all.images = std::move(views);
    }
    all.exports -= std::ssize(all.images) - files;
    return all;
}

std::uint32_t partial_checksum(const fs::path& file, std::uintmax_t bytes) {
    std::error_code error;
    if (fs::is_directory(file, error)) {
        constexpr std::uintmax_t of_a_slice = 1024;
        std::uint32_t sum = 0;
        for (fs::directory_iterator next(file, error); !error && next != fs::directory_iterator();
             next.increment(error)) {
            std::error_code ignored;
            sum += next->is_regular_file(ignored) ? partial_checksum(next->path(), of_a_slice) : 0;
        }
        return sum;
    }
    const std::uintmax_t size = fs::file_size(file_of(file), error);
    if (error) {
        return 0;
    }
    std::string middle(std::min(size, bytes), '\0');
    std::ifstream(file_of(file), std::ios::binary)
        .seekg(static_cast<std::streamoff>((size - middle.size()) / 2))
        .read(middle.data(), std::ssize(middle));
    Fingerprint sample;
    sample.add(bytes_of(middle));
    return sample.crc32;
}

Shard Shard::parse(std::string_view text) {
    constexpr Index most = 1'000'000;
    const std::vector<std::string_view> parts = split(text, '/');
    const Shard shard{parse_number<Index>(parts.front()).value_or(0),
                      parse_number<Index>(parts.back()).value_or(0)};
    if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count || shard.count > most) {
        throw Refusal(fmt::format("{} must be K/N with K from 1 to N, as in 1/8, not '{}'",
                                  wording.option("shard"), text));
    }
    return shard;
}

std::vector<std::string> Shard::of(const std::vector<std::string>& files) const {
    return {files.begin() + std::ssize(files) * (number - 1) / count,
            files.begin() + std::ssize(files) * number / count};
}

std::vector<std::uint32_t> shard_contents(const Listing& listing, Index count, const Job& job) {
    // Every shard does this, so it cannot read the whole folder.
    constexpr Index most_files = 1024;
    const Index bytes = 64'000'000 / std::min<Index>(std::ssize(listing.images), most_files);
    std::vector<std::uint32_t> contents(count);
    for (Index shard = 0; shard < count; ++shard) {
        const std::vector<std::string> files = Shard{shard + 1, count}.of(listing.images);
        const Index samples = std::min<Index>(std::ssize(files), ceil_div(most_files, count));
        for (Index sample = 0; sample < samples; ++sample) {
            job.check();
            const std::string& file = files[sample * std::ssize(files) / samples];
            contents[shard] = 31 * contents[shard] + partial_checksum(listing.folder / file, bytes);
        }
    }
    return contents;
}

}  // namespace scatterscope
