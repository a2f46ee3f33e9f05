#include <QPainter>

#include "engine/core/job.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/strip_view.h"

namespace scatterscope::ui {
namespace {

constexpr int tick_length = 4;
constexpr QRgb waveform_ink = 0x2B83C6;

/// Round numbers in a range, of which there are at most about `count`.
std::vector<double> round_numbers(double low, double high, double count) {
    const double least = (high - low) / std::max(count, 2.0);
    const double power = std::pow(10, std::floor(std::log10(least)));
    const std::array steps{power, 2 * power, 5 * power, 10 * power};
    const double step = *std::lower_bound(steps.begin(), steps.end() - 1, least);
    std::vector<double> numbers;
    for (Index number = std::llround(std::ceil(low / step)); static_cast<double>(number) * step <= high;
         ++number) {
        numbers.push_back(static_cast<double>(number) * step);
    }
    return numbers;
}

/// The row, with its fraction, at which falling `frequencies` pass each of 1, 2 and 5 times a power of ten.
/// The powers themselves come first.
std::vector<std::pair<double, double>> round_frequencies(const std::vector<double>& frequencies) {
    std::vector<std::pair<double, double>> found;
    for (const double digit : {1, 2, 5}) {
        for (int power = qRound(std::log10(frequencies.front())); power + 1 >= std::log10(frequencies.back());
             --power) {
            const double wanted = digit * std::pow(10, power);
            const auto below = std::ranges::upper_bound(frequencies, wanted, std::greater());
            if (below != frequencies.begin() && below != frequencies.end()) {
                const double row = static_cast<double>(below - frequencies.begin()) -
                                   (wanted - *below) / (below[-1] - *below);
                found.emplace_back(row, wanted);
            }
        }
    }
    return found;
}

}  // namespace

double StripView::y_of_value(double value) const {
    return area().bottom() - area().height() * strip_.scale.range.fraction(value);
}

std::vector<StripView::Tick> StripView::upright_ticks() const {
    const QRectF box = area();
    const double line = fontMetrics().height();
    const double pitch = box.height() / static_cast<double>(strip_.rows.size());
    std::vector<Tick> ticks;
    const auto add = [&](double y, const QString& text) {
        if (std::ranges::none_of(ticks,
                                 [&](const Tick& other) { return std::abs(other.y - y) < 0.85 * line; })) {
            ticks.push_back({y, text});
        }
    };
    if (strip_.is_waveform()) {
        for (const double value : round_numbers(strip_.scale.range.low, strip_.scale.range.high,
                                                std::min(box.height() / line, 9.0))) {
            add(y_of_value(value), brief(value, 6));
        }
    } else if (pitch > 0.4 * line) {
        for (Index row = 0; row < std::ssize(strip_.rows); ++row) {
            add(point_of(0, row).y(), plain_number(strip_.frequencies[row]));
        }
    } else {
        for (const auto& [row, frequency] : round_frequencies(strip_.frequencies)) {
            add(box.top() + pitch * (row + 0.5), plain_number(frequency));
        }
    }
    return ticks;
}

void StripView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    paint_heading(painter);
    if (strip_.rows.empty()) {
        painter.setPen(quiet_colour(palette()));
        painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap, strip_.placeholder);
        return;
    }
    paint_values(painter);
    paint_upright_axis(painter);
    paint_time_axis(painter);
    paint_marks(painter);
    if (export_frame(*this) == nullptr) {
        const auto length = static_cast<double>(strip_.recording.length);
        width_on_screen_ = area().width();
        camera_.fitted = {width_on_screen_ / length, {length / 2, 0}};
    }
}

void StripView::paint_values(QPainter& painter) {
    const auto [from, to] = shown();
    const QRectF box = area();
    if (strip_.is_waveform() && strip_.frame_at(to) - strip_.frame_at(from) < 4 * box.width()) {
        paint_samples(painter);
        return;
    }
    const FigureFrame* const frame = export_frame(*this);
    const QSize pixels = (box.size() * (frame != nullptr ? frame->pixel_ratio : devicePixelRatio()))
                             .toSize()
                             .expandedTo({1, 1});
    const QColor background =
        palette().color(strip_.is_waveform() ? QPalette::Base : QPalette::AlternateBase);
    if (const std::tuple wanted{shown(), pixels, background.rgb()};
        std::exchange(pictured_, wanted) != wanted || picture_.isNull()) {
        picture_ = strip_.picture(from, to, pixels, background, waveform_ink);
    }
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.drawImage(box, picture_);
    const auto blanks = std::ranges::count(strip_.rows, Strip::blank);
    const QRectF gap(box.topLeft(),
                     QSizeF(box.width(), box.height() * fraction_done(blanks, strip_.rows.size())));
    if (gap.height() >= fontMetrics().height() && frame == nullptr) {
        painter.setPen(quiet_colour(palette()));
        painter.drawText(gap, Qt::AlignCenter, strip_.placeholder);
    }
}

