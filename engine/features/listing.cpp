#include "engine/features/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/features/feature_table.h"
#include "engine/io/file_names.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

class Walk {
public:
    explicit Walk(const Job& job) : job_(job) {}

    void enter(const fs::path& folder, const std::string& prefix) {
        std::error_code error;
        // A link back to a folder on the way here would never end.
        const fs::path real = fs::canonical(folder, error);
        if (std::ranges::count(trail_, real) > 0) {
            return;
        }
        trail_.push_back(real);
        for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
             next.increment(error)) {
            job_.check();
            visit(*next, prefix);
        }
        if (error && prefix.empty()) {
            throw Refusal(fmt::format("cannot read '{}': {}", folder.string(), error.message()));
        }
        if (error) {
            found.images.push_back(prefix);
        }
        trail_.pop_back();
    }

    Listing found;

private:
    void visit(const fs::directory_entry& entry, const std::string& prefix) {
        const std::string name = entry.path().filename().string();
        std::error_code ignored;
        if (name.starts_with('.') || name == "__MACOSX") {
            return;
        }
        if (const std::string text = as_text(name);
            text != name && fs::exists(entry.path().parent_path() / text, ignored)) {
            throw Refusal(fmt::format("two names would both be written as '{}{}'; rename one", prefix, text));
        }
        if (entry.is_directory(ignored)) {
            enter(entry.path(), prefix + name + "/");
        } else if (seems_an_image(entry) && !is_feature_table(entry.path())) {
            found.images.push_back(prefix + name);
        } else {
            ++found.passed_over[as_text(ending_of(name))];
        }
    }

    const Job& job_;
    std::vector<fs::path> trail_;
};

Listing list_folder(const fs::path& folder, const Job& job) {
    naming_file(folder, [&] { refuse_foreign_format(folder); });
    Walk walk(job);
    walk.enter(folder, {});
    Listing& found = walk.found;
    if (found.images.empty()) {
        throw Refusal(fmt::format(
            "there are no images in '{}' or under it{}", folder.string(),
            found.passed_over.empty() ? "" : ", only other files: " + format_endings(found.passed_over)));
    }
    std::ranges::sort(found.images);
    return std::move(found);
}

}  // namespace

std::string format_endings(const EndingCounts& counts) {
    std::vector<std::string> words;
    for (const auto& [ending, count] : counts) {
        words.push_back(fmt::format("{} {}", count, ending.empty() ? "with no ending" : ending));
    }
    return fmt::to_string(fmt::join(words, ", "));
}

Listing list_images(const std::vector<fs::path>& inputs, const Job& job) {
    if (inputs.empty()) {
        throw Refusal("there are no images; name a folder or files");
    }
    const bool alone = inputs.size() == 1;
    Listing all;
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; fs::is_regular_file(file_of(input), ignored)) {
            all.folder = alone ? input.parent_path() : "";
            all.named.insert(all.images.emplace_back(alone ? input.filename() : input));
            continue;
        }
        all.folder = alone ? input : "";
        const Listing found = list_folder(input, job);
        std::ranges::transform(found.images, std::back_inserter(all.images), [&](const std::string& name) {
            return alone ? name : (input / name).string();
        });
        for (const auto& [ending, count] : found.passed_over) {
            all.passed_over[ending] += count;
        }
    }
    return all;
}

std::string label_of(const std::string& file) {
    return fs::path(file).parent_path().filename().string();
}

std::string stem_of(const std::string& file) {
    const std::string name = fs::path(file).filename();
    return name.substr(0, name.size() - ending_of(name).size());
}

Shard Shard::parse(std::string_view text) {
    constexpr Index most = 1'000'000;
    const std::vector<std::string_view> parts = split(text, '/');
    const Shard shard{parse_number<Index>(parts.front()).value_or(0),
                      parse_number<Index>(parts.back()).value_or(0)};
    if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count || shard.count > most) {
        throw Refusal(fmt::format("--shard must be K/N with K from 1 to N, as in 1/8, not '{}'", text));
    }
    return shard;
}

std::vector<std::string> Shard::of(const std::vector<std::string>& files) const {
    return {files.begin() + std::ssize(files) * (number - 1) / count,
            files.begin() + std::ssize(files) * number / count};
}

}  // namespace scatterscope
