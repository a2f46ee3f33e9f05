#pragma once

#include <QObject>

#include "engine/profile/benchmark.h"
#include "engine/profile/run_set.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// Runs benchmarks, and holds the latest beside the profiles that the user has opened.
class Profiler : public QObject {
    Q_OBJECT

public:
    /// The first is this machine's latest benchmark, as far as it has got.
    [[nodiscard]] const std::vector<NamedProfile>& profiles() const { return profiles_; }
    [[nodiscard]] const Profile& latest() const { return profiles_.front().profile; }
    [[nodiscard]] TaskRunner& runner() { return runner_; }

    /// The last benchmark stays until the first new run arrives, and a stop keeps those that have. Throws
    /// `Refusal`.
    void start(const Benchmark& benchmark, bool keep_earlier);

    // These throw `Refusal`.
    void open(const QString& path);
    void open_gpu_example();

    [[nodiscard]] bool shows_gpu_example() const;
    void close_opened();

signals:
    void changed();

private:
    std::vector<NamedProfile> profiles_{{"this machine"}};
    TaskRunner runner_;
};

}  // namespace scatterscope::ui
