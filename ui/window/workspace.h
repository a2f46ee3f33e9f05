#pragma once

#include <QWidget>

#include "ui/document/workbench.h"
#include "ui/viewer/camera.h"

class QAction;
class QActionGroup;
class QStackedWidget;
class QTabBar;

namespace scatterscope::ui {

class CoefficientPage;
class ComparePage;
class ContrastPane;
class DisplayBar;
class Figure;
class Inspector;
class ProfilerPage;
class QuickTimings;
class StudyPage;
class SynthesisPage;

/// The tabs, grouped by what people come to do, with the parts that only some of them show: the display bar,
/// the inspector, the contrast and the quick timings.
class Workspace : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(Workbench& bench);

    [[nodiscard]] QStringList tab_names() const;

    /// Each brings its group of tabs to the front.
    [[nodiscard]] QList<QAction*> activities() const;

    /// The one that was clicked last, or else the first in the tab.
    [[nodiscard]] Figure* current_figure() const;
    [[nodiscard]] CoefficientPage& coefficients() const { return *coefficients_; }
    [[nodiscard]] ProfilerPage& profiler() const { return *profiler_; }
    [[nodiscard]] StudyPage& study() const { return *study_; }
    [[nodiscard]] SynthesisPage& synthesis() const { return *synthesis_; }
    [[nodiscard]] Camera& camera() const;
    [[nodiscard]] Camera& input_camera() const { return *camera_; }
    [[nodiscard]] bool enlarged() const { return enlarged_; }

    void flip();
    void toggle_enlarged();

private:
    [[nodiscard]] QWidget* make_outdated_mark();
    void add_activities();
    void show_activity(const QString& tab);
    void show_tab();
    void show_panes();

    Workbench& bench_;
    Camera* camera_;
    Camera* compare_camera_;
    Camera* synthesis_camera_;
    QActionGroup* activities_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    CoefficientPage* coefficients_;
    ComparePage* compare_;
    SynthesisPage* synthesis_;
    ProfilerPage* profiler_;
    StudyPage* study_;
    DisplayBar* display_;
    Inspector* inspector_;
    ContrastPane* contrast_;
    QuickTimings* timings_;
    QWidget* inspector_button_;
    QWidget* middle_ = nullptr;
    bool enlarged_ = false;
};

}  // namespace scatterscope::ui
