#include <QActionGroup>

#include "ui/controls/theme.h"
#include "ui/explorer/tabs.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {

namespace {

void add_themes(QMenu& menu, View& view) {
    menu.setProperty(keeps_start_screen, true);
    auto* const group = new QActionGroup(&menu);
    for (const auto& [text, keys] :
         {std::pair{"&System", "Alt+Shift+1"}, {"&Light", "Alt+Shift+2"}, {"&Dark", "Alt+Shift+3"}}) {
        const auto theme = static_cast<Theme>(group->actions().size());
        QAction* const action =
            group->addAction(add_action(menu, text, keys, "The window's colours", [&view, theme] {
                Preferences preferences = view.preferences();
                preferences.theme = theme;
                view.set_preferences(preferences);
            }));
        action->setCheckable(true);
        action->setChecked(view.preferences().theme == theme);
        QObject::connect(&view, &View::preferences_changed, action,
                         [&view, action, theme] { action->setChecked(view.preferences().theme == theme); });
    }
}

void add_panes(QMenu& menu, View& view) {
    menu.setToolTipsVisible(true);
    for (const char* const keys : {"F7", "F8", "Ctrl+H", "Ctrl+K", "Ctrl+T"}) {
        menu.addAction(make_pane_action(view, static_cast<Pane>(menu.actions().size()), &menu));
        menu.actions().back()->setShortcut({keys});
    }
}

}  // namespace

void Menus::add_view_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&View");
    const Menus m = *this;
    for (std::size_t number = 0; number < tab_ids.size(); ++number) {
        const auto id = static_cast<TabId>(number);
        // Ctrl+9 and Ctrl+0 zoom.
        add_action(menu, tab_area.tab(id).menu_text,
                   QString(number < 8 ? "Ctrl+%1" : "Alt+%1").arg((number + 1) % 10), "Show this tab",
                   [m, id] { m.bench.view.set_tab(id); });
        follow_kind([m, id, action = menu.actions().back()](InputKind /*kind*/) {
            action->setText(m.tab_area.tab(id).menu_text);
            action->setVisible(m.tab_area.offers(id));
        });
    }
    menu.addSeparator();
    QMenu& panes = *menu.addMenu("Pa&nes");
    add_panes(panes, bench.view);
    only_for_images({panes.actions()[static_cast<int>(Pane::Inspector)],
                     panes.actions()[static_cast<int>(Pane::Details)]});
    add_themes(*menu.addMenu("T&heme"), bench.view);
    menu.addSeparator();
    add_action(menu, "Zoom &in", "Ctrl++", "The wheel zooms too", [m] {
        m.tab_area.camera().zoom(2);
    })->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    add_action(menu, "Zoom &out", "Ctrl+-", "The wheel zooms too", [m] { m.tab_area.camera().zoom(0.5); });
    add_action(menu, "Fi&t", "Ctrl+0", "Show whole pictures, and fit the tiles to the width", [m] {
        m.tab_area.camera().fit();
        m.tab_area.coefficients().sheet().fit();
    });
    add_action(menu, "&Actual size", "Ctrl+9", "One point for each pixel or sample of the input",
               [m] { m.tab_area.camera().show_actual_size(); });
    const qsizetype for_either = menu.actions().size();
    add_action(menu, "&Larger tiles", "Ctrl+]", "Ctrl and the wheel do this too",
               [m] { m.tab_area.coefficients().sheet().zoom(1.4); });
    add_action(menu, "S&maller tiles", "Ctrl+[", "Ctrl and the wheel do this too",
               [m] { m.tab_area.coefficients().sheet().zoom(1 / 1.4); });
    add_action(menu, "&Enlarge the current map", "Ctrl+L", "Give it the whole window, or go back",
               [m] { m.tab_area.toggle_enlarged(); });
    menu.addSeparator();
    add_action(menu, "Flip &between A and B", "F", "In the Compare tab", [m] { m.tab_area.flip(); });
    only_for_images(menu.actions().sliced(for_either));
}

}  // namespace scatterscope::ui
