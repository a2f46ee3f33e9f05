#pragma once

#include <QStatusBar>

#include "ui/window/workbench.h"

class QProgressBar;

namespace scatterscope::ui {

class PlainLabel;

/// Says what is under the cursor, what the workers are doing, and how the result on screen was computed.
class ActivityBar : public QStatusBar {
    Q_OBJECT

public:
    explicit ActivityBar(Workbench& bench);

private:
    void show_activity();
    void show_summary();

    Workbench& bench_;
    PlainLabel* activity_;
    QProgressBar* progress_;
    PlainLabel* summary_;
    QString time_left_;
};

}  // namespace scatterscope::ui
