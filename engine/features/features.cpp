#include "engine/features/features.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <unordered_map>

#include "engine/features/rows.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

/// It changes if the file is renamed or rewritten.
std::uint64_t identity_of(const fs::path& folder, const std::string& file) {
    std::error_code ignored;
    const fs::path place = file_of(folder / file);
    return digest(fmt::format("{}\n{}\n{}", file, fs::file_size(place, ignored),
                              fs::last_write_time(place, ignored).time_since_epoch().count()));
}

/// The identity of the record that holds a reader's warning about a file.
std::uint64_t warning_identity(std::uint64_t file_identity) {
    return digest("warning", file_identity);
}

EmptyValues empty_in(const FeatureRequest& wanted, std::span<const char> bytes) {
    return with_type(wanted.request.dtype, [&]<class T>(T) {
        std::vector<T> values(bytes.size() / sizeof(T));
        std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
        return count_empty<T>(values, wanted.reduction, wanted.log_floor);
    });
}

/// Takes each file of a shard into the journal, and then has the table written from it. Refusals are
/// not journalled, so a file that was skipped is always tried again.
class Extraction {
public:
    explicit Extraction(const FeatureSource& source)
        : source_(source),
          wanted_(source.wanted),
          folder_(source.listing.folder),
          journal_(wanted_.table),
          description_(source.blank_description()) {
        for (std::string& name : wanted_.shard.of(source.listing.images)) {
            files_.push_back({std::move(name)});
        }
    }

    FeatureReport run(const Job& job) {
        open_journal();
        const std::vector<File*> rest = unfinished_files(job);
        compute(rest, job);
        const std::vector<Index> positions = describe_rows();
        if (journalled_.empty()) {
            journal_.cut_at(0);  // There is nothing to go on from.
        }
        description_.require_rows();
        write_table(wanted_, description_, journal_, positions, job);
        FeatureReport report = description_.report();
        report.resumed_files = std::ssize(files_) - std::ssize(rest);
        report.worth_resuming = worth_resuming_ && !journalled_.empty();
        if (!report.worth_resuming) {
            journal_.cut_at(0);
        }
        return report;
    }

private:
    struct File {
        std::string name;
        std::uint64_t identity = 0;
        std::string skipped;  ///< Why, if it was.
    };

    /// A record, without its values.
    struct Journalled {
        Index position;
        RowShape shape;
        Index rows;
        EmptyValues empty;
        std::string message;
    };

    /// The first record has no rows, and its identity is that of the settings.
    void open_journal() {
        using Resume = FeatureRequest::Resume;
        constexpr int journal_version = 1;
        const Journal::Record opening{
            digest(fmt::format("{} {} {}/{}", journal_version,
                               source_.settings().dump(-1, ' ', false, Json::error_handler_t::replace),
                               wanted_.shard.number, wanted_.shard.count))};
        const std::optional<Journal::Record> found = journal_.next();
        if (found && found->identity != opening.identity && wanted_.resume == Resume::Yes) {
            throw Refusal(
                "cannot resume: the stopped run had other settings; give the same ones, or leave out "
                "--resume to start again");
        }
        if (!found || found->identity != opening.identity || wanted_.resume == Resume::No) {
            journal_.cut_at(0);
            journal_.append(opening);
            return;
        }
        Index position = journal_.position();
        for (auto record = journal_.next(); record; record = journal_.next()) {
            index(*record, std::exchange(position, journal_.position()));
        }
        journal_.cut_at(position);
    }

    void index(const Journal::Record& record, Index position) {
        const bool values = record.rows > 0;
        journalled_[record.identity] = {position, record.shape, record.rows,
                                        values ? empty_in(wanted_, record.content) : EmptyValues{},
                                        values ? "" : record.content};
    }

    void append(const Journal::Record& record) { index(record, journal_.append(record)); }

