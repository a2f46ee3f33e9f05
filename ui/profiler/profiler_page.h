#pragma once

#include <QWidget>

#include "ui/document/workbench.h"

class QHBoxLayout;

namespace scatterscope::ui {

class ExperimentForm;

/// The Profiler tab: what to time, a row of buttons, and the charts.
class ProfilerPage : public QWidget {
public:
    explicit ProfilerPage(Workbench& bench);

    /// The actions are the menu's.
    void add_buttons(QAction* on_the_left, const QList<QAction*>& on_the_right);

    /// Comes to the front, and starts what its form says.
    void benchmark();

private:
    Workbench& bench_;
    ExperimentForm* form_;
    QHBoxLayout* buttons_;
};

}  // namespace scatterscope::ui
