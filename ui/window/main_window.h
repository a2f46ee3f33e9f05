#pragma once

#include <QMainWindow>
#include <QToolBar>

#include "ui/window/exporter.h"
#include "ui/window/opener.h"

namespace scatterscope::ui {

/// Puts the panels and the menus around a workbench.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Shows the first readable file. With no files and no steps it shows what it last did, or else the start
    /// screen.
    MainWindow(const QStringList& files, const std::vector<Step>& steps);
    ~MainWindow() override;

    [[nodiscard]] Workbench& bench() { return bench_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    [[nodiscard]] QWidget* make_work_area(QWidget* tab_area);
    void lay_out(QWidget* work_area, QWidget* start_screen, QToolBar* bar);

    Workbench bench_;
    Prompts prompts_;
    Opener opener_;
    Exporter exporter_;
    bool discards_runs_ = false;
    bool abandons_work_ = false;
};

}  // namespace scatterscope::ui
