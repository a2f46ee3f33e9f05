#include "ui/document/view.h"

#include <utility>

namespace scatterscope::ui {

void View::set_settings(const ViewSettings& settings) {
    if (const ViewSettings before = std::exchange(settings_, settings); before != settings_) {
        emit changed(before);
    }
}

void View::set_preferences(Preferences preferences) {
    if (std::exchange(preferences_, std::move(preferences)) != preferences_) {
        emit preferences_changed();
    }
}

void View::set_open(Pane pane, bool open) {
    Preferences preferences = preferences_;
    open ? void(preferences.open_panes.insert(pane)) : void(preferences.open_panes.erase(pane));
    set_preferences(std::move(preferences));
}

void View::set_tab(TabId tab) {
    if (std::exchange(tab_, tab) != tab) {
        emit tab_changed();
    }
}

void View::set_cursor(const std::optional<QPointF>& cursor) {
    if (std::exchange(cursor_, cursor) != cursor) {
        emit cursor_moved();
    }
}

}  // namespace scatterscope::ui
