#pragma once

#include <QScrollArea>

#include "ui/window/menus.h"

namespace scatterscope::ui {

/// A card for each of the main jobs.
class StartScreen : public QScrollArea {
public:
    explicit StartScreen(const Menus& menus);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    View& view_;
};

}  // namespace scatterscope::ui
