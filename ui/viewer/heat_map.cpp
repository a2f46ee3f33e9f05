#include "ui/viewer/heat_map.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr int axis_gap = 6;

}  // namespace

Table Grid::table() const {
    Table table{{row_label.toStdString(), column_label.toStdString(), "value"}};
    for (qsizetype at = 0; at < std::ssize(values); ++at) {
        table.rows.push_back({rows[at / columns.size()].toStdString(),
                              columns[at % columns.size()].toStdString(), values[at]});
    }
    return table;
}

HeatMap::HeatMap(const QString& name) {
    setObjectName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(180, 130);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    numbers = [this] { return grid_.table(); };
}

void HeatMap::show_grid(Grid grid) {
    grid_ = std::move(grid);
    setAccessibleName(grid_.title);
    update();
}

int HeatMap::heightForWidth(int width) const {
    const int line = fontMetrics().height();
    return std::clamp(static_cast<int>(grid_.rows.size() + 8) * line, std::min(width * 2 / 3, 40 * line),
                      40 * line);
}

FigureWidget::OwnTexts HeatMap::own_texts() {
    return {{FigureText::title_role, &grid_.title},
            {"X axis", &grid_.column_label},
            {"Y axis", &grid_.row_label}};
}

int HeatMap::title_height() const {
    return export_frame(*this) == nullptr
               ? fontMetrics().height()
               : QFontMetrics(in_bold(font()))
                     .boundingRect({0, 0, width() - axis_gap, 0}, Qt::TextWordWrap, grid_.title)
                     .height();
}

int HeatMap::widest(const QStringList& names) const {
    int most = 0;
    for (const QString& name : names) {
        most = std::max(most, fontMetrics().horizontalAdvance(name));
    }
    return std::min(most, (&names == &grid_.rows ? width() : std::min(width(), height())) / 3);
}

bool HeatMap::turns_names() const {
    return (widest(grid_.columns) + axis_gap) * grid_.columns.size() >
           width() - widest(grid_.rows) - fontMetrics().height() - 3 * axis_gap;
}

QRectF HeatMap::cells() const {
    const int line = fontMetrics().height();
    const int names = turns_names() ? widest(grid_.columns) + axis_gap : line;
    return rect().adjusted(line + widest(grid_.rows) + 2 * axis_gap, title_height() + axis_gap, -axis_gap,
                           -names - 2 * line - axis_gap);
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
    if (grid_.values.empty()) {
        return;
    }
    QPainter painter(this);
    const QRectF area = cells();
    const QSizeF cell(area.width() / static_cast<double>(grid_.columns.size()),
                      area.height() / static_cast<double>(grid_.rows.size()));
    const auto fits = [&](const Grid::Cell& said) {
        const QSize size = fontMetrics().size(0, said.text);
        return size.boundedTo(cell.toSize()) == size;
    };
    const bool spells =
        grid_.spells_values && (!grid_.spells_all_or_none || std::ranges::all_of(grid_.cells, fits));
    for (qsizetype row = 0; row < grid_.rows.size(); ++row) {
        for (qsizetype column = 0; column < grid_.columns.size(); ++column) {
            const QRectF box(area.topLeft() + QPointF(cell.width() * static_cast<double>(column),
                                                      cell.height() * static_cast<double>(row)),
                             cell);
            const double value = grid_.at(row, column);
            if (std::isnan(value) && !grid_.cells.empty()) {
                continue;
            }
            const auto [red, green, blue] = grid_.scale.colour(value);
            const Grid::Cell said = grid_.cells.empty() ? Grid::Cell{brief(value, 9)}
                                                        : grid_.cells[row * grid_.columns.size() + column];
            painter.fillRect(box.toAlignedRect(), QColor(red, green, blue));
            painter.setPen(QPen(qGray(red, green, blue) > 140 ? Qt::black : Qt::white, 2));
            if (spells && fits(said)) {
                painter.drawText(box, Qt::AlignCenter, said.text);
            }
            if (said.id >= 0 && said.id == grid_.selected && export_frame(*this) == nullptr) {
                painter.drawRect(box.adjusted(2, 2, -3, -3));
            }
        }
    }
    paint_names(painter);
    const int line = fontMetrics().height();
    const Legend legend = Legend::of_scale(grid_.scale);
    const int bar = std::min(legend.width(fontMetrics()), width() - 2 * axis_gap);
    painter.setPen(palette().color(QPalette::Text));
    legend.paint(painter, {width() - axis_gap - bar, height() - line - 2, bar, line});
    painter.setFont(in_bold(font()));
    const QRect heading(axis_gap, 0, width() - axis_gap, title_height());
    painter.drawText(heading, Qt::TextWordWrap,
                     export_frame(*this) != nullptr
                         ? grid_.title
                         : painter.fontMetrics().elidedText(grid_.title, Qt::ElideRight, heading.width()));
}

