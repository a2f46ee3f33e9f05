// Exact copies are known by their pixels' checksums, and near ones by their features, which are all that a
// classifier could know them by. So names and formats do not matter, and a table serves as well as a folder.

#include <Eigen/Core>
#include <numeric>
#include <random>
#include <unordered_map>

#include "engine/study/folds.h"
#include "engine/study/statistics.h"

namespace scatterscope {
namespace {

constexpr Index most_near_copies = 16;
constexpr int sketch_size = 32;
using Sketches = Eigen::Matrix<float, sketch_size, Eigen::Dynamic>;

/// The mean of each unit's standardised rows, folded with random signs, which roughly keeps distances. Rows
/// of each of the `kinds` are standardised apart.
Sketches sketches_of(const DataSet& data, const std::vector<Unit>& units,
                     const std::vector<std::string>& kinds, const Job& job) {
    std::map<std::string, std::vector<Index>> members;
    for (Index row = 0; row < data.rows(); ++row) {
        members[kinds[row]].push_back(row);
    }
    std::map<std::string, Scaling> scalings;
    for (const auto& [kind, rows] : members) {
        std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed): all kinds need the same signs.
        for (double& gain : scalings.try_emplace(kind, data, rows).first->second.gains) {
            gain *= random() % 2 == 0 ? 1 : -1;
        }
    }
    Sketches sketches = Sketches::Zero(sketch_size, std::ssize(units));
    for (Index unit = 0; unit < sketches.cols(); ++unit) {
        job.check();
        for (const Index row : units[unit]) {
            const Scaling& scaling = scalings.at(kinds[row]);
            for (Index column = 0; const float value : data.row(row)) {
                sketches(column % sketch_size, unit) += static_cast<float>(scaling(value, column));
                ++column;
            }
        }
        sketches.col(unit) /= static_cast<float>(units[unit].size());
    }
    return sketches;
}

/// Finds the few units that are under half as far from one as any other is.
class NearCopies {
public:
    /// `room` is how many units each may be kept with, itself included.
    explicit NearCopies(std::vector<Index> room)
        : room_(std::move(room)), leaf_(std::max<Index>(256, 4'000'000 / std::ssize(room_))) {}

    void add(Sketches sketches, const Job& job) {
        sketches_ = std::move(sketches);
        // Too many to compare in all pairs are halved at random, several times over, since a cut may part
        // copies.
        std::vector<Index> order(room_.size());
        std::iota(order.begin(), order.end(), 0);
        for (int tree = 0; tree < (std::ssize(order) > leaf_ ? 4 : 1); ++tree) {
            search(order, job);
        }
        std::ranges::sort(links);
    }

    std::vector<std::tuple<float, Index, Index>> links;  ///< The nearest first.

private:
    void search(std::span<Index> units, const Job& job) {
        job.check();
        if (std::ssize(units) <= leaf_) {
            compare(units);
            return;
        }
        Eigen::Vector<float, sketch_size> direction;
        std::ranges::generate(direction, [&] { return static_cast<float>(random_() % 2001) - 1000; });
        const Index half = std::ssize(units) / 2;
        std::ranges::nth_element(units, units.begin() + half, {}, [&](Index unit) {
            return std::pair(direction.dot(sketches_.col(unit)), unit);
        });
        search(units.first(half), job);
        search(units.subspan(half), job);
    }

    void compare(std::span<const Index> units) {
        std::vector<std::pair<float, Index>> nearest(units.size());  // By squared distance.
        for (const Index unit : units) {
            std::ranges::transform(units, nearest.begin(), [&](Index other) {
                return std::pair((sketches_.col(other) - sketches_.col(unit)).squaredNorm(), other);
            });
            Index count = std::min<Index>(room_[unit], std::ssize(units) - 1);
            std::ranges::partial_sort(nearest, nearest.begin() + count + 1);
            while (count > 0 && 4 * nearest[count - 1].first >= nearest[count].first) {
                --count;
            }
            for (const auto& [distance, other] : std::span(nearest).first(count)) {
                if (other != unit) {
                    links.emplace_back(distance, unit, other);
                }
            }
        }
    }

    std::mt19937 random_{0};  // NOLINT(bugprone-random-generator-seed): a score must be repeatable.
    Sketches sketches_;
    std::vector<Index> room_;
    Index leaf_;
};

/// Disjoint sets of units, each known by its first.
struct Families {
    Families(const DataSet& data, const std::vector<Unit>& units)
        : parents(units.size()), sizes(units.size(), 1) {
        std::iota(parents.begin(), parents.end(), 0);
        std::vector<Index> counts(data.classes.size());
        std::ranges::for_each(units, [&](const Unit& unit) { ++counts[data.label_of[unit.front()]]; });
        // A large part of a class that lies close together is that class's look, and not one image.
        for (const Unit& unit : units) {
            room.push_back(std::min(most_near_copies, ceil_div(counts[data.label_of[unit.front()]], 3)));
        }
    }

    Index first_of(Index unit) {
        while (parents[unit] != unit) {
            unit = parents[unit] = parents[parents[unit]];
        }
        return unit;
    }

    void join(Index one, Index other, bool certain) {
        const auto [first, second] = std::minmax({first_of(one), first_of(other)});
        if (const Index most = std::min(room[first], room[second]);
            first != second && (certain || sizes[first] + sizes[second] <= most)) {
            parents[second] = first;
            sizes[first] += sizes[second];
            room[first] = most;
        }
    }

    std::vector<Index> parents;
    std::vector<Index> sizes;
    std::vector<Index> room;
};

}  // namespace

std::vector<Unit> join_copies(const DataSet& data, const std::vector<Unit>& units,
                              const std::vector<std::string>& sources, const Job& job) {
    Families families(data, units);
    const std::vector<std::string>& storage = data.description.storage;
    NearCopies near(families.room);
    near.add(sketches_of(data, units, std::vector<std::string>(data.rows()), job), job);
    if (std::ranges::count(storage, storage.front()) < data.rows()) {
        // A copy in another type may be on another scale.
        near.add(sketches_of(data, units, storage, job), job);
    }
    std::unordered_map<std::uint64_t, std::vector<Index>> holders;
    std::unordered_map<std::string_view, Index> first_of_source;
    for (Index unit = 0; unit < std::ssize(units); ++unit) {
        for (const Index row : units[unit]) {
            if (!sources[row].empty()) {
                families.join(first_of_source.emplace(sources[row], unit).first->second, unit, true);
            }
            const std::string_view features(reinterpret_cast<const char*>(data.row(row).data()),
                                            data.row(row).size_bytes());
            const std::uint64_t checksum = data.description.checksums[row];
            holders[checksum != 0 ? checksum : digest(features)].push_back(unit);
        }
    }
    // A row that several classes share, such as a blank page's, gives no label away, and must not tie all
    // together.
    const auto label_of = [&](Index unit) { return data.label_of[units[unit].front()]; };
    for (const auto& [checksum, same] : holders) {
        if (std::ranges::count(same, label_of(same.front()), label_of) == std::ssize(same)) {
            for (const Index unit : same) {
                families.join(same.front(), unit, true);
            }
        }
    }
    for (const auto& [distance, one, other] : near.links) {
        families.join(one, other, false);
    }
    std::vector<Unit> joined(units.size());
    for (Index unit = 0; unit < std::ssize(units); ++unit) {
        std::ranges::copy(units[unit], std::back_inserter(joined[families.first_of(unit)]));
    }
    std::erase(joined, Unit());
    return joined;
}

}  // namespace scatterscope
