#include <fmt/format.h>

#include <random>

#include "engine/core/text.h"
#include "engine/study/score.h"

namespace scatterscope {
namespace {

/// Rows that go to one fold.
using Unit = std::vector<Index>;

std::vector<Unit> units_of(const DataSet& data, const std::vector<Index>& rows, Index folds) {
    std::vector<Unit> files;
    for (const Index row : rows) {
        if (files.empty() || data.place(row).page.value_or(0) == 0) {
            files.emplace_back();
        }
        files.back().push_back(row);
    }
    if (std::ssize(files) >= folds) {
        return files;
    }
    std::vector<Unit> pages(rows.size());
    std::ranges::transform(rows, pages.begin(), [](Index row) { return Unit{row}; });
    return pages;
}

}  // namespace

std::vector<Index> assign_folds(const DataSet& data, Index folds) {
    if (folds < 2) {
        throw Refusal(fmt::format("--folds must be at least 2, not {}", folds), groups_key);
    }
    if (data.groups.size() < 2) {
        throw Refusal(
            fmt::format(
                "a score needs two classes or more, and there is only '{}'; give each a subfolder or a stack",
                data.groups.front()),
            groups_key);
    }
    std::vector<std::vector<Index>> members(data.groups.size());
    for (Index row = 0; row < data.rows(); ++row) {
        members[data.group_of[row]].push_back(row);
    }
    std::vector<Index> fold_of(data.rows());
    std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed): a score must be repeatable.
    Index next = 0;
    for (std::size_t group = 0; group < members.size(); ++group) {
        if (const Index count = std::ssize(members[group]); count < folds) {
            throw Refusal(fmt::format("the class '{}' has {}, too few for {} folds; each class needs "
                                      "one for every fold",
                                      data.groups[group], counted(count, "image"), folds),
                          groups_key);
        }
        // Unlike std::shuffle, this is the same with every standard library.
        std::vector<Unit> units = units_of(data, members[group], folds);
        for (std::size_t left = units.size(); left > 0; --left, next = (next + 1) % folds) {
            std::swap(units[random() % left], units[left - 1]);
            for (const Index row : units[left - 1]) {
                fold_of[row] = next;
            }
        }
    }
    return fold_of;
}

}  // namespace scatterscope
