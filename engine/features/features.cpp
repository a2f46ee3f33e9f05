#include "engine/features/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "engine/core/text.h"
#include "engine/features/feature_table.h"
#include "engine/features/journal.h"
#include "engine/features/listing.h"
#include "engine/io/input.h"
#include "engine/pipeline/catalogue.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

Json settings_of(const FeatureRequest& wanted) {
    return {{"steps", step_texts(wanted.request.steps)},
            {"reduce", name_of(wanted.reduction, reduction_names)},
            {"colour", name_of(wanted.options.colour, colour_names)},
            {"non_finite", name_of(wanted.options.non_finite, non_finite_names)},
            {"axes", wanted.options.axes},
            {"backend", wanted.request.backend},
            {"dtype", dtype_name(wanted.request.dtype)}};
}

/// It changes if the file is renamed or rewritten.
std::uint64_t identity_of(const fs::path& folder, const std::string& file) {
    std::error_code ignored;
    return digest(fmt::format("{}\n{}\n{}", file, fs::file_size(folder / file, ignored),
                              fs::last_write_time(folder / file, ignored).time_since_epoch().count()));
}

/// Every reduction starts from the mean of each map. A GPU takes it, so that whole maps are not downloaded.
Request request_for_rows(const FeatureRequest& wanted) {
    Request request = wanted.request;
    if (wanted.reduction != Reduction::None && !find_backend(request.backend).devices.empty()) {
        request.steps.push_back(parse_step("pool:mode=avg,size=1"));
    }
    return request;
}

/// Takes each file of a shard into the journal, and then has the table written from it.
class Extraction {
public:
    Extraction(const FeatureRequest& wanted, const std::vector<std::string>& listing)
        : wanted_(wanted),
          request_(request_for_rows(wanted)),
          files_(wanted.shard.of(listing)),
          journal_(wanted.table),
          description_{settings_of(wanted), wanted.folder.string(), wanted.shard} {
        description_.settings["listing"] =
            fmt::format("{:016x}", digest(fmt::to_string(fmt::join(listing, "\n"))));
    }

    FeatureReport run(const Job& job) {
        const Index resumed = resume();
        try {
            compute_the_rest(job);
            description_.require_rows();
        } catch (const Refusal&) {
            if (resumed == 0) {
                journal_.cut_at(0);  // A refusal writes nothing.
            }
            throw;
        }
        if (wanted_.reduction != Reduction::None) {
            for_each_column(wanted_.request.steps, wanted_.reduction, description_.shape,
                            [this](const std::string& name) { description_.column_names.push_back(name); });
        }
        write_table(wanted_, description_, journal_, job);
        journal_.cut_at(0);
        FeatureReport report = description_.report();
        report.resumed_files = resumed;
        return report;
    }

private:
    /// The first record has no rows, and its identity is that of the settings. Returns the number of files
    /// that are already done.
    Index resume() {
        using Resume = FeatureRequest::Resume;
        constexpr int journal_version = 1;
        const Journal::Record opening{
            digest(fmt::format("{} {} {}/{}", journal_version,
                               settings_of(wanted_).dump(-1, ' ', false, Json::error_handler_t::replace),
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
            return 0;
        }
        Index kept_end = journal_.position();
        for (auto record = journal_.next(); record && done_ < files_.size() &&
                                            record->identity == identity_of(wanted_.folder, files_[done_]);
             record = journal_.next()) {
            mark_done(*record);
            kept_end = journal_.position();
        }
        journal_.cut_at(kept_end);
        return static_cast<Index>(done_);
    }

    void mark_done(const Journal::Record& record) {
        const std::string& file = files_[done_++];
        if (record.rows == 0) {
            description_.skipped.push_back(record.content);
        } else {
            description_.add_rows(file, record.shape, record.rows);
        }
    }

    void compute_the_rest(const Job& job) {
        struct Reading {
            std::uint64_t identity;
            std::future<Tensor> image;
        };
        Executor executor;
        std::deque<Reading> ahead;
        std::size_t depth = 1;
        for (const std::size_t first = done_; done_ < files_.size();) {
            job.check();
            while (ahead.size() <= depth && done_ + ahead.size() < files_.size()) {
                const std::string& file = files_[done_ + ahead.size()];
                ahead.push_back(
                    {identity_of(wanted_.folder, file),
                     std::async(std::launch::async, read_input, wanted_.folder / file, wanted_.options)});
            }
            Journal::Record record{ahead.front().identity};
            try {
                const Tensor image = ahead.front().image.get();
                // Images that are read ahead may take about an eighth of the memory.
                const double room =
                    wanted_.options.memory_limit / 8 / static_cast<double>(image.bytes().size());
                depth = static_cast<std::size_t>(
                    std::clamp<double>(room, 1, std::min(wanted_.request.threads, 16)));
                fill(record, image, executor, job.quiet());
            } catch (const Refusal& refusal) {
                record.content = refusal.what();
            }
            ahead.pop_front();
            mark_done(record);
            journal_.append(record);
            job.report(static_cast<double>(done_ - first) / static_cast<double>(files_.size() - first));
        }
    }

    void fill(Journal::Record& record, const Tensor& image, Executor& executor, const Job& job) const {
        try {
            const FeatureRows rows = reduce(executor.compute(request_, image, job), wanted_.reduction);
            with_type(wanted_.request.dtype, [&]<class T>(T) {
                const std::vector<T> values(rows.values.begin(), rows.values.end());
                record = {record.identity,
                          rows.shape,
                          rows.count,
                          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}};
            });
        } catch (const Refusal& refusal) {
            throw Refusal(fmt::format("'{}': {}", (wanted_.folder / files_[done_]).string(), refusal.what()));
        }
    }

    const FeatureRequest& wanted_;
    Request request_;
    std::vector<std::string> files_;
    std::size_t done_ = 0;
    Journal journal_;
    TableDescription description_;
};

}  // namespace

FeatureReport extract_features(const FeatureRequest& wanted, const Job& job) {
    wanted.request.require_backend();
    require_reducible(wanted.request.steps, wanted.reduction);
    require_table_target(wanted.table, {});
    const std::vector<std::string> listing = list_images(wanted.folder, job);
    // Refuses to write over an image. Asking the disk about every file would be slow in a large folder.
    for (const std::string& file : listing) {
        if (fs::path(file).filename() == wanted.table.filename()) {
            require_writable(wanted.table, {wanted.folder / file});
        }
    }
    return Extraction(wanted, listing).run(job);
}

}  // namespace scatterscope
