#include "engine/study/data_set.h"

#include <numeric>

#include "engine/core/text.h"

namespace scatterscope {

DataSet DataSet::compute(const FeatureSource& source, const Job& job, bool gaussian) {
    DataSet data;
    static_cast<GatheredRows&>(data) = gather_rows(source, {gaussian}, job);
    data.steps = source.wanted.request.steps;
    data.reduction = source.wanted.reduction;
    data.find_classes();
    return data;
}

std::vector<double> DataSet::means(Index number, Index channel) const {
    const auto [channels, maps, height, width] = description.shape;
    std::vector<double> found(maps);
    for (Index map = 0; map < maps; ++map) {
        const std::span samples =
            row(number).subspan((channel * maps + map) * height * width, height * width);
        const double mean =
            std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
        found[map] = is_logged(map) ? std::exp(mean) : mean;
    }
    return found;
}

IsotropicSummary DataSet::summary(Index number, Index channel) const {
    const PathOrder paths = transform_of(steps).cascade;
    if (reduction != Reduction::Isotropic) {
        return {means(number, channel), paths};
    }
    // The row has S0, then s1, s21 and, for an even L, s22.
    IsotropicSummary found(std::vector<double>(paths.count()), paths);
    const std::vector<double> stored = means(number, channel);
    auto next = stored.begin() + 1;
    std::ranges::generate(found.s1, [&] { return *next++; });
    for (auto& pair : found.pairs) {
        pair.s21 = *next++;
    }
    for (auto& pair : found.pairs) {
        pair.s22 = next != stored.end() ? *next++ : pair.s22;
    }
    return found;
}

std::string DataSet::class_storage_bias() const {
    std::vector<std::string> names(rows());
    std::ranges::transform(label_of, names.begin(), [&](Index label) { return classes[label]; });
    return storage_bias(names, description.storage);
}

void DataSet::find_classes() {
    std::error_code ignored;
    const std::string rest =
        std::filesystem::weakly_canonical(std::filesystem::path(description.folder) / ".", ignored)
            .filename()
            .string();
    std::set<std::string> taken(description.labels.begin(), description.labels.end());
    std::map<std::pair<std::string, std::string>, Index> numbers;  // By label, or else by stack.
    if (description.has_label_table()) {
        // Folders come in order, but a table's labels come as its files do.
        std::ranges::remove_copy(taken, std::back_inserter(classes), "");
        std::ranges::sort(classes, {},
                          [](const std::string& name) { return std::pair(parse_number<Index>(name), name); });
        std::ranges::for_each(
            classes, [&](const std::string& name) { numbers.emplace(std::pair(name, ""), numbers.size()); });
    }
    for (Index number = 0; number < std::ssize(description.files); ++number) {
        std::string name = description.labels[number];
        const auto [file, page] = name.empty() ? description.source(number) : RowSource{};
        const auto [found, added] = numbers.emplace(std::pair(name, page ? file : ""), std::ssize(classes));
        label_of.push_back(found->second);
        if (!added) {
            continue;
        }
        if (name.empty()) {
            name = page ? stem_of(file) : rest;
            if (!taken.insert(name).second) {
                name = page ? file : ".";
            }
        }
        classes.push_back(name.empty() ? std::string(input_noun(steps)) + "s" : name);
    }
}

}  // namespace scatterscope
