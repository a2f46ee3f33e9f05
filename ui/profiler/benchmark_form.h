#pragma once

#include <QWidget>

#include "engine/profile/benchmark.h"
#include "ui/document/document.h"
#include "ui/document/image_library.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QToolButton;

namespace scatterscope::ui {

class SweepEditor;

/// What the next benchmark times: the current settings or a preset, beside what, on which back ends, over
/// which sweeps, and for how long.
class BenchmarkForm : public QWidget {
    Q_OBJECT

public:
    BenchmarkForm(const Document& document, const ImageLibrary& library);

    void set_start_action(QAction* action);

    /// Throws `Refusal`.
    [[nodiscard]] Benchmark benchmark() const;

    /// For each run.
    [[nodiscard]] double seconds() const;

signals:
    void submitted();

private:
    void offer_sweeps();
    void forecast();

    const Document& document_;
    const ImageLibrary& library_;
    QComboBox* workload_;
    QComboBox* rival_;
    std::vector<QCheckBox*> backends_;
    QCheckBox* backward_;
    QCheckBox* indices_;
    QComboBox* seconds_;
    SweepEditor* sweeps_;
    QToolButton* start_;
    QLabel* forecast_;
};

}  // namespace scatterscope::ui
