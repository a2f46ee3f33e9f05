#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QStringList>
#include <QTimer>

#include "engine/study/statistics.h"
#include "engine/study/trials.h"
#include "ui/document/document.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// A sentence for each of its notes, and one for the files that it skipped.
QStringList concerns_in(const FeatureReport& report);

/// The paths of a data set of signals, and whether their frequencies are in hertz.
std::pair<std::vector<Path>, bool> signal_paths_of(const DataSet& data);

/// The open data set, and what has been found from it. The findings arrive one by one from a worker.
class Study : public QObject {
    Q_OBJECT

public:
    struct Findings {
        std::shared_ptr<const DataSet> data;
        std::shared_ptr<const Projection> projection;
        std::shared_ptr<const Score> score;
        std::shared_ptr<const DataSet> surrogate;
        QString no_score;                             ///< Why there can be none.
        std::shared_ptr<const FeatureSource> source;  ///< Null for a table.
    };

    Study();

    /// Whether a path is a folder or a table of features, which can only be a data set.
    static bool is_data_set(const QString& path);

    /// Folders and stacks, or one table. With none, it closes the data set. It follows changes to the
    /// spreadsheet.
    void open(const QStringList& sources, const LabelOptions& labels = {});
    [[nodiscard]] const QStringList& sources() const { return sources_; }
    [[nodiscard]] bool is_open() const { return !sources_.empty(); }

    /// A table's rows are as they were written, so they follow no settings.
    [[nodiscard]] bool is_table() const;

    /// As `sample_of_folder` gives it. It has no axes until that is known, or for a table.
    [[nodiscard]] const Signature& sample() const { return sample_; }
    [[nodiscard]] InputKind kind() const {
        return sample_.axes.empty() && findings_.data ? kind_of(findings_.data->steps) : kind_of(sample_);
    }
    [[nodiscard]] const LabelOptions& labels() const { return labels_; }

    /// Only images have angles to average over, so the others get logarithms in place of isotropic summaries.
    [[nodiscard]] Reduction reduction() const {
        return reduction_ == Reduction::Isotropic && kind() != InputKind::Image ? Reduction::Log : reduction_;
    }
    void set_reduction(Reduction reduction);
    void want_surrogate(bool wanted);

    /// Computes it again, unless these are the settings that it has or is about to have. Throws `Refusal`.
    void follow(const Document& document, const InputOptions& chosen);

    [[nodiscard]] const Findings& findings() const { return findings_; }
    [[nodiscard]] const InputOptions& options() const { return wanted_.options; }
    [[nodiscard]] const Error& problem() const { return problem_; }

    /// Whether the findings are of earlier settings.
    [[nodiscard]] bool outdated() const { return outdated_; }

    /// Starts from the document's settings, which the findings may not have followed yet. Adds to the trials,
    /// which are kept while the images and the reduction stay the same. Throws `Refusal`.
    void sweep(const Sweep& sweep, const Document& document);
    [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }

    TaskRunner runner;
    TaskRunner sweeping;

signals:
    void changed();

    /// It needs to be told the settings.
    void reopened();
    /// It knows what it holds, and needs to be told the settings again. `file` is empty for images.
    void sampled(const QString& file);
    /// Its image is to become the current one.
    void row_wanted(const std::shared_ptr<const scatterscope::DataSet>& data, scatterscope::Index row);

private:
    [[nodiscard]] FeatureRequest wanted_with(const Request& request, const InputOptions& options) const;

    void take_sample(const InputOptions& options);
    void compute();
    void compute_surrogate(const FeatureRequest& wanted, const Job& job, const TaskRunner::Deliver& deliver);
    void forget_trials();

    QStringList sources_;
    LabelOptions labels_;
    QFileSystemWatcher watcher_;
    QTimer reload_delay_;
    Reduction reduction_ = Reduction::Log;
    bool wants_surrogate_ = false;
    FeatureRequest wanted_;  ///< It has no inputs until the settings are known.
    Signature sample_;
    std::optional<InputOptions> sampled_with_;
    Findings findings_;
    Error problem_;
    bool outdated_ = false;
    std::vector<Trial> trials_;
    InputOptions trial_options_;
};

}  // namespace scatterscope::ui
