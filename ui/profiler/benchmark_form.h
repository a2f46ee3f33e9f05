#pragma once

#include <QToolButton>

#include "engine/profile/benchmark.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/document.h"
#include "ui/document/image_library.h"
#include "ui/profiler/sweep_editor.h"

namespace scatterscope::ui {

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
    QComboBox* workload_ = make_choice("workload", "What to time", {"This image and these settings"});
    QComboBox* rival_ =
        make_choice("rival",
                    "A network to time on the same image. Its front stops at an eighth of the image, "
                    "which is the part that scattering at J=3 replaces.",
                    {"no network"});
    QLabel* beside_ = new QLabel("beside");
    std::vector<QCheckBox*> backends_;
    QCheckBox* backward_ = make_switch("backward", "Backward", "Time the backward pass too");
    QCheckBox* indices_ =
        make_switch("indices", "Pooling indices", "Have the last max pool compute its indices");
    QComboBox* seconds_ =
        make_choice("seconds", "How long to sample each run. Longer gives narrower intervals, and a p99.");
    SweepEditor* sweeps_ = new SweepEditor;
    QToolButton* start_ = new QToolButton;
    QLabel* forecast_ = named("run_count", new PlainLabel(PlainLabel::Tone::Quiet));
};

}  // namespace scatterscope::ui
