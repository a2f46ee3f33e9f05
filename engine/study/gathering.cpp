#include "engine/study/gathering.h"

#include "engine/analysis/gaussian_surrogate.h"

namespace scatterscope {
namespace {

/// Reads files side by side, and computes those of one shape as a batch, which is several times as quick
/// for small images.
class Gathering {
public:
    Gathering(const FeatureSource& source, const GatherOptions& options, GatheredRows& data)
        : source_(source), wanted_(source.wanted), maker_(wanted_), options_(options), data_(data) {}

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
            return this == &first || (is_read() && !image.unread && !first.image.unread &&
                                      image.shape() == first.image.shape());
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
                options_.gaussian
                    ? gaussian_surrogate(image.values, transform_of(wanted_.request.steps).periodic,
                                         static_cast<std::uint32_t>(digest(name)), job)
                    : Tensor();
            const Bytes bytes = (options_.gaussian ? surrogate : image.values).bytes();
            std::ranges::copy(bytes, &batch.bytes()[number * bytes.size()]);
        });
        return batch;
    }

    /// The files are of one shape. Returns the bytes of each.
    double add(std::span<File> files, const Job& job) {
        File& first = files.front();
        try {
            if (options_.gaussian && (!first.is_read() || first.image.unread)) {
                first.image = read_image(source_.listing.folder / first.name, wanted_.options);
            } else if (!first.is_read()) {
                first.image = source_.read_alone(first.name);
            }
        } catch (const Refusal& refusal) {
            data_.description.skipped.emplace_back(refusal.what());
            return 0;
        }
        const auto bytes = static_cast<double>(first.image.values.bytes().size());
        make_room(std::ssize(files) * first.image.shape()[0], bytes);
        const std::size_t before = data_.values.size();
        try {
            add_rows(files, job);
        } catch (const Refusal& refusal) {
            data_.values.resize(before);
            if (files.size() == 1) {
                data_.description.skipped.emplace_back(
                    about_file(source_.listing.folder / first.name, refusal).what());
            } else {
                for (File& file : files) {  // Only one file of a batch may be at fault.
                    add({&file, 1}, job.quiet());
                }
            }
        }
        std::ranges::for_each(files, [](File& file) { file.image = {}; });
        return bytes;
    }

    void add_rows(std::span<const File> files, const Job& job) {
        TableDescription& table = data_.description;
        const Image& own = files.front().image;
        const Image batch{
            .values = files.size() > 1 || options_.gaussian ? joined(files, job.quiet()) : Tensor(),
            .voxels = own.voxels};
        RowShape shape{};
        EmptyValues empty;
        const Index before = std::ssize(data_.values);
        maker_.make_rows(batch.shape().empty() ? own : batch, job, [&](const FeatureRows& rows) {
            shape = rows.shape;
            if (!table.usual || table.usual->shape == shape) {
                keep(rows);
                empty += count_empty<double>(rows.values, wanted_.reduction, wanted_.log_floor);
            }
        });
        table.empty += empty;
        const Index each = (std::ssize(data_.values) - before) / std::ssize(files);
        auto next = data_.values.begin() + before;
        for (const auto& [name, image] : files) {
            if (!table.add_rows(name, shape, own.shape()[0], PixelFacts::of(image))) {
                next = data_.values.erase(next, next + each);
                continue;
            }
            next += each;
            if (std::string warning = warning_about(image, wanted_); !warning.empty()) {
                table.warnings.push_back(std::move(warning));
            }
        }
    }

    void keep(const FeatureRows& rows) {
        std::vector<float>& values = data_.values;
        if (!options_.condense) {
            values.insert(values.end(), rows.values.begin(), rows.values.end());
        }
        for (Index row = 0; options_.condense && row < rows.count; ++row) {
            values.resize(values.size() + options_.kept);
            options_.condense(rows.row(row), std::span(values).last(options_.kept));
        }
    }

    /// Rows that outgrow their place are held twice while they move, beside the file that was read.
    void make_room(Index more_rows, double file_bytes) {
        const std::optional<UsualRow>& usual = data_.description.usual;
        const Index features = usual ? row_length(usual->shape) : 0;
        const std::size_t needed =
            data_.values.size() + more_rows * (options_.condense ? options_.kept : features);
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
    const GatherOptions& options_;
    GatheredRows& data_;
};

}  // namespace

GatheredRows gather_rows(const FeatureSource& source, const GatherOptions& options, const Job& job) {
    GatheredRows rows{source.blank_description(job)};
    Gathering(source, options, rows).run(job);
    os::release_freed_memory();
    rows.description.require_rows();
    return rows;
}

}  // namespace scatterscope
