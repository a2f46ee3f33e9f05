#include "engine/features/listing.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/features/feature_table.h"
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
            throw Refusal(fmt::format("cannot read the folder '{}': {}", folder.string(), error.message()));
        }
        if (error) {
            files.push_back(prefix);
        }
        trail_.pop_back();
    }

    std::vector<std::string> files;

private:
    void visit(const fs::directory_entry& entry, const std::string& prefix) {
        const std::string name = entry.path().filename().string();
        std::error_code ignored;
        if (name.starts_with('.') || name == "__MACOSX") {
            return;
        }
        if (entry.is_directory(ignored)) {
            enter(entry.path(), prefix + name + "/");
        } else if (seems_an_image(entry) && !is_feature_table(entry.path())) {
            files.push_back(prefix + name);
        }
    }

    const Job& job_;
    std::vector<fs::path> trail_;
};

}  // namespace

std::vector<std::string> list_images(const fs::path& folder, const Job& job) {
    Walk walk(job);
    walk.enter(folder, {});
    if (walk.files.empty()) {
        throw Refusal(fmt::format("there are no images in '{}' or under it", folder.string()));
    }
    std::ranges::sort(walk.files);
    return std::move(walk.files);
}

std::string label_of(const std::string& file) {
    return fs::path(file).parent_path().filename().string();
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
