#include <QMessageBox>

#include "engine/core/installation.h"
#include "ui/document/samples.h"
#include "ui/document/text.h"
#include "ui/window/manual_window.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

void show_about(QWidget& window) {
    QMessageBox::about(
        &window, "About Scatterscope",
        QString("<h3>Scatterscope %1</h3><p>Explores and times the wavelet scattering transform of images, "
                "signals and volumes.</p>"
                "<p>Licensed under the GNU GPL, version 3 or later.<br>The cat was photographed by "
                "Stefan van der Walt (CC0).</p>")
            .arg(qt(program_version)));
}

}  // namespace

void Menus::add_help_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Help");
    menu.setProperty(keeps_start_screen, true);
    const Menus m = *this;
    add_action(
        menu, "&Manual", "F1", "Read about this tab",
        [m, manual = static_cast<ManualWindow*>(nullptr)]() mutable {
            manual = manual != nullptr ? manual : new ManualWindow(m.window, manual_folder());
            const View& view = m.bench.view;
            manual->show_page(view.at_start() ? "window.md" : m.tab_area.tab(view.tab()).manual_page());
        });
    QAction* const start = add_action(menu, "&Start screen", "Alt+Home", "Choose what to do next",
                                      [m] { m.bench.view.set_at_start(true); });
    bar.insertAction(bar.actions().front(), add_tool(start, "home"));
    menu.addSeparator();
    add_action(menu, "&About Scatterscope", {}, "The version and the licence", [m] { show_about(m.window); });
}

}  // namespace scatterscope::ui
