#pragma once

#include "ui/viewer/colour_bar.h"
#include "ui/viewer/figure.h"
#include "ui/viewer/image_view.h"

namespace scatterscope::ui {

class PlainLabel;

/// A picture with all that is needed to read it.
struct Exhibit {
    QString title;
    Scene scene;
    Legend legend;
    QString details;
};

class PictureCard : public FigureWidget {
    Q_OBJECT

public:
    explicit PictureCard(const QString& name);

    [[nodiscard]] const Exhibit& exhibit() const { return exhibit_; }

    /// Cards with one camera zoom and pan together.
    void show_exhibit(Exhibit exhibit, Camera* camera = nullptr);

protected:
    bool event(QEvent* event) override;

private:
    Exhibit exhibit_;
    PlainLabel* title_;
    ImageView* view_;
    ColourBar* bar_;
    PlainLabel* details_;
};

}  // namespace scatterscope::ui
