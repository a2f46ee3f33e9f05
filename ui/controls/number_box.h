#pragma once

#include <QDoubleSpinBox>

namespace scatterscope::ui {

/// A spin box for a narrow, scrolling panel. It takes whatever width is left, and gives up its arrows when
/// its number needs the room.
class NumberBox final : public QDoubleSpinBox {
public:
    NumberBox();

    /// Does not emit `valueChanged`.
    void set_quietly(double number);

    [[nodiscard]] QString textFromValue(double number) const override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void fit_arrows();
};

}  // namespace scatterscope::ui
