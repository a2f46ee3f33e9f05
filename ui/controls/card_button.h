#pragma once

#include <QPushButton>

namespace scatterscope::ui {

/// A large button with an icon, a title and a few words about it. It is named after its title.
class CardButton : public QPushButton {
public:
    CardButton(const QString& icon, const QString& title, const QString& line);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
};

}  // namespace scatterscope::ui
