#include "engine/features/name_index.h"

#include "engine/core/text.h"
#include "engine/io/input.h"

namespace scatterscope {
namespace {

/// The whole path first, and its last name last.
std::vector<std::string> tails_of(const std::string& path) {
    std::vector<std::string> tails{path};
    for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
        tails.push_back(path.substr(slash + 1));
    }
    return tails;
}

}  // namespace

std::string loosely(std::string name) {
    if (!name.empty() && name.find_first_not_of("0123456789") == std::string::npos) {
        name.erase(0, std::min(name.find_first_not_of('0'), name.size() - 1));
    }
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name;
}

NameIndex::NameIndex(const Listing& listing) : listing_(listing) {
    const std::filesystem::path folder = absolute(listing.folder / ".");
    for (Index file = 0; file < std::ssize(listing.images); ++file) {
        const std::string path = as_text((folder / listing.images[file]).lexically_normal().generic_string());
        for (const std::string& name : std::set{path, path.substr(0, path.size() - ending_of(path).size())}) {
            for (const std::string& tail : tails_of(name)) {
                exact_[tail].push_back(file);
                loose_[loosely(tail)].push_back(file);
            }
        }
    }
}

NameIndex::Match NameIndex::find_file(const std::string& name) const {
    for (const std::string& tail : tails_of(name)) {
        const auto loose = loose_.find(loosely(tail));
        if (loose == loose_.end()) {
            continue;
        }
        const auto exact = exact_.find(tail);
        const std::vector<Index>& files = exact != exact_.end() ? exact->second : loose->second;
        // Folders may be dropped only from above the input, so that cat/1.png is never dog/1.png.
        const Index depth =
            std::ranges::count(tail, '/') - std::ranges::count(listing_.images[files.front()], '/');
        if (tail != name && depth < 0) {
            break;
        }
        // Two files are enough to show that a name is ambiguous.
        return {
            {files.begin(), files.begin() + std::min<Index>(std::ssize(files), 2)}, -1, depth, tail != name};
    }
    return {};
}

NameIndex::Match NameIndex::find(std::string name) const {
    Match match = find_file(name);
    if (match.files.empty()) {
        std::ranges::replace(name, '\\', '/');
        match = find_file(name);
    }
    if (const std::size_t mark = name.rfind('#'); match.files.empty() && mark != std::string::npos) {
        if (const std::optional page = parse_number<Index>(name.substr(mark + 1)); page && *page >= 0) {
            match = find_file(name.substr(0, mark));
            match.page = *page;
        }
    }
    return match;
}

}  // namespace scatterscope
