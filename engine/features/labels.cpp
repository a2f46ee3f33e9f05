#include "engine/features/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "engine/io/input.h"

namespace scatterscope {
namespace {

std::string folder_of(const std::string& file) {
    return std::filesystem::path(file).parent_path().generic_string();
}

/// The folders above one, less those that only split a data set: train/cat and test/cat are one class.
std::vector<std::string> ancestors_of(const std::filesystem::path& folder) {
    static const std::regex split("train(ing)?|test(ing)?|val(id(ation)?)?", std::regex::icase);
    std::error_code ignored;
    std::vector<std::string> names;
    for (const auto& name : absolute(folder, ignored).lexically_normal().parent_path().relative_path()) {
        if (!std::regex_match(name.string(), split)) {
            names.push_back(name.string());
        }
    }
    return names;
}

}  // namespace

std::string folder_name_of(const std::string& file) {
    return std::filesystem::path(file).parent_path().filename().string();
}

std::string stem_of(const std::string& file) {
    const std::string name = std::filesystem::path(file).filename().string();
    return name.substr(0, name.size() - ending_of(name).size());
}

Labels::Labels(const std::vector<std::string>& files, std::set<std::string> named)
    : named_(std::move(named)) {
    std::map<std::string, std::map<std::string, std::vector<std::string>>> namesakes;
    for (const std::string& file : files) {
        const std::string folder = folder_of(file);
        const std::string name = folder_name_of(file);
        if (auto& same = namesakes[name]; !same.contains(folder)) {
            same[folder] = ancestors_of(folder);
        }
        ++stem_uses_[named_.contains(file) ? stem_of(file) : name];
    }
    for (const auto& [name, folders] : namesakes) {
        std::span<const std::string> shared = folders.begin()->second;
        for (const auto& [folder, ancestors] : folders) {
            shared = shared.first(std::ranges::mismatch(shared, ancestors).in1 - shared.begin());
        }
        for (const auto& [folder, ancestors] : folders) {
            const std::span own = std::span(ancestors).subspan(shared.size());
            of_folder_[folder] = own.empty() ? name : fmt::format("{}/{}", fmt::join(own, "/"), name);
        }
    }
}

std::string Labels::of(const std::string& file, bool stack) const {
    if (stack && named_.contains(file)) {
        return stem_uses_.at(stem_of(file)) == 1 ? stem_of(file) : file;
    }
    return of_folder_.at(folder_of(file));
}

Index Labels::count() const {
    std::set<std::string_view> labels;
    for (const auto& [folder, label] : of_folder_) {
        labels.insert(label);
    }
    return std::ssize(labels);
}

std::string storage_bias(const std::vector<std::string>& classes, const std::vector<std::string>& storage) {
    std::map<std::string_view, std::map<std::string_view, double>> counts;  // By type, and then by class.
    std::map<std::string_view, double> sizes;
    std::map<std::string_view, double> uses;
    double total = 0;
    for (std::size_t row = 0; row < storage.size(); ++row) {
        if (!storage[row].empty()) {
            ++counts[storage[row]][classes[row]];
            ++sizes[classes[row]];
            ++uses[storage[row]];
            ++total;
        }
    }
    if (sizes.size() < 2) {
        return {};
    }
    // In standard errors: a little over the largest gap that luck would give among this many classes.
    const double allowance = 1 + std::sqrt(2 * std::log(sizes.size()));
    for (const auto& [type, by_class] : counts) {
        const double share = uses[type] / total;
        for (const auto& [name, count] : by_class) {
            const double size = sizes[name];
            const double inside = count / size;
            const double outside = (uses[type] - count) / (total - size);
            const double luck = allowance * std::sqrt(share * (1 - share) * (1 / size + 1 / (total - size)));
            if (inside - outside > std::clamp(luck, 0.1, 0.9)) {
                return fmt::format(
                    "{:.0f}% of the class '{}' is stored as {}, and {:.0f}% of the rest, so a classifier "
                    "could tell them by their type alone (only unsigned integers are scaled to 0 to 1); save "
                    "all the images in one type, on one scale",
                    100 * inside, name, type, 100 * outside);
            }
        }
    }
    return {};
}

}  // namespace scatterscope
