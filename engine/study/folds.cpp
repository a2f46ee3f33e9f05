#include "engine/study/folds.h"

#include <fmt/format.h>

#include <random>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// For each group, the rows of each of its files.
std::vector<std::vector<Unit>> files_of(const DataSet& data) {
    std::vector<std::vector<Unit>> groups(data.groups.size());
    for (Index row = 0; row < data.rows(); ++row) {
        std::vector<Unit>& files = groups[data.group_of[row]];
        if (files.empty() || data.place(row).page.value_or(0) == 0) {
            files.emplace_back();
        }
        files.back().push_back(row);
    }
    return groups;
}

void require_enough(const DataSet& data, Index folds) {
    if (folds < 2) {
        throw Refusal(fmt::format("{} must be at least 2, not {}", wording.option("folds"), folds),
                      groups_key);
    }
    if (data.groups.size() < 2) {
        throw Refusal(fmt::format("a score needs two classes or more, and there is only '{}'; give each a "
                                  "subfolder or a stack{}",
                                  data.groups.front(),
                                  data.description.exports > 0
                                      ? ", and name what Scatterscope wrote as an input if it is one"
                                      : ""),
                      groups_key);
    }
    std::vector<Index> sizes(data.groups.size());
    std::ranges::for_each(data.group_of, [&](Index group) { ++sizes[group]; });
    if (const auto least = std::ranges::min_element(sizes); *least < folds) {
        throw Refusal(
            fmt::format("the class '{}' has {}, too few for {} folds; each class needs one for every fold",
                        data.groups[least - sizes.begin()], counted(*least, "image"), folds),
            groups_key);
    }
}

/// Each group's files in a shuffled order, or its pages if it is one stack.
std::vector<Unit> units_of(const DataSet& data, std::vector<std::string>& notes) {
    std::vector<Unit> units;
    std::vector<std::string> lone;
    std::string stacked;
    std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed): a score must be repeatable.
    for (std::vector<Unit>& files : files_of(data)) {
        const std::string& name = data.groups[data.group_of[files.front().front()]];
        if (files.size() == 1) {
            lone.push_back(name);
            const Unit pages = std::exchange(files, {}).front();
            std::ranges::transform(pages, std::back_inserter(files), [](Index row) { return Unit{row}; });
        } else if (std::ranges::count_if(files, [](const Unit& file) { return file.size() > 1; }) > 1) {
            stacked = name;
        }
        // Unlike std::shuffle, this is the same with every standard library.
        for (; !files.empty(); files.pop_back()) {
            std::swap(files[random() % files.size()], files.back());
            units.push_back(std::move(files.back()));
        }
    }
    if (!lone.empty() && !stacked.empty()) {
        throw Refusal(
            fmt::format("the class '{}' is one stack, so it cannot be held out whole as the stacks of '{}' "
                        "are; give it a second stack, or split it in two if its pages are independent",
                        lone.front(), stacked),
            groups_key);
    }
    if (!lone.empty()) {
        const std::string some = fmt::format(
            "{} '{}'", lone.size() > 1 ? "each of several classes, such as" : "the class", lone.front());
        notes.push_back(
            fmt::format("{} is one stack, so the score assumes that its pages are independent images; it is "
                        "too high if they are frames or slices of one specimen",
                        lone.size() == data.groups.size() ? "each class" : some));
    }
    return units;
}

/// How many of a unit's rows are in each group.
std::map<Index, Index> shares_of(const DataSet& data, const Unit& unit) {
    std::map<Index, Index> shares;
    std::ranges::for_each(unit, [&](Index row) { ++shares[data.group_of[row]]; });
    return shares;
}

}  // namespace

Folds::Folds(const DataSet& data, Index wanted, const Job& job) : count(wanted), of_row(data.rows()) {
    require_enough(data, wanted);
    std::vector<Unit> units = join_copies(data, units_of(data, notes), job);
    std::vector<Index> sources(data.groups.size());
    for (const Unit& unit : units) {
        for (const auto& [group, rows] : shares_of(data, unit)) {
            ++sources[group];
        }
    }
    const auto least = std::ranges::min_element(sources);
    const std::string& scarce = data.groups[least - sources.begin()];
    if (*least < 2) {
        throw Refusal(
            fmt::format("the files of the class '{}' are copies of each other, or share pages, so none "
                        "can be held out; remove the copies, or add other images",
                        scarce),
            groups_key);
    }
    if (*least < wanted) {
        count = *least;
        notes.push_back(
            fmt::format("there are {0} folds, since the class '{1}' has only {0} stacks or images, counting "
                        "near copies as one; with so few, luck can give a high score",
                        count, scarce));
    }
    // The largest go first, each to the fold that has the least of its groups, and then the least of all.
    std::multimap<std::size_t, Unit, std::greater<>> by_size;
    for (Unit& unit : units) {
        const std::size_t size = unit.size();
        by_size.emplace(size, std::move(unit));
    }
    std::vector<std::vector<Index>> held(count, std::vector<Index>(data.groups.size()));
    std::vector<Index> totals(count);
    for (const auto& [size, unit] : by_size) {
        const std::map<Index, Index> shares = shares_of(data, unit);
        std::vector<std::pair<Index, Index>> loads(count);
        for (Index fold = 0; fold < count; ++fold) {
            loads[fold].second = totals[fold];
            for (const auto& [group, rows] : shares) {
                loads[fold].first += rows * held[fold][group];
            }
        }
        const Index fold = std::ranges::min_element(loads) - loads.begin();
        for (const Index row : unit) {
            of_row[row] = fold;
            ++held[fold][data.group_of[row]];
            ++totals[fold];
        }
    }
}

}  // namespace scatterscope
