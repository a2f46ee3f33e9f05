#pragma once

#include <QObject>
#include <map>
#include <mutex>
#include <set>

#include "engine/profile/advice.h"
#include "engine/profile/benchmark.h"
#include "engine/profile/run_set.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// Runs benchmarks, and holds the list of runs: those that were timed here, and those that the user opened.
class Profiler : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] const Profile& profile() const { return profile_; }
    [[nodiscard]] const RunSet& runs() const { return runs_; }
    [[nodiscard]] TaskRunner& runner() { return runner_; }

    /// The run that is being looked at. Null only if there are none.
    [[nodiscard]] const RunSet::Entry* selected() const { return runs_.find(selected_); }
    void select(Index id);

    /// The other run, while exactly two are selected in the list. Otherwise zero.
    [[nodiscard]] Index partner() const { return partner_; }
    void set_partner(Index id);

    [[nodiscard]] const std::vector<Advice>& advice(const Run& run) const;

    /// What would time some advice on a run. Throws `Refusal`.
    [[nodiscard]] Benchmark alternative(const Run& run, const Advice& advice) const;

    /// Its runs join the list, and a stop keeps what was measured. With `selects`, the first is then looked
    /// at. Throws `Refusal`, also while another is running.
    void start(const Benchmark& benchmark, double seconds, bool selects);

    /// Throws `Refusal`.
    void open(const QString& path);

    void rename(Index id, const QString& name);
    void set_hidden(Index id, bool hidden);
    void set_baseline(Index id);
    void set_budget(double ms);

    void remove(const std::set<Index>& ids);
    [[nodiscard]] bool can_restore() const { return !removed_.empty(); }

    /// Brings back the runs that were removed last.
    void restore();

    /// The runs in the list that have been timed or renamed since it was saved.
    [[nodiscard]] Index unsaved_count() const;
    void mark_saved();

signals:
    /// After it, pointers to runs and entries are no longer valid.
    void changed();
    void selection_changed();

    /// After `changed`, when runs of the selected run's benchmark have come.
    void benchmark_arrived();

private:
    struct Arrival {
        Run run;
        std::shared_ptr<const Benchmark> origin;
        bool selects;
        bool has_others;
    };

    Run& add(Run run);
    void take_arrivals();
    void update();

    Profile profile_;
    RunSet runs_{profile_};
    Index selected_ = 0;
    Index partner_ = 0;
    Index next_id_ = 1;
    bool baseline_chosen_ = false;  ///< Until then, a benchmark of several cases brings its own.
    std::vector<std::vector<Run>> removed_;
    std::set<Index> unsaved_;
    std::map<Index, std::shared_ptr<const Benchmark>> origins_;
    mutable std::map<Index, std::vector<Advice>> advice_;
    std::mutex mutex_;
    std::vector<Arrival> arrivals_;  ///< From the worker, under the mutex.
    TaskRunner runner_;
};

}  // namespace scatterscope::ui
