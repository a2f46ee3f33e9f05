#pragma once

#include <QAbstractScrollArea>
#include <QCache>
#include <set>

#include "ui/viewer/figure.h"
#include "ui/viewer/sheet_painter.h"

namespace scatterscope::ui {

/// Scrolls through a sheet. A click or the arrow keys choose a tile, and Ctrl or Shift adds to the selection.
class SheetView : public QAbstractScrollArea, public Figure {
    Q_OBJECT

public:
    explicit SheetView(const QString& name);

    /// The selection stays if the tiles are as many as before.
    void set_sheet(Sheet sheet);
    void set_faded(bool faded);

    [[nodiscard]] const std::vector<SheetLayout::Tile>& tiles() const { return layout_.tiles; }

    // Tiles go by their ids.
    [[nodiscard]] Index current() const { return tiles().empty() ? 0 : tiles()[current_].id; }
    [[nodiscard]] const std::set<Index>& selection() const { return selection_; }
    void set_current(Index id);

    /// At first the tiles fit the width.
    void zoom(double factor);
    void fit();

    [[nodiscard]] QStringList figure_parts() const override { return sheet_parts(sheet_); }
    [[nodiscard]] std::vector<FigureText> figure_texts(const QStringList& omitted) override {
        return omitted.contains(sheet_banner_part) ? std::vector<FigureText>()
                                                   : std::vector{FigureText{{this}, sheet_.title}};
    }
    [[nodiscard]] std::vector<FigurePage> figure_pages(const FigureFrame& frame) override {
        Sheet titled = sheet_;
        titled.title = frame.edits.wording_of({{this}, sheet_.title});
        return sheet_pages(std::move(titled), font(), frame);
    }
    [[nodiscard]] bool pages_stand_alone() const override { return true; }

signals:
    void current_changed();
    void activated();

    /// `place` runs from 0 to 1 across the tile. The id is −1 between tiles.
    void hovered(scatterscope::Index id, QPointF place);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void lay_out();
    void choose(Index position, Qt::KeyboardModifiers modifiers = {});
    [[nodiscard]] Index position_at(const QPointF& point) const;
    [[nodiscard]] Index neighbour_in_next_row(Index direction) const;
    [[nodiscard]] int banner_height() const { return fontMetrics().height() + 10; }

    /// From the viewport to the layout.
    [[nodiscard]] QPoint offset() const;

    Sheet sheet_;
    SheetLayout layout_;
    Index current_ = 0;  ///< A position in the layout.
    std::set<Index> selection_;
    double zoom_ = 1;
    bool faded_ = false;
    QCache<Index, QImage> thumbnails_;
};

}  // namespace scatterscope::ui
