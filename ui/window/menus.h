#pragma once

#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QToolBar>

#include "ui/window/exporter.h"
#include "ui/window/opener.h"
#include "ui/window/tab_area.h"

namespace scatterscope::ui {

/// Is set on a menu whose commands need no view of the work. Any other command leaves the start screen.
constexpr auto keeps_start_screen = "keeps_start_screen";

/// Builds the menus and the tool bar. What it refers to must outlive the window's widgets.
struct Menus {
    QMainWindow& window;
    QToolBar& bar;
    Workbench& bench;
    TabArea& tab_area;
    Prompts& prompts;
    Opener& opener;
    Exporter& exporter;

    void add_all() const;

    void add_file_menu() const;
    void add_edit_menu() const;
    void add_data_menu() const;
    void add_model_menu() const;
    void add_view_menu() const;
    void add_run_menu() const;
    void add_help_menu() const;

    // Each asks for its files first. The start screen offers them too.
    void open_folder() const;
    void open_model() const;
    void learn_good_examples() const;

    /// With its icon. A rarer one leaves its text to its tool tip.
    QAction* add_tool(QAction* action, const QString& icon, bool labelled = false) const;

    /// The action is enabled only while `condition` holds.
    QAction* enable_when(QAction* action, const std::function<bool()>& condition) const;
    QAction* needs_image(QAction* action) const;
    QAction* needs_result(QAction* action) const;

    /// Calls `adapt` now, and whenever an input of another kind becomes the current one.
    void follow_kind(const std::function<void(InputKind)>& adapt) const;
    /// They are hidden for other kinds, and so are their shortcuts.
    void only_for_images(const QList<QAction*>& actions) const;
    /// Their texts speak of the current kind.
    void worded(const QList<QObject*>& actions) const;
};

QAction* add_action(QMenu& menu, const QString& text, const QString& keys, const QString& help,
                    const std::function<void()>& act);

}  // namespace scatterscope::ui
