#include "ui/window/menus.h"

#include <QToolButton>

#include "ui/controls/common_widgets.h"
#include "ui/controls/pickers.h"
#include "ui/controls/theme.h"

namespace scatterscope::ui {
namespace {

void add_labelled_button(QToolBar& bar, QAction* action) {
    bar.addAction(action);
    qobject_cast<QToolButton*>(bar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

}  // namespace

QAction* add_action(QMenu& menu, const QString& text, const QString& keys, const QString& help,
                    const std::function<void()>& act) {
    QAction* const action = menu.addAction(text);
    action->setShortcut(keys);
    action->setToolTip(
        keys.isEmpty() ? help
                       : QString("%1 (%2)").arg(help, action->shortcut().toString(QKeySequence::NativeText)));
    menu.setToolTipsVisible(true);
    QObject::connect(action, &QAction::triggered, &menu, act);
    return action;
}

void Menus::add_all() const {
    for (QAction* const activity : tab_area.activities()) {
        add_labelled_button(bar, activity);
    }
    bar.addSeparator();
    add_file_menu();
    add_edit_menu();
    add_data_menu();
    add_model_menu();
    add_view_menu();
    bar.addSeparator();
    bar.addWidget(new BackendPicker(bench.document));
    bar.addSeparator();
    add_run_menu();
    add_help_menu();
    // Qt sends this before the command runs, so the command finds the view that it acts on.
    QObject::connect(window.menuBar(), &QMenuBar::triggered, &bench.view,
                     [&view = bench.view](QAction* action) {
                         if (!action->parent()->property(keeps_start_screen).toBool()) {
                             view.set_at_start(false);
                         }
                     });
}

QAction* Menus::add_tool(QAction* action, const QString& icon, bool labelled) const {
    action->setIcon(icon_named(icon));
    action->setIconVisibleInMenu(false);
    if (labelled) {
        add_labelled_button(bar, action);
    } else {
        bar.addAction(action);
        action->setToolTip(action->iconText() + ": " + action->toolTip());
    }
    return action;
}

QAction* Menus::enable_when(QAction* action, const std::function<bool()>& condition) const {
    const auto update = [action, condition] { action->setEnabled(condition()); };
    for (const TaskRunner* const runner : bench.runners()) {
        QObject::connect(runner, &TaskRunner::busy_changed, action, update);
    }
    QObject::connect(&bench.preview, &Preview::outdated_changed, action, update);
    QObject::connect(&bench.document.history, &QUndoStack::indexChanged, action, update);
    QObject::connect(&bench.study, &Study::changed, action, update);
    QObject::connect(&bench.prediction, &Prediction::changed, action, update);
    QObject::connect(&bench.view, &View::tab_changed, action, update);
    QObject::connect(&bench.profiler, &Profiler::changed, action, update);
    QObject::connect(&bench.preview, &Preview::pinned_changed, action, update);
    update();
    return action;
}

void Menus::follow_kind(const std::function<void(InputKind)>& adapt) const {
    const Document& document = bench.document;
    QObject::connect(&document, &Document::kind_changed, &bar,
                     [&document, adapt] { adapt(document.kind()); });
    adapt(document.kind());
}

void Menus::only_for_images(const QList<QAction*>& actions) const {
    follow_kind([actions](InputKind kind) {
        std::ranges::for_each(actions,
                              [kind](QAction* action) { action->setVisible(kind == InputKind::Image); });
    });
}

void Menus::worded(const QList<QObject*>& actions) const {
    follow_kind([actions](InputKind kind) { reword(actions, kind); });
}

QAction* Menus::needs_image(QAction* action) const {
    return enable_when(action, [&library = bench.library] { return library.current() != nullptr; });
}

QAction* Menus::needs_result(QAction* action) const {
    return enable_when(action, [&preview = bench.preview] { return preview.outcome() != nullptr; });
}

}  // namespace scatterscope::ui
