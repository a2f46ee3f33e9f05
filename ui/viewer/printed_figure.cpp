#include "ui/viewer/printed_figure.h"

#include <QApplication>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "engine/core/errors.h"
#include "engine/core/installation.h"
#include "ui/controls/common_widgets.h"
#include "ui/controls/theme.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr double inch_mm = 25.4;
constexpr int margin = 6;
constexpr int wrapping = Qt::TextWordWrap | Qt::TextDontClip;

/// Fonts are sized in points, so a page must have the screen's resolution for text to keep its proportions.
int screen_resolution() {
    return QImage(1, 1, QImage::Format_RGB32).logicalDpiY();
}

QString program_name() {
    return "Scatterscope " + qt(program_version);
}

/// With its margins.
int wrapped_height(const QString& text, const QFont& font, int width) {
    return text.isEmpty()
               ? 0
               : QFontMetrics(font).boundingRect({0, 0, width - 2 * margin, 0}, wrapping, text).height() +
                     2 * margin;
}

}  // namespace

PrintedFigure::PrintedFigure(Figure& figure, const FigureStyle& style, const FigureEdits& edits,
                             FigureRecord record)
    : style_(style),
      record_(std::move(record)),
      title_(edits.wording_of({})),
      font_(QApplication::font()),
      pixels_an_inch_(72 / style.font_points * QFontInfo(font_).pixelSize()) {
    const int width = qRound(style.width_mm / inch_mm * pixels_an_inch_);
    frame_ = {
        width,
        qRound(page_height_mm / inch_mm * pixels_an_inch_) - title_height(width) - caption_height(width),
        style.dpi / pixels_an_inch_, theme_palette(style.dark), edits};
    pages_ = figure.figure_pages(frame_);
}

void PrintedFigure::set_dpi(double dpi) {
    style_.dpi = dpi;
    frame_.pixel_ratio = dpi / pixels_an_inch_;
}

QSizeF PrintedFigure::millimetres(qsizetype page) const {
    return QSizeF(size(page)) * style_.width_mm / size(page).width();
}

QSize PrintedFigure::pixels(qsizetype page) const {
    return (millimetres(page) / inch_mm * style_.dpi).toSize().expandedTo({1, 1});
}

double PrintedFigure::font_points() const {
    return style_.font_points * frame_.width / size(0).width();
}

QImage PrintedFigure::image(qsizetype page) const {
    constexpr int longest_side = 30'000;  // QPainter draws no further.
    // With an alpha channel, text is smoothed in grey and not for the screen's subpixels.
    QImage drawn = pixels(page).height() < longest_side
                       ? QImage(pixels(page), QImage::Format_ARGB32_Premultiplied)
                       : QImage();
    if (drawn.isNull()) {
        throw Refusal("the figure is too large to draw; lower its resolution, or export it as PDF");
    }
    drawn.fill(frame_.palette.color(QPalette::Base));
    QPainter painter(&drawn);
    draw(painter, page, drawn.width());
    painter.end();
    drawn.setDotsPerMeterX(qRound(style_.dpi / inch_mm * 1000));
    drawn.setDotsPerMeterY(drawn.dotsPerMeterX());
    return std::move(drawn).convertToFormat(QImage::Format_RGB32);
}

std::vector<QByteArray> PrintedFigure::encode(const QString& suffix, const Job& job) const {
    if (suffix == "pdf") {
        return {pdf(job)};
    }
    std::vector<QByteArray> files;
    files.reserve(pages_.size());
    for (qsizetype page = 0; page < page_count(); ++page) {
        job.check();
        job.report(fraction_done(page, page_count()));
        files.push_back(suffix == "png" ? png(page) : svg(page));
    }
    return files;
}

int PrintedFigure::title_height(int width) const {
    return wrapped_height(title_, in_bold(font_), width);
}

int PrintedFigure::caption_height(int width) const {
    return style_.caption ? wrapped_height(record_.caption, font_, width) : 0;
}

QSize PrintedFigure::size(qsizetype page) const {
    const QSize own = pages_[page].size.expandedTo({1, 1});
    return own + QSize(0, title_height(own.width()) + caption_height(own.width()));
}

void PrintedFigure::draw(QPainter& painter, qsizetype page, double width) const {
    const QRect whole({}, size(page));
    painter.save();
    painter.scale(width / whole.width(), width / whole.width());
    painter.fillRect(whole, frame_.palette.base());
    if (!title_.isEmpty()) {
        painter.setFont(in_bold(font_));
        painter.setPen(frame_.palette.color(QPalette::Text));
        painter.drawText(whole.adjusted(margin, margin, -margin, 0), wrapping | Qt::AlignHCenter, title_);
        painter.translate(0, title_height(whole.width()));
    }
    painter.setFont(font_);
    if (caption_height(whole.width()) > 0) {
        painter.setPen(quiet_colour(frame_.palette));
        painter.drawText(whole.adjusted(margin, pages_[page].size.height() + margin, -margin, 0), wrapping,
                         record_.caption);
    }
    pages_[page].draw(painter, frame_);
    painter.restore();
}

QByteArray PrintedFigure::png(qsizetype page) const {
    QImage drawn = image(page);
    drawn.setText("Description", record_.metadata);
    drawn.setText("Software", program_name());
    QBuffer file;
    drawn.save(&file, "PNG");
    return file.data();
}

QByteArray PrintedFigure::svg(qsizetype page) const {
    QBuffer file;
    QSvgGenerator generator;
    generator.setOutputDevice(&file);
    generator.setResolution(screen_resolution());
    generator.setSize((millimetres(page) / inch_mm * screen_resolution()).toSize());
    generator.setViewBox(QRect({}, size(page)));
    generator.setTitle(program_name());
    generator.setDescription("record");
    QPainter painter(&generator);
    draw(painter, page, size(page).width());
    painter.end();
    // Only some versions of Qt escape a description.
    return QByteArray(file.data())
        .replace("<desc>record</desc>", ("<desc>" + record_.metadata.toHtmlEscaped() + "</desc>").toUtf8());
}

QByteArray PrintedFigure::pdf(const Job& job) const {
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setResolution(screen_resolution());
    writer.setTitle(record_.metadata);
    writer.setCreator(program_name());
    writer.setPageMargins({});
    QPainter painter;
    for (qsizetype page = 0; page < page_count(); ++page) {
        job.check();
        job.report(fraction_done(page, page_count()));
        writer.setPageSize(QPageSize(millimetres(page), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
        page == 0 ? painter.begin(&writer) : writer.newPage();
        draw(painter, page, writer.pageLayout().fullRectPoints().width() * screen_resolution() / 72.0);
    }
    painter.end();
    return file.data();
}

}  // namespace scatterscope::ui
