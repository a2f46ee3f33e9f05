#include "engine/study/data_set.h"

#include <numeric>

#include "engine/analysis/gaussian_surrogate.h"
#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// Reads files side by side, and computes those of one shape as a batch, which is several times as quick
/// for small images.
class Gathering {
public:
    Gathering(const FeatureSource& source, bool gaussian, DataSet& data)
        : source_(source), wanted_(source.wanted), maker_(wanted_), gaussian_(gaussian), data_(data) {}

    void run(const Job& job) {
        constexpr double most_files = 512;
        const double most_bytes = std::min(16e6, wanted_.options.memory_limit / 16);
        const std::span<const std::string> names = source_.listing.images;
        double largest = 1;
        make_room(source_.surveyed.least_rows, 0);
        for (std::size_t taken = 0, count = 1; taken < names.size();) {
            std::vector<File> files =
                read(names.subspan(taken, std::min(count, names.size() - taken)), job.quiet());
            for (auto next = files.begin(); next != files.end();) {
                const auto end =
                    std::find_if(next, files.end(), [&](const File& file) { return !file.joins(*next); });
                const std::size_t before = std::exchange(taken, taken + (end - next));
                largest = std::max(largest, add({next, end}, job.part(before, taken, names.size())));
                next = end;
            }
            count = static_cast<std::size_t>(std::clamp(
                most_bytes / largest, 1.0, std::min(most_files, 8.0 * static_cast<double>(count))));
        }
        data_.ms_per_image =
            maker_.compute_ms / static_cast<double>(std::max<std::size_t>(data_.description.files.size(), 1));
    }

private:
    struct File {
        std::string name;
        Image image;  ///< Empty if it has to be read alone.

        [[nodiscard]] bool is_read() const { return !image.values.shape().empty(); }
        [[nodiscard]] bool joins(const File& first) const {
            return this == &first || (is_read() && image.values.shape() == first.image.values.shape());
        }
    };

    [[nodiscard]] std::vector<File> read(std::span<const std::string> names, const Job& job) const {
        std::vector<File> files(names.size());
        parallel_for(std::ssize(names), wanted_.request.threads, job, [&](Index number, int /*worker*/) {
            files[number] = {names[number],
                             source_.read_beside(names[number], names.size()).value_or(Image())};
        });
        return files;
    }

    /// The files' pages in one batch, or else their Gaussian surrogates.
    [[nodiscard]] Tensor joined(std::span<const File> files, const Job& job) const {
        Shape shape = files.front().image.values.shape();
        shape[0] *= std::ssize(files);
        Tensor batch(shape, wanted_.options.dtype);
        parallel_for(std::ssize(files), wanted_.request.threads, job, [&](Index number, int /*worker*/) {
            const auto& [name, image] = files[number];
            const Tensor surrogate =
                gaussian_ ? gaussian_surrogate(image.values, transform_of(wanted_.request.steps).periodic,
                                               static_cast<std::uint32_t>(digest(name)), job)
                          : Tensor();
            const Bytes bytes = (gaussian_ ? surrogate : image.values).bytes();
            std::ranges::copy(bytes, &batch.bytes()[number * bytes.size()]);
        });
        return batch;
    }

    /// The files are of one shape. Returns the bytes of each.
    double add(std::span<File> files, const Job& job) {
        File& first = files.front();
        try {
            if (!first.is_read()) {
                first.image = read_image(source_.listing.folder / first.name, wanted_.options);
            }
        } catch (const Refusal& refusal) {
            data_.description.skipped.emplace_back(refusal.what());
            return 0;
        }
        const auto bytes = static_cast<double>(first.image.values.bytes().size());
        make_room(std::ssize(files) * first.image.values.shape()[0], bytes);
        const std::size_t before = data_.values.size();
        try {
            add_rows(files, job);
        } catch (const Refusal& refusal) {
            data_.values.resize(before);
            if (files.size() == 1) {
                data_.description.skipped.emplace_back(
                    about_file(source_.listing.folder / first.name, refusal).what());
            }
            // Only one file of a batch may be at fault.
            for (File& file : files.first(files.size() > 1 ? files.size() : 0)) {
                add({&file, 1}, job.quiet());
            }
        }
        std::ranges::for_each(files, [](File& file) { file.image = {}; });
        return bytes;
    }

