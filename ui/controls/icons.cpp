#include <QApplication>
#include <QIconEngine>
#include <QMap>
#include <QPainter>
#include <QSvgRenderer>

#include "ui/controls/theme.h"

namespace scatterscope::ui {
namespace {

/// SVG paths in a square of 20.
QString outline_of(const QString& name) {
    static const QMap<QString, QString> outlines{
        {"explore", "M14 8.5a5.5 5.5 0 0 1-11 0a5.5 5.5 0 0 1 11 0M12.5 12.5l5 5M5.5 8.5q1.5-4 3 0t3 0"},
        {"study", "M3 3h5v5h-5zM12 3h5v5h-5zM3 12h5v5h-5zM12 12h5v5h-5z"},
        {"profile", "M3 3v14h14M6 6h4M6 9.5h10M6 13h7"},
        {"home", "M2.5 10l7.5-7l7.5 7M4.5 8.5v8.5h4v-5h3v5h4v-8.5"},
        {"back", "M16.5 10h-13M9 4.5l-5.5 5.5l5.5 5.5"},
        {"forward", "M3.5 10h13M11 4.5l5.5 5.5l-5.5 5.5"},
        {"wavelet", "M2 11c2 0 2-2 3-2s1 7 2.4 7s1.4-12.5 2.6-12.5s1.2 12.5 2.6 12.5s1.4-7 2.4-7s1 2 3 2"},
        {"sound", "M2.5 9v2M5.5 6.5v7M8.5 3v14M11.5 7.5v5M14.5 5v10M17.5 9v2"},
        {"volume", "M10 2l7 3.5v9l-7 3.5l-7-3.5v-9zM3 5.5l7 3.5l7-3.5M10 9v9"},
        {"texture", "M2.5 4h15v12h-15zM2.5 8h15M2.5 12h15M10 4v4M6.5 8v4M13.5 8v4M10 12v4"},
        {"label", "M3 3h7l7.5 7.5l-7 7l-7.5-7.5zM6.5 6.5h.01"},
        {"brush", "M17.5 2.5l-8.5 7l2 2zM8 11c-4 0-2 5-5.5 6c5 1 7.5-1 7.5-4z"},
        {"anomaly", "M2 14h4l1.5-2l1.5 2l2-10l2 10h5"},
        {"denoise", "M2 11l1.2-4l1.3 7l1.3-10l1.3 8l1.2-5c3-3 4 9 6.7 7q1.5-1 3-5"},
        {"open", "M2.5 16v-12h5l2 2h6v3M2.5 16l2.5-7h13l-2.5 7z"},
        {"array", "M6 3h-3v14h3M14 3h3v14h-3M10 5v9M7 11l3 3l3-3"},
        {"maps", "M6 3h12v10h-12zM3 6v10h12M6 11l4-4l3 3l2-2l3 3"},
        {"figure", "M4 2h8l4 4v12h-12zM6.5 13l2.5-4l2 2l2.5-3M6.5 15.5h7"},
        {"mask", "M3 17l1-4l10-10l3 3l-10 10zM12 5l3 3"},
        {"live", "M11.5 2l-7 9h5l-1 7l7-9h-5z"},
        {"run", "M5.5 3.5l11 6.5l-11 6.5z"},
        {"stop", "M4.5 4.5h11v11h-11z"},
        {"timings", "M16.5 11.5a6.5 6.5 0 0 1-13 0a6.5 6.5 0 0 1 13 0M10 11.5l2.5-3M8 2h4M10 2v3"},
        {"pin", "M6.5 2.5h7M8 2.5v5l-3 4.5h10l-3-4.5v-5M10 12v6"},
        {"contrast", "M17 10a7 7 0 0 1-14 0a7 7 0 0 1 14 0M10 3v14M11.5 3.5v13M13 4v12M14.5 5v10M16 7v6"},
        {"settings", "M2.5 4h15v12h-15zM7.5 4v12M4.5 7h1M4.5 10h1"},
        {"inspector", "M2.5 4h15v12h-15zM11.5 4v12M11.5 10h6"},
        {"details", "M3 17h14M5 17v-5M8.3 17v-13M11.6 17v-8M15 17v-3"}};
    return outlines.value(name);
}

class OutlineEngine final : public QIconEngine {
public:
    explicit OutlineEngine(QString outline) : outline_(std::move(outline)) {}

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor ink = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::ButtonText);
        QSvgRenderer(
            QString("<svg viewBox='0 0 20 20'><path d='%1' fill='none' stroke='%2' stroke-width='1.5' "
                    "stroke-linecap='round' stroke-linejoin='round'/></svg>")
                .arg(outline_, ink.name())
                .toUtf8())
            .render(painter, box);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new OutlineEngine(outline_); }

private:
    QString outline_;
};

}  // namespace

QIcon icon_named(const QString& name) {
    return QIcon(new OutlineEngine(outline_of(name)));
}

}  // namespace scatterscope::ui
