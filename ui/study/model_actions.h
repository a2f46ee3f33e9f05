#pragma once

#include <QAction>

namespace scatterscope::ui {

/// The commands of the Model menu, for which the tabs of Study show buttons.
struct ModelActions {
    QAction* labels;
    QAction* export_held_out;
    QAction* train;
    QAction* learn_good_examples;
    QAction* open;
    QAction* save;
    QAction* choose_images;
    QAction* choose_folder;
    QAction* export_answers;
    QAction* export_map;
};

}  // namespace scatterscope::ui
