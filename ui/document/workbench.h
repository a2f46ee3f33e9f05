#pragma once

#include "ui/document/document.h"
#include "ui/document/preview.h"
#include "ui/document/profiler.h"
#include "ui/document/study.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

/// All of the window's state, without its widgets. It recomputes whenever the image or the document changes.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(const std::vector<Step>& steps);

    Document document;
    ImageLibrary library;
    Preview preview;
    Profiler profiler;
    Study study;
    View view;
    TaskRunner exporting;  ///< Edits do not interrupt it.
    TaskRunner synthesizing;
    const std::shared_ptr<BenchmarkGate> gate = std::make_shared<BenchmarkGate>();

    /// In the order of their claim on the progress bar.
    [[nodiscard]] std::array<TaskRunner*, 8> runners() {
        return {&profiler.runner(), &study.sweeping, &exporting,    &library.runner(),
                &row_reader_,       &study.runner,   &synthesizing, &preview.runner()};
    }

    /// Whether something is being timed, which other work would spoil.
    [[nodiscard]] bool timing() { return profiler.runner().busy() || study.sweeping.busy(); }

    /// For the current image, which there must be. Throws `StepRefusal`.
    [[nodiscard]] Request request() const;

    /// Its first image then becomes the current one, so that the other tabs are about it too.
    void open_data_set(const QStringList& sources);

    /// Makes the image of a data set's row the current one.
    void open_row(const std::shared_ptr<const DataSet>& data, Index row);

    /// Of a large image, which is computed in tiles and shown at its actual size.
    void use_full_resolution();

    void run();

    /// An export that a benchmark has paused is spared, and goes on.
    void stop();

    /// Unless it is live, an edit only forecasts what a run would make.
    void set_live(bool live);

    /// Previews, views and exports wait until it ends, so that they cannot disturb it. Throws `Refusal`.
    void benchmark(const Benchmark& benchmark, double seconds, bool selects);

    /// Null if there is none.
    [[nodiscard]] const std::shared_ptr<const Outcome>& baseline() const { return baseline_; }
    void set_baseline(std::shared_ptr<const Outcome> baseline);

    /// Runs `action`, and tells the user if it fails. Returns whether it worked.
    bool attempt(const std::function<void()>& action);

signals:
    // An empty one clears the last. An error in the settings is shown beside its control, and any other error
    // or a warning in a banner. A status passes through the status bar.
    void settings_error(const scatterscope::ui::Error& error);
    void error_message(const QString& message);
    void warning_message(const QString& message);
    void status_message(const QString& message);

    /// The output's shape and the memory that the current settings need.
    void forecast(const QString& text);
    void baseline_changed();

private:
    void recompute(bool now);
    void update_study();

    bool wants_first_row_ = false;
    bool live_ = true;
    bool postponed_ = false;
    std::shared_ptr<const Outcome> baseline_;
    TaskRunner row_reader_;
};

}  // namespace scatterscope::ui
