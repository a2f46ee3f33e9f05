#include "ui/viewer/strip.h"

#include <QPainter>

#include "engine/core/job.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// For each column of pixels, the frames that are nearest to some part of it.
std::vector<Interval> frames_by_column(const Strip& strip, double from, double to, int columns) {
    const auto edge = [&](int column) -> Index {
        return std::llround(
            std::floor(strip.frame_at(std::lerp(from, to, fraction_done(column, columns))) + 0.5));
    };
    std::vector<Interval> frames(columns);
    for (int column = 0; column < columns; ++column) {
        // A waveform's columns share a sample, so that its line is unbroken.
        const Index end = std::max(edge(column + 1) + (strip.is_waveform() ? 1 : 0), edge(column) + 1);
        const Index first = std::clamp<Index>(edge(column), 0, strip.time.length);
        frames[column] = {first, std::clamp(end, first, strip.time.length) - first};
    }
    return frames;
}

void paint_extremes(QImage& image, const Strip& strip, const std::vector<Interval>& frames,
                    const QColor& ink) {
    const int thickness = 1 + image.width() / 1500;
    const auto row_of = [&](double value) {
        return qRound((1 - strip.scale.range.fraction(value)) * (image.height() - thickness));
    };
    QPainter painter(&image);
    for (int column = 0; column < image.width(); ++column) {
        if (const auto range =
                strip.values->range({strip.rows.front() + frames[column].first, frames[column].count})) {
            painter.fillRect(column, row_of(range->high), thickness,
                             row_of(range->low) - row_of(range->high) + thickness, ink);
        }
    }
}

/// NaN if none is finite, and nothing if there are none.
std::optional<double> highest_in(const Strip& strip, std::span<const Index> rows, const Interval& frames) {
    std::optional<double> highest;
    for (const Index row : rows) {
        if (row != Strip::blank && frames.count > 0) {
            const std::optional<ValueRange> range = strip.values->range({row + frames.first, frames.count});
            highest = std::fmax(highest.value_or(NAN), range ? range->high : NAN);
        }
    }
    return highest;
}

void paint_colours(QImage& image, const Strip& strip, const std::vector<Interval>& frames) {
    for (int line = 0; line < image.height(); ++line) {
        const Index first = line * std::ssize(strip.rows) / image.height();
        const auto rows = std::span(strip.rows)
                              .subspan(first, (line + 1) * std::ssize(strip.rows) / image.height() - first);
        auto* const pixels = reinterpret_cast<QRgb*>(image.scanLine(line));
        for (int column = 0; column < image.width(); ++column) {
            if (const std::optional<double> value = highest_in(strip, rows, frames[column])) {
                const auto [red, green, blue] = strip.scale.colour(*value);
                pixels[column] = qRgb(red, green, blue);
            }
        }
    }
}

}  // namespace

QString Strip::readout(Index row, double position) const {
    const Index frame = std::llround(frame_at(position));
    if (row < 0 || row >= std::ssize(rows) || rows[row] == blank || frame < 0 || frame >= time.length) {
        return {};
    }
    const double at = time.placement.at(static_cast<double>(frame));
    const int decimals = std::max(qRound(std::ceil(-std::log10(time.placement.spacing))) + 1, 0);
    return (in_seconds() ? QString::number(at, 'f', decimals) + " s" : "Sample " + brief(at, 12)) +
           (is_waveform() ? "" : ", " + frequency_in_words(frequencies[row], in_seconds())) + ": " +
           brief(values->values()[rows[row] + frame], 5);
}

QImage Strip::picture(double from, double to, QSize size, const QColor& background, const QColor& ink) const {
    const std::vector<Interval> frames = frames_by_column(*this, from, to, size.width());
    const int lines = is_waveform() ? size.height() : std::min(size.height(), static_cast<int>(rows.size()));
    QImage image(size.width(), lines, QImage::Format_RGB32);
    image.fill(background);
    is_waveform() ? paint_extremes(image, *this, frames, ink) : paint_colours(image, *this, frames);
    return image.scaled(size);
}

}  // namespace scatterscope::ui
