#include "engine/study/folds.h"

#include <fmt/format.h>

#include <random>

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// For each class, the rows of each of its files.
std::vector<std::vector<Unit>> files_of(const DataSet& data) {
    std::vector<std::vector<Unit>> classes(data.classes.size());
    for (Index row = 0; row < data.rows(); ++row) {
        std::vector<Unit>& files = classes[data.label_of[row]];
        if (files.empty() ||
            data.description.source(row).file != data.description.source(files.back().back()).file) {
            files.emplace_back();
        }
        files.back().push_back(row);
    }
    return classes;
}

std::vector<Unit> each_row_of(const std::vector<Unit>& units) {
    std::vector<Unit> rows;
    for (const Unit& unit : units) {
        std::ranges::transform(unit, std::back_inserter(rows), [](Index row) { return Unit{row}; });
    }
    return rows;
}

void require_enough(const DataSet& data, Index folds) {
    if (folds < 2) {
        throw Refusal(fmt::format("{} must be at least 2, not {}", wording.option("folds"), folds),
                      classes_key);
    }
    if (data.classes.size() < 2) {
        throw Refusal(fmt::format("a score needs two classes or more, and there is only '{}'; give each a "
                                  "subfolder or a stack, or label them in a table{}",
                                  data.classes.front(),
                                  data.description.exports > 0
                                      ? ", and name what Scatterscope wrote as an input if it is one"
                                      : ""),
                      classes_key);
    }
    std::vector<Index> sizes(data.classes.size());
    std::ranges::for_each(data.label_of, [&](Index label) { ++sizes[label]; });
    if (const auto least = std::ranges::min_element(sizes); *least < folds) {
        throw Refusal(
            fmt::format("the class '{}' has {}, too few for {} folds; each class needs one for every fold",
                        data.classes[least - sizes.begin()], counted(*least, input_noun(data.steps)), folds),
            classes_key);
    }
}

/// Each class's files in a shuffled order, or its pages if it is one stack. Where there are groups, they
/// alone say which rows belong together. `sources` gets a name for each row that must stay with others of
/// that name.
std::vector<Unit> units_of(const DataSet& data, std::vector<std::string>& sources,
                           std::vector<std::string>& notes) {
    const bool grouped = !data.description.groups.empty();
    sources = grouped ? data.description.groups : std::vector<std::string>(data.rows());
    std::vector<Unit> units;
    std::vector<std::string> lone;
    std::string stacked;
    std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed): a score must be repeatable.
    for (std::vector<Unit>& files : files_of(data)) {
        const std::string& name = data.classes[data.label_of[files.front().front()]];
        if (grouped || files.size() == 1) {
            if (!grouped) {
                lone.push_back(name);
            }
            files = each_row_of(files);
        } else {
            stacked = std::ranges::count_if(files, [](const Unit& file) { return file.size() > 1; }) > 1
                          ? name
                          : stacked;
            // A table may give one stack's pages several labels.
            std::ranges::for_each(files, [&](const Unit& file) {
                sources[file.front()] = data.description.source(file.front()).file;
            });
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
            classes_key);
    }
    if (!lone.empty()) {
        const std::string some = fmt::format(
            "{} '{}'", lone.size() > 1 ? "each of several classes, such as" : "the class", lone.front());
        notes.push_back(
            fmt::format("{} is one stack, so the score assumes that its pages are independent images; it is "
                        "too high if they are frames or slices of one specimen",
                        lone.size() == data.classes.size() ? "each class" : some));
    }
    return units;
}

/// How many of a unit's rows are in each class.
std::map<Index, Index> shares_of(const DataSet& data, const Unit& unit) {
    std::map<Index, Index> shares;
    std::ranges::for_each(unit, [&](Index row) { ++shares[data.label_of[row]]; });
    return shares;
}

}  // namespace

Folds::Folds(const DataSet& data, Index wanted, const Job& job) : count(wanted), of_row(data.rows()) {
    require_enough(data, wanted);
    const bool grouped = !data.description.groups.empty();
    std::vector<std::string> sources;
    std::vector<Unit> units = units_of(data, sources, notes);
    units = join_copies(data, units, sources, job);
    std::vector<Index> units_in_class(data.classes.size());
    for (const Unit& unit : units) {
        for (const auto& [label, rows] : shares_of(data, unit)) {
            ++units_in_class[label];
        }
    }
    const auto least = std::ranges::min_element(units_in_class);
    const std::string& scarce = data.classes[least - units_in_class.begin()];
    if (*least < 2 && grouped) {
        throw Refusal(fmt::format("the class '{}' is all in one group, counting groups that share an image "
                                  "as one, so none of it can be held out; add another group",
                                  scarce),
                      classes_key);
    }
    if (*least < 2) {
        throw Refusal(
            fmt::format("the files of the class '{}' are copies of each other, or share pages, so none "
                        "can be held out; remove the copies, or add other images",
                        scarce),
            classes_key);
    }
    if (*least < wanted) {
        count = *least;
        notes.push_back(
            fmt::format("there are {0} folds, since the class '{1}' has only {0} {2}, counting "
                        "near copies as one; with so few, luck can give a high score",
                        count, scarce, grouped ? "groups" : "stacks or images"));
    }
    // The largest go first, each to the fold that has the least of its classes, and then the least of all.
    std::multimap<std::size_t, Unit, std::greater<>> by_size;
    for (Unit& unit : units) {
        const std::size_t size = unit.size();
        by_size.emplace(size, std::move(unit));
    }
    std::vector<std::vector<Index>> held(count, std::vector<Index>(data.classes.size()));
    std::vector<Index> totals(count);
    for (const auto& [size, unit] : by_size) {
        const std::map<Index, Index> shares = shares_of(data, unit);
        std::vector<std::pair<Index, Index>> loads(count);
        for (Index fold = 0; fold < count; ++fold) {
            loads[fold].second = totals[fold];
            for (const auto& [label, rows] : shares) {
                loads[fold].first += rows * held[fold][label];
            }
        }
        const Index fold = std::ranges::min_element(loads) - loads.begin();
        for (const Index row : unit) {
            of_row[row] = fold;
            ++held[fold][data.label_of[row]];
            ++totals[fold];
        }
    }
}

}  // namespace scatterscope
