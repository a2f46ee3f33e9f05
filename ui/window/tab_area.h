#pragma once

#include <QAction>
#include <QActionGroup>
#include <QStackedWidget>
#include <QTabBar>
#include <QWidget>

#include "ui/explorer/compare_tab.h"
#include "ui/explorer/contrast_pane.h"
#include "ui/explorer/display_bar.h"
#include "ui/explorer/inspector.h"
#include "ui/explorer/outcome_view.h"
#include "ui/explorer/tabs.h"
#include "ui/profiler/profiler_tab.h"
#include "ui/study/paint_tab.h"
#include "ui/study/predict_tab.h"
#include "ui/study/study_tab.h"
#include "ui/synthesis/synthesis_tab.h"
#include "ui/viewer/camera.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

class Figure;

/// The tabs, grouped by what people come to do, with the parts that only some of them show: the display bar,
/// the inspector, the contrast and the quick timings.
class TabArea : public QWidget {
    Q_OBJECT

public:
    explicit TabArea(Workbench& bench);

    /// Whether a tab has anything to show for the current kind of input.
    [[nodiscard]] bool offers(TabId id) const;
    /// The one for that kind, or else the one for images.
    [[nodiscard]] const Tab& tab(TabId id) const;

    /// Each brings its group of tabs to the front.
    [[nodiscard]] QList<QAction*> activities() const;

    /// The one that was clicked last, or else the first in the tab.
    [[nodiscard]] Figure* current_figure() const;
    [[nodiscard]] CoefficientTab& coefficients() const { return *coefficients_; }
    [[nodiscard]] ProfilerTab& profiler() const { return *profiler_; }
    [[nodiscard]] StudyTab& study() const { return *study_; }
    [[nodiscard]] PredictTab& predict() const { return *predict_; }
    [[nodiscard]] PaintTab& paint() const { return *paint_; }
    [[nodiscard]] SynthesisTab& synthesis() const { return *synthesis_; }
    [[nodiscard]] Camera& camera() const;
    [[nodiscard]] Camera& input_camera() const { return *camera_; }
    [[nodiscard]] bool enlarged() const { return enlarged_; }

    void flip();
    void toggle_enlarged();

private:
    [[nodiscard]] QWidget* make_outdated_mark();
    [[nodiscard]] QWidget* page(TabId id) const;
    void add_pages();
    void add_activities();
    void leave_idle_tab();
    void show_activity(TabId id);
    void show_tab();
    void show_panes();

    Workbench& bench_;
    Viewing viewing_;
    Camera* camera_ = new Camera;
    Camera* compare_camera_ = new Camera;
    Camera* synthesis_camera_ = new Camera;
    Camera* predict_camera_ = new Camera;
    Camera* paint_camera_ = new Camera;
    Camera* signal_camera_ = new Camera;
    Camera* volume_camera_ = new Camera;
    Camera* filter_camera_ = new Camera;

    QActionGroup* activities_ = new QActionGroup(this);
    QTabBar* tabs_ = new QTabBar;
    QStackedWidget* stack_ = new QStackedWidget;
    CoefficientTab* coefficients_;
    CompareTab* compare_;
    SynthesisTab* synthesis_;
    ProfilerTab* profiler_;
    StudyTab* study_;
    PredictTab* predict_;
    PaintTab* paint_;
    DisplayBar* display_;
    Inspector* inspector_;
    ContrastPane* contrast_;
    QuickTimings* timings_;
    QWidget* inspector_button_;
    ForEachKind<std::map<TabId, QWidget*>> pages_;
    QWidget* middle_ = nullptr;
    bool enlarged_ = false;
};

}  // namespace scatterscope::ui
