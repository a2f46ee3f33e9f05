#include <QMainWindow>
#include <QMenuBar>

#include "ui/explorer/pages.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {

void Menus::add_view_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&View");
    const Menus m = *this;
    for (const QString& name : workspace.tab_names()) {
        add_action(menu, name == "Synthesis" ? "S&ynthesis" : "&" + name,
                   QString("Ctrl+%1").arg(menu.actions().size() + 1), "Show this tab",
                   [m, name] { m.bench.view.set_tab(name); });
    }
    menu.addSeparator();
    add_action(menu, "Zoom &in", "Ctrl++", "The wheel zooms too", [m] {
        m.workspace.camera().zoom(2);
    })->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    add_action(menu, "Zoom &out", "Ctrl+-", "The wheel zooms too", [m] { m.workspace.camera().zoom(0.5); });
    add_action(menu, "Fi&t", "Ctrl+0", "Show whole pictures, and fit the tiles to the width", [m] {
        m.workspace.camera().fit();
        m.workspace.coefficients().sheet().fit();
    });
    add_action(menu, "&Actual size", "Ctrl+9", "One point for each pixel of the input",
               [m] { m.workspace.camera().show_actual_size(); });
    add_action(menu, "&Larger tiles", "Ctrl+]", "Ctrl and the wheel do this too",
               [m] { m.workspace.coefficients().sheet().zoom(1.4); });
    add_action(menu, "S&maller tiles", "Ctrl+[", "Ctrl and the wheel do this too",
               [m] { m.workspace.coefficients().sheet().zoom(1 / 1.4); });
    add_action(menu, "&Enlarge the current map", "Ctrl+L", "Give it the whole window, or go back",
               [m] { m.workspace.toggle_enlarged(); });
    menu.addSeparator();
    add_action(menu, "Flip &between A and B", "F", "In the Compare tab", [m] { m.workspace.flip(); });
}

}  // namespace scatterscope::ui