    void add_rows(std::span<const File> files, const Job& job) {
        TableDescription& table = data_.description;
        const Tensor batch = files.size() > 1 || gaussian_ ? joined(files, job.quiet()) : Tensor();
        const Tensor& own = files.front().image.values;
        RowShape shape{};
        EmptyValues empty;
        maker_.make_rows(batch.shape().empty() ? own : batch, job, [&](const FeatureRows& rows) {
            shape = rows.shape;
            if (!table.usual || table.usual->shape == shape) {
                data_.values.insert(data_.values.end(), rows.values.begin(), rows.values.end());
                empty += count_empty<double>(rows.values, wanted_.reduction, wanted_.log_floor);
            }
        });
        table.empty += empty;
        for (const auto& [name, image] : files) {
            std::string warning = warning_about(image, wanted_);
            if (table.add_rows(name, shape, own.shape()[0], PixelFacts::of(image)) && !warning.empty()) {
                table.warnings.push_back(std::move(warning));
            }
        }
    }

    /// Rows that outgrow their place are held twice while they move, beside the file that was read.
    void make_room(Index more_rows, double file_bytes) {
        const std::optional<UsualRow>& usual = data_.description.usual;
        const std::size_t needed =
            data_.values.size() +
            (usual ? more_rows * element_count({usual->shape.begin(), usual->shape.end()}) : 0);
        require_memory(2 * sizeof(float) * static_cast<double>(needed) + file_bytes,
                       wanted_.request.memory_limit, "this data set",
                       "take fewer images or features, or lower J or L");
        if (needed > data_.values.capacity()) {
            data_.values.reserve(std::max(needed, 2 * data_.values.size()));
        }
    }

    const FeatureSource& source_;
    const FeatureRequest& wanted_;
    RowMaker maker_;
    bool gaussian_;
    DataSet& data_;
};

}  // namespace

DataSet DataSet::compute(const FeatureSource& source, const Job& job, bool gaussian) {
    DataSet data;
    data.description = source.blank_description(job);
    data.steps = source.wanted.request.steps;
    data.reduction = source.wanted.reduction;
    Gathering(source, gaussian, data).run(job);
    release_freed_memory();
    data.description.require_rows();
    data.find_groups();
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
        found[map] = reduction == Reduction::Log && map > 0 ? std::exp(mean) : mean;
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

std::string DataSet::group_storage_bias() const {
    std::vector<std::string> classes(rows());
    std::ranges::transform(group_of, classes.begin(), [&](Index group) { return groups[group]; });
    return storage_bias(classes, description.storage);
}

DataSet::Place DataSet::place(Index number) const {
    // Pages are numbered from 0 in a run of two or more, which tells them from a name that ends in "#3".
    const std::vector<std::string>& files = description.files;
    const std::string& name = files[number];
    const std::size_t mark = name.rfind('#');
    const Index page =
        mark == std::string::npos ? -1 : parse_number<Index>(name.substr(mark + 1)).value_or(-1);
    const std::string file = name.substr(0, mark);
    const Index first = number - page;
    const bool paged = page >= 0 && first >= 0 && first + 1 < std::ssize(files) &&
                       files[first] == file + "#0" && files[first + 1] == file + "#1";
    return paged ? Place{file, page} : Place{name, std::nullopt};
}

void DataSet::find_groups() {
    std::error_code ignored;
    const std::string rest =
        std::filesystem::weakly_canonical(std::filesystem::path(description.folder) / ".", ignored)
            .filename();
    std::set<std::string> taken(description.labels.begin(), description.labels.end());
    std::map<std::pair<std::string, std::string>, Index> numbers;  // By label, or else by stack.
    for (Index number = 0; number < std::ssize(description.files); ++number) {
        std::string name = description.labels[number];
        const auto [file, page] = name.empty() ? place(number) : Place{};
        const auto [found, added] = numbers.emplace(std::pair(name, page ? file : ""), std::ssize(groups));
        group_of.push_back(found->second);
        if (!added) {
            continue;
        }
        if (name.empty()) {
            name = page ? stem_of(file) : rest;
            if (!taken.insert(name).second) {
                name = page ? file : ".";
            }
        }
        groups.push_back(name.empty() ? "images" : name);
    }
}

}  // namespace scatterscope
