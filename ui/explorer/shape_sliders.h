#pragma once

#include <QLabel>
#include <QSlider>
#include <QWidget>

#include "engine/steps/scatter/filter_bank.h"
#include "ui/document/document.h"

namespace scatterscope::ui {

/// A slider for each key of the wavelets' shape. A whole drag is undone as one edit.
class ShapeSliders : public QWidget {
public:
    explicit ShapeSliders(Document& document);

    void show_bank(const FilterBank& bank);

private:
    struct Row {
        QSlider* slider;
        QLabel* number;
    };

    Document& document_;
    std::vector<Row> rows_;
    bool amends_ = false;
};

}  // namespace scatterscope::ui
