#include "engine/study/data_set.h"

#include <numeric>

#include "engine/analysis/gaussian_baseline.h"
#include "engine/core/text.h"
#include "engine/features/rows.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/scatter/scatter_step.h"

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
        for (std::size_t taken = 0, count = 1; taken < names.size();) {
            std::vector<File> files =
                read(names.subspan(taken, std::min(count, names.size() - taken)), job.quiet());
            for (auto next = files.begin(); next != files.end();) {
                const auto end =
                    std::find_if(next, files.end(), [&](const File& file) { return !file.joins(*next); });
                const std::size_t before = std::exchange(taken, taken + (end - next));
                add({next, end}, job.part(before, taken, names.size()));
                next = end;
            }
            for (const File& file : files) {
                largest = std::max(largest, static_cast<double>(file.image.values.bytes().size()));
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
        Image image;
        std::string fault;

        [[nodiscard]] bool joins(const File& first) const {
            return this == &first || (fault.empty() && image.values.shape() == first.image.values.shape());
        }
    };

    [[nodiscard]] std::vector<File> read(std::span<const std::string> names, const Job& job) const {
        std::vector<File> files(names.size());
        parallel_for(std::ssize(names), wanted_.request.threads, job, [&](Index number, int /*worker*/) {
            File& file = files[number];
            file.name = names[number];
            try {
                file.image = read_image(source_.listing.folder / file.name, wanted_.options);
                if (gaussian_) {
                    file.image.values =
                        gaussian_baseline(file.image.values, takes_as_periodic(wanted_.request.steps),
                                          static_cast<std::uint32_t>(digest(file.name)), job);
                }
            } catch (const Refusal& refusal) {
                file.fault = refusal.what();
            }
        });
        return files;
    }

    static Tensor joined(std::span<const File> files) {
        Shape shape = files.front().image.values.shape();
        shape[0] *= std::ssize(files);
        Tensor batch(shape, files.front().image.values.dtype());
        auto next = batch.bytes().begin();
        for (const File& file : files) {
            next = std::ranges::copy(file.image.values.bytes(), next).out;
        }
        return batch;
    }

    void add(std::span<const File> files, const Job& job) {
        TableDescription& table = data_.description;
        if (!files.front().fault.empty()) {
            table.skipped.push_back(files.front().fault);
            return;
        }
        FeatureRows rows;
        try {
            rows = files.size() > 1 ? maker_.rows_of(joined(files), job)
                                    : maker_.rows_of(files.front().image.values, job);
        } catch (const Refusal& refusal) {
            for (const File& file : files) {
                table.skipped.emplace_back(about_file(source_.listing.folder / file.name, refusal).what());
            }
            return;
        }
        const std::size_t each = rows.values.size() / files.size();
        make_room(each, rows.values.size());
        for (std::size_t number = 0; number < files.size(); ++number) {
            const File& file = files[number];
            if (!table.add_rows(file.name, rows.shape, rows.count / std::ssize(files))) {
                continue;
            }
            const std::span own = std::span(rows.values).subspan(number * each, each);
            data_.values.insert(data_.values.end(), own.begin(), own.end());
            table.empty += count_empty<double>(own, wanted_.reduction, wanted_.log_floor);
            if (std::string warning = source_.warning_about(file.name, file.image); !warning.empty()) {
                table.warnings.push_back(std::move(warning));
            }
        }
    }

    /// Files are mostly alike, so the first tells the size of all, and the rows need never be moved.
    void make_room(std::size_t each_file, std::size_t more) {
        const std::size_t needed = data_.values.size() + more;
        const std::size_t likely = data_.values.empty() ? each_file * source_.listing.images.size() : 0;
        require_memory(sizeof(float) * static_cast<double>(needed), wanted_.request.memory_limit / 2,
                       "this data set so far", "take fewer images, or lower J or L");
        if (sizeof(float) * static_cast<double>(likely) < wanted_.request.memory_limit / 2) {
            data_.values.reserve(likely);
        }
    }

    const FeatureSource& source_;
    const FeatureRequest& wanted_;
    RowMaker maker_;
    bool gaussian_;
    DataSet& data_;
};

}  // namespace

DataSet DataSet::compute(const FeatureRequest& wanted, const Job& job, bool gaussian) {
    const FeatureSource source(wanted, job);
    DataSet data;
    data.description = source.blank_description();
    data.steps = source.wanted.request.steps;
    data.reduction = wanted.reduction;
    Gathering(source, gaussian, data).run(job);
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
    const PathOrder paths = paths_of(steps);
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
    std::map<std::string, Index> numbers;
    for (Index number = 0; number < std::ssize(description.files); ++number) {
        std::string name = description.labels[number];
        if (name.empty()) {
            const auto [file, page] = place(number);
            name = page ? stem_of(file) : rest;
        }
        const auto [found, added] = numbers.emplace(name, std::ssize(groups));
        if (added) {
            groups.push_back(name.empty() ? "images" : name);
        }
        group_of.push_back(found->second);
    }
}

}  // namespace scatterscope