    std::vector<File*> unfinished_files(const Job& job) {
        std::vector<File*> rest;
        for (File& file : files_) {
            job.check();
            file.identity = journalled_.empty() ? 0 : identity_of(folder_, file.name);
            const auto found = journalled_.find(file.identity);
            if (found == journalled_.end() || found->second.rows == 0) {
                rest.push_back(&file);
            }
        }
        return rest;
    }

    void compute(const std::vector<File*>& files, const Job& job) {
        RowMaker maker(wanted_);
        std::deque<std::future<Image>> ahead;
        std::size_t depth = 1;
        for (std::size_t done = 0; done < files.size(); ++done) {
            job.check();
            while (ahead.size() <= depth && done + ahead.size() < files.size()) {
                File& next = *files[done + ahead.size()];
                next.identity = identity_of(folder_, next.name);
                ahead.push_back(
                    std::async(std::launch::async, read_image, folder_ / next.name, wanted_.options));
            }
            File& file = *files[done];
            try {
                const Image image = ahead.front().get();
                // Images that are read ahead may take about an eighth of the memory.
                const double room =
                    wanted_.options.memory_limit / 8 / static_cast<double>(image.values.bytes().size());
                depth = static_cast<std::size_t>(
                    std::clamp<double>(room, 1, std::min(wanted_.request.threads, 16)));
                if (const std::string warning = source_.warning_about(file.name, image); !warning.empty()) {
                    append({.identity = warning_identity(file.identity), .content = warning});
                }
                append(rows_of(
                    file, image.values, maker,
                    image.values.shape()[0] > 1 ? job.part(done, done + 1, files.size()) : job.quiet()));
            } catch (const Refusal& refusal) {
                file.skipped = refusal.what();
                worth_resuming_ = worth_resuming_ || refusal.key() == memory_limit_key || out_of_reach(file);
            }
            ahead.pop_front();
            job.report(fraction_done(done + 1, files.size()));
        }
    }

    [[nodiscard]] bool out_of_reach(const File& file) const {
        return access((folder_ / file.name).c_str(), R_OK) != 0 ||
               identity_of(folder_, file.name) != file.identity;
    }

    Journal::Record rows_of(const File& file, const Tensor& image, RowMaker& maker, const Job& job) const {
        try {
            const FeatureRows rows = maker.rows_of(image, job);
            Journal::Record record{file.identity, rows.shape, rows.count};
            with_type(wanted_.request.dtype, [&]<class T>(T) {
                const std::vector<T> values(rows.values.begin(), rows.values.end());
                record.content.assign(reinterpret_cast<const char*>(values.data()),
                                      values.size() * sizeof(T));
            });
            return record;
        } catch (const Refusal& refusal) {
            throw about_file(folder_ / file.name, refusal);
        }
    }

    /// Returns the positions of the table's records.
    std::vector<Index> describe_rows() {
        std::vector<Index> positions;
        for (const File& file : files_) {
            if (!file.skipped.empty()) {
                description_.skipped.push_back(file.skipped);
                continue;
            }
            const Journalled& record = journalled_.at(file.identity);
            if (description_.add_rows(file.name, record.shape, record.rows)) {
                positions.push_back(record.position);
                description_.empty += record.empty;
            }
            if (const auto warning = journalled_.find(warning_identity(file.identity));
                warning != journalled_.end()) {
                description_.warnings.push_back(warning->second.message);
            }
        }
        if (wanted_.reduction != Reduction::None) {
            for_each_column(wanted_.request.steps, wanted_.reduction, description_.shape,
                            [this](const std::string& name) { description_.column_names.push_back(name); });
        }
        return positions;
    }

    const FeatureSource& source_;
    const FeatureRequest& wanted_;
    const fs::path& folder_;
    std::vector<File> files_;
    Journal journal_;
    std::unordered_map<std::uint64_t, Journalled> journalled_;
    bool worth_resuming_ = false;
    TableDescription description_;
};

}  // namespace

FeatureReport extract_features(const FeatureRequest& wanted, const Job& job) {
    require_table_target(wanted.table, {wanted.options.mask});
    const FeatureSource source(wanted, job);
    return Extraction(source).run(job);
}

}  // namespace scatterscope
