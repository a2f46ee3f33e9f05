#pragma once

#include <QWidget>
#include <functional>

#include "engine/render/colour_map.h"

namespace scatterscope::ui {

/// What a picture's colours mean: a gradient between two labels.
struct Legend {
    std::function<Rgb(double fraction)> colour;
    QString low;
    QString high;
    QString middle;  ///< If given, it is written in a gap at the centre, where there is room.

    static Legend of_values(const QString& low, const QString& high, ColourMap map = ColourMap::Viridis);
    static Legend of_scale(const ColourScale& scale);
    static Legend of_phase();

    /// As in "asinh, γ 0.5: ". Empty for a linear scale.
    static QString stretch_in_words(const ColourScale& scale);

    [[nodiscard]] int width(const QFontMetrics& metrics) const;
    void paint(QPainter& painter, const QRect& box) const;
};

class ColourBar : public QWidget {
public:
    ColourBar();

    void set_legend(Legend legend);
    [[nodiscard]] QSize sizeHint() const override {
        return {legend_.width(fontMetrics()), fontMetrics().height()};
    }

    /// Its labels are never cut.
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint() - QSize(80, 0); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Legend legend_;
};

}  // namespace scatterscope::ui