/// Where names would overlap, only every few are written.
void HeatMap::paint_names(QPainter& painter) const {
    const QRectF area = cells();
    const double line = fontMetrics().height();
    const auto write_down = [&](const QStringList& names, const QRectF& strip) {
        const double pitch = strip.height() / static_cast<double>(names.size());
        for (qsizetype at = 0; at < names.size();
             at += std::lround(std::ceil((names.size() > 40 ? 1.5 : 0.8) * line / std::max(pitch, 0.01)))) {
            const QRectF box(strip.left(), strip.top() + pitch * static_cast<double>(at), strip.width(),
                             pitch);
            painter.drawText(
                box, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                fontMetrics().elidedText(names[at], Qt::ElideMiddle, static_cast<int>(strip.width()) + 1));
        }
    };
    painter.setPen(palette().color(QPalette::Text));
    write_down(grid_.rows, {line + axis_gap, area.top(), area.left() - line - 2 * axis_gap, area.height()});
    const double pitch = area.width() / static_cast<double>(grid_.columns.size());
    for (qsizetype at = 0; !turns_names() && at < grid_.columns.size(); ++at) {
        painter.drawText(
            QRectF(area.left() + pitch * static_cast<double>(at), area.bottom() + 2, pitch, line),
            Qt::AlignCenter, grid_.columns[at]);
    }
    painter.save();
    painter.rotate(-90);
    if (const double length = widest(grid_.columns); turns_names()) {
        write_down(grid_.columns, {-area.bottom() - length - axis_gap, area.left(), length, area.width()});
    }
    painter.setPen(quiet_colour(palette()));
    painter.drawText(QRectF(-area.bottom(), 0, area.height(), line), Qt::AlignCenter | Qt::TextDontClip,
                     grid_.row_label);
    painter.restore();
    painter.setPen(quiet_colour(palette()));
    painter.drawText(QRectF(area.left(), height() - 2 * line - 4, area.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, grid_.column_label);
}

std::optional<qsizetype> HeatMap::cell_at(const QPointF& point) const {
    const QRectF area = cells();
    if (grid_.values.empty() || !area.adjusted(0, 0, -0.5, -0.5).contains(point)) {
        return std::nullopt;
    }
    const QPointF at = point - area.topLeft();
    const auto row = static_cast<qsizetype>(at.y() / area.height() * static_cast<double>(grid_.rows.size()));
    const auto column =
        static_cast<qsizetype>(at.x() / area.width() * static_cast<double>(grid_.columns.size()));
    return row * grid_.columns.size() + column;
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<qsizetype> at = cell_at(event->position());
        at && !grid_.cells.empty() && event->button() == Qt::LeftButton) {
        emit clicked(grid_.cells[*at].id);
    }
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    QString tip;
    if (const std::optional<qsizetype> at = cell_at(event->position())) {
        tip = !grid_.cells.empty()
                  ? grid_.cells[*at].tip
                  : QString("%1: %2\n%3: %4\n%5")
                        .arg(grid_.row_label, grid_.rows[*at / grid_.columns.size()], grid_.column_label,
                             grid_.columns[*at % grid_.columns.size()], brief(grid_.values[*at], 6));
    }
    QToolTip::showText(event->globalPosition().toPoint(), plain_tip(tip), this);
}

}  // namespace scatterscope::ui
