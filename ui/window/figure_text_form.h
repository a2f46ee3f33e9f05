#pragma once

#include <QLineEdit>
#include <QScrollArea>

#include "ui/viewer/figure.h"

namespace scatterscope::ui {

/// A field for each of a figure's texts, of which one is always its title.
class FigureTextForm : public QScrollArea {
public:
    FigureTextForm(Figure& figure, const std::function<void()>& changed);

    /// Only what the user has changed, so that the rest follows the figure.
    [[nodiscard]] std::map<FigureText::Place, QString> edited() const;

    void enable_only(const std::vector<FigureText>& shown);

private:
    std::vector<std::pair<FigureText, QLineEdit*>> fields_;
};

}  // namespace scatterscope::ui
