#pragma once

#include <QMainWindow>

#include "ui/window/exporter.h"
#include "ui/window/opener.h"

namespace scatterscope::ui {

/// Puts the panels and the menus around a workbench.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Shows the first readable file. With no files and no steps it shows what it last did, or the bundled
    /// photograph.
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
    void lay_out(QWidget* tab_area);

    Workbench bench_;
    Prompts prompts_;
    Opener opener_;
    Exporter exporter_;
    bool discards_runs_ = false;
    bool abandons_work_ = false;
};

}  // namespace scatterscope::ui
