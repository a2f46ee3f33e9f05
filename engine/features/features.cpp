#include "engine/features/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <regex>
#include <unordered_map>

#include "engine/features/rows.h"
#include "engine/system/files.h"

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
///
/// The journal opens with a record whose identity is that of the settings, and whose content names the
/// inputs. Each file has a heading and then its rows, a few to a record. The opening comes again once a table
/// is written.
class Extraction {
public:
    Extraction(const FeatureSource& source, const Job& job)
        : source_(source),
          wanted_(source.wanted),
          folder_(source.listing.folder),
          journal_(wanted_.table),
          description_(source.blank_description(job)) {
        for (std::string& name : wanted_.shard.of(source.listing.images)) {
            files_.push_back({std::move(name)});
        }
    }

    FeatureReport run(const Job& job) {
        const std::vector<File*> rest = open_journal(job);
        compute(rest, job);
        const std::vector<Index> positions = describe_rows();
        if (!holds_rows()) {
            journal_.cut_at(0);  // There is nothing to go on from.
        }
        description_.require_rows();
        write_table(wanted_, description_, journal_, positions, job);
        FeatureReport report = description_.report();
        report.resumed_files = std::ssize(files_) - std::ssize(rest);
        report.worth_resuming = worth_resuming_ && holds_rows();
        if (report.worth_resuming) {
            journal_.append(opening());
        } else {
            journal_.cut_at(0);
        }
        return report;
    }

private:
    static constexpr Index heading = -1;  ///< In place of a record's channels.

    struct File {
        std::string name;
        std::uint64_t identity = 0;
        std::string skipped;  ///< Why, if it was.
    };

    /// The records of one identity, without their values.
    struct Journalled {
        PixelFacts facts;  ///< These two are from the heading, which version 0.1.0 did not write.
        Index checksum = 0;
        std::string warning;
        std::vector<Index> positions;
        RowShape shape{};
        Index rows = 0;
        EmptyValues empty;

        [[nodiscard]] bool whole() const {
            return rows > 0 && rows >= std::ssize(facts.checksums) && empty.undefined == 0;
        }
    };

