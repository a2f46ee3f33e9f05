#pragma once

#include <QHash>

#include "ui/document/document.h"
#include "ui/document/messages.h"
#include "ui/document/painting.h"
#include "ui/document/prediction.h"
#include "ui/document/preview.h"
#include "ui/document/profiler.h"
#include "ui/document/study.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

/// All of the window's state, without its widgets, and the wiring between its parts. Only the frame of the
/// window sees all of it.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(const std::vector<Step>& steps);

    Document document;
    ImageLibrary library;
    Preview preview;
    Profiler profiler;
    Study study;
    Prediction prediction{document};
    Painting painting{document.history};
    View view;
    Messages messages;
    TaskRunner exporting;  ///< Edits do not interrupt it.
    TaskRunner synthesizing;
    const std::shared_ptr<BenchmarkGate> gate = std::make_shared<BenchmarkGate>();

    /// In the order of their claim on the progress bar.
    [[nodiscard]] std::array<TaskRunner*, 9> runners() {
        return {&profiler.runner(), &study.sweeping,    &exporting,    &library.runner(), &row_reader_,
                &study.runner,      &prediction.runner, &synthesizing, &preview.runner()};
    }

    /// Whether something is being timed, which other work would spoil.
    [[nodiscard]] bool timing() { return profiler.runner().busy() || study.sweeping.busy(); }

    /// For the current image, which there must be. Throws `StepRefusal`.
    [[nodiscard]] Request request() const;

    /// Its first image then becomes the current one, so that the other tabs are about it too.
    void open_data_set(const QStringList& sources, const LabelOptions& labels = {});

    /// Finds out on a worker what a folder holds. What `use` throws is reported.
    void with_sample_of(const QString& folder, const std::function<void(const Signature&)>& use);

    void run();

    /// An export that a benchmark has paused is spared, and goes on.
    void stop();

    /// Unless it is live, an edit only forecasts what a run would make.
    void set_live(bool live);

private:
    void recompute(bool now);
    void update_study();
    void follow_sample(const QString& file);
    void recall_reading(const QString& path);
    void follow_edit(const Document::State& before);
    /// Makes the image of a data set's row the current one.
    void open_row(const std::shared_ptr<const DataSet>& data, Index row);

    QHash<QString, InputOptions> readings_;  ///< How each recording or volume was last read.
    bool wants_first_row_ = false;
    bool live_ = true;
    TaskRunner row_reader_;
};

}  // namespace scatterscope::ui