/// Few enough to be joined by lines and, closer still, to get a dot each.
void StripView::paint_samples(QPainter& painter) const {
    const auto [from, to] = shown();
    const Index first = std::max<Index>(std::llround(std::ceil(strip_.frame_at(from))), 0);
    const Index end = std::min<Index>(std::llround(std::floor(strip_.frame_at(to))) + 1, strip_.time.length);
    QPolygonF points;
    QList<QLineF> lines;
    bool joined = false;
    for (Index sample = first; sample < end; ++sample) {
        const double value = strip_.values->values()[strip_.rows.front() + sample];
        const QPointF point(point_of(strip_.position_of(static_cast<double>(sample)), 0).x(),
                            y_of_value(value));
        if (std::exchange(joined, std::isfinite(value)) && joined) {
            lines += {points.back(), point};
        }
        if (joined) {
            points += point;
        }
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(waveform_ink), 1));
    painter.drawLines(lines);
    if (10 * static_cast<double>(end - first) < area().width()) {
        painter.setPen(QPen(QColor(waveform_ink), 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(points);
    }
    painter.restore();
}

void StripView::paint_upright_axis(QPainter& painter) const {
    const QRectF box = area();
    const double line = fontMetrics().height();
    for (const auto& [y, text] : upright_ticks()) {
        painter.setPen(quiet_colour(palette()));
        painter.drawLine(QLineF(box.left() - tick_length, y, box.left() - 1, y));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(0, y - line / 2, box.left() - tick_length - 3, line),
                         Qt::AlignRight | Qt::AlignVCenter, text);
    }
    painter.save();
    painter.setPen(quiet_colour(palette()));
    painter.drawLine(QLineF(box.left() - 1, box.top(), box.left() - 1, box.bottom()));
    painter.rotate(-90);
    const bool fits = fontMetrics().horizontalAdvance(strip_.label) < height() - line;
    painter.drawText(QRectF(-box.bottom(), 2, box.height(), line), Qt::AlignCenter | Qt::TextDontClip,
                     fits ? strip_.label : strip_.label.section('(', -1).remove(')'));
    painter.restore();
}

void StripView::paint_time_axis(QPainter& painter) const {
    const QRectF box = area();
    const double line = fontMetrics().height();
    const double spacing = strip_.recording.placement.spacing;
    const auto [from, to] = shown();
    const QRectF row(0, box.bottom() + tick_length + 1, width(), line);
    painter.setPen(quiet_colour(palette()));
    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()));
    painter.drawText(row.translated(4, 0), Qt::AlignVCenter, time_label_);
    for (const double time : round_numbers(from * spacing, to * spacing, box.width() / (5.5 * line))) {
        const double x = point_of(time / spacing, 0).x();
        painter.setPen(quiet_colour(palette()));
        painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + tick_length));
        const QString text = brief(time, 11);
        const double half = fontMetrics().horizontalAdvance(text) / 2.0;
        if (x - half > fontMetrics().horizontalAdvance(time_label_) + 10 && x + half < width()) {
            painter.setPen(palette().color(QPalette::Text));
            painter.drawText(row.translated(x - half, 0), Qt::AlignVCenter, text);
        }
    }
}

void StripView::paint_heading(QPainter& painter) const {
    const QRect box = area().toRect();
    QRect room(box.left(), 3, box.width(), fontMetrics().height());
    painter.setPen(palette().color(QPalette::Text));
    if (!strip_.is_waveform()) {
        Legend legend = Legend::of_scale(strip_.scale);
        const bool crowded = room.width() < 2 * legend.width(fontMetrics());
        legend.middle = crowded ? QString() : legend.middle;
        const int bar = legend.width(fontMetrics()) - (crowded ? 50 : 0);
        legend.paint(painter, room.adjusted(room.width() - bar, 0, 0, 0));
        room.setRight(room.right() - bar - 8);
    }
    painter.setFont(in_bold(font()));
    painter.drawText(room, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(strip_.title, Qt::ElideMiddle, room.width()));
    painter.setFont(font());
}

/// The notch stays in an export, where it says which band another strip is of.
void StripView::paint_marks(QPainter& painter) const {
    const QRectF box = area();
    const bool exporting = export_frame(*this) != nullptr;
    const QColor faint = strip_.is_waveform() ? quiet_colour(palette()) : QColor(255, 255, 255, 170);
    if (camera_.cursor && !exporting) {
        const double x = std::clamp(point_of(camera_.cursor->x(), 0).x(), box.left(), box.right());
        painter.setPen(faint);
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()));
    }
    if (marked_ >= 0) {
        const QPointF tip(box.right() + 2, point_of(0, marked_).y());
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().text());
        painter.drawPolygon(QPolygonF({tip, tip + QPointF(9, -5), tip + QPointF(9, 5)}));
    }
}

}  // namespace scatterscope::ui