    [[nodiscard]] Journal::Record opening() const {
        constexpr int journal_version = 1;
        // This version's digest is of steps without these defaults.
        static const std::regex implied(R"(,(sigma=0\.8|xi=0\.75|average=local|tile=off)(?=[,"]))");
        const std::string settings = source_.settings().dump(-1, ' ', false, Json::error_handler_t::replace);
        Journal::Record record{
            digest(fmt::format("{} {} {}/{}", journal_version, std::regex_replace(settings, implied, ""),
                               wanted_.shard.number, wanted_.shard.count))};
        for (std::error_code ignored; const fs::path& input : wanted_.inputs) {
            record.content += fs::canonical(input, ignored).string() + '\n';
        }
        return record;
    }

    /// Returns the files that are still to do.
    std::vector<File*> open_journal(const Job& job) {
        const Journal::Record own = opening();
        const Journal::Record found = journal_.next().value_or(Journal::Record{});
        Index position = journal_.position();
        bool written = false;
        for (auto record = journal_.next(); record; record = journal_.next()) {
            job.check();
            written = record->identity == found.identity;
            index(*record, std::exchange(position, journal_.position()));
        }
        const bool has_unwritten_rows = !written && holds_rows();
        if (found.identity != own.identity) {
            journalled_.clear();
        }
        std::vector<File*> rest = unfinished_files(job);
        // A folder that has only been moved still has its finished files.
        if (found.identity == own.identity && (found.content == own.content || rest.size() < files_.size())) {
            journal_.cut_at(position);
            return rest;
        }
        if (has_unwritten_rows) {
            throw Refusal(
                fmt::format("a stopped run with other settings or other images has its rows in '{}'; finish "
                            "that run, give this table another name, or delete that file",
                            journal_.path().string()));
        }
        journalled_.clear();
        journal_.cut_at(0);
        journal_.append(own);
        return rest;
    }

    [[nodiscard]] bool holds_rows() const {
        return std::ranges::any_of(journalled_, [](const auto& entry) { return entry.second.whole(); });
    }

    void index(const Journal::Record& record, Index position) {
        Journalled& entry = journalled_[record.identity];
        if (record.shape[0] == heading) {
            const Json facts = Json::from_cbor(record.content);
            entry = {{facts[0], facts[1]}, facts[2]};
            return;
        }
        if (record.rows == 0) {
            entry.warning = record.content;
            return;
        }
        entry.positions.push_back(position);
        entry.shape = record.shape;
        entry.rows += record.rows;
        entry.empty += empty_in(wanted_, record.content);
    }

    /// Files of two folders may agree in name, size and time, as archives leave them.
    [[nodiscard]] Index checksum_of_file(const File& file) const {
        return partial_checksum(folder_ / file.name, 1 << 16);
    }

    void append(const Journal::Record& record) { index(record, journal_.append(record)); }

    std::vector<File*> unfinished_files(const Job& job) {
        std::vector<File*> rest;
        for (File& file : files_) {
            job.check();
            file.identity = journalled_.empty() ? 0 : identity_of(folder_, file.name);
            const auto found = journalled_.find(file.identity);
            if (found == journalled_.end() || !found->second.whole() ||
                (!found->second.facts.checksums.empty() &&
                 found->second.checksum != checksum_of_file(file))) {
                rest.push_back(&file);
            }
        }
        return rest;
    }

    void compute(const std::vector<File*>& files, const Job& job) {
        RowMaker maker(wanted_);
        std::deque<std::future<std::optional<Image>>> ahead;
        std::size_t depth = 1;
        for (std::size_t done = 0; done < files.size(); ++done) {
            job.check();
            while (ahead.size() <= depth && done + ahead.size() < files.size()) {
                File& next = *files[done + ahead.size()];
                next.identity = identity_of(folder_, next.name);
                ahead.push_back(std::async(std::launch::async, &FeatureSource::read_beside, &source_,
                                           next.name, depth + 1));
            }
            File& file = *files[done];
            try {
                std::optional<Image> early = ahead.front().get();
                const Image image = early ? std::move(*early) : source_.read_alone(file.name);
                // Images that are read ahead may take about an eighth of the memory.
                const double room =
                    wanted_.options.memory_limit / 8 / static_cast<double>(image.values.bytes().size());
                depth = static_cast<std::size_t>(
                    std::clamp<double>(room, 1, std::min(wanted_.request.threads, 16)));
                const auto add_warning = [&] {
                    if (const std::string warning = warning_about(image, wanted_); !warning.empty()) {
                        append({.identity = warning_identity(file.identity), .content = warning});
                    }
                };
                add_warning();
                append_rows(file, image, maker,
                            image.shape()[0] > 1 || image.unread ? job.part(done, done + 1, files.size())
                                                                 : job.quiet());
                if (image.unread) {
                    add_warning();  // Its gaps are known only now.
                }
            } catch (const Refusal& refusal) {
                file.skipped = refusal.what();
                worth_resuming_ = worth_resuming_ || refusal.key() == memory_limit_key || out_of_reach(file);
            }
            ahead.pop_front();
            job.report(fraction_done(done + 1, files.size()));
        }
    }

    [[nodiscard]] bool out_of_reach(const File& file) const {
        return os::check_access(folder_ / file.name, os::Access::Read) ||
               identity_of(folder_, file.name) != file.identity;
    }

    void append_rows(const File& file, const Image& image, RowMaker& maker, const Job& job) {
        const PixelFacts facts = PixelFacts::of(image);
        Journal::Record first{file.identity, {heading}};
        Json::to_cbor(Json{facts.storage, facts.checksums, checksum_of_file(file)}, first.content);
        append(first);
        try {
            maker.make_rows(image, job, [&](const FeatureRows& rows) {
                Journal::Record record{file.identity, rows.shape, rows.count};
                with_type(wanted_.request.dtype, [&]<class T>(T) {
                    const std::vector<T> values(rows.values.begin(), rows.values.end());
                    record.content.assign(reinterpret_cast<const char*>(values.data()),
                                          values.size() * sizeof(T));
                });
                append(record);
            });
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
            if (description_.add_rows(file.name, record.shape, record.rows, record.facts)) {
                positions.insert(positions.end(), record.positions.begin(), record.positions.end());
                description_.empty += record.empty;
            }
            if (const auto warning = journalled_.find(warning_identity(file.identity));
                warning != journalled_.end()) {
                description_.warnings.push_back(warning->second.warning);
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
    require_table_target(wanted.table, {wanted.options.mask, wanted.labels.table});
    const FeatureSource source(wanted, job);
    return Extraction(source, job).run(job);
}

}  // namespace scatterscope
