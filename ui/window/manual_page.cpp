#include "ui/window/manual_page.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QResizeEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextList>
#include <QTextTable>

namespace scatterscope::ui {
namespace {

constexpr int page_margin = 28;

bool is_on_web(const QUrl& url) {
    return url.scheme() == "http" || url.scheme() == "https";
}

/// As GitHub makes it, so that one link serves both.
QString anchor_of(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Selects each run of text of one format. Unlike fragments, cursors outlast edits.
QList<QTextCursor> runs_of(QTextDocument& document) {
    QList<QTextCursor> runs;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto each = block.begin(); !each.atEnd(); ++each) {
            QTextCursor& run = runs.emplace_back(&document);
            run.setPosition(each.fragment().position());
            run.setPosition(run.position() + each.fragment().length(), QTextCursor::KeepAnchor);
        }
    }
    return runs;
}

void name_headings(QTextDocument& document) {
    QHash<QString, int> uses;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0) {
            const QString anchor = anchor_of(block.text());
            const int earlier = uses[anchor]++;
            QTextCharFormat format;
            format.setAnchor(true);
            format.setAnchorNames({earlier == 0 ? anchor : QString("%1-%2").arg(anchor).arg(earlier)});
            QTextCursor cursor(block);
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(format);
        }
    }
}

void dress_block(const QTextBlock& block, const QPalette& palette) {
    const auto is_code = [](const QTextBlock& each) {
        return each.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
    };
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (is_code(block)) {  // Each line is a block.
        format.setBackground(palette.alternateBase());
        format.setNonBreakableLines(false);
        format.setTopMargin(is_code(block.previous()) ? 0 : 10);
        format.setBottomMargin(is_code(block.next()) ? 0 : 10);
    } else if (cursor.currentTable() == nullptr) {
        format.setTopMargin(format.headingLevel() > 1 ? 26 : 6);
        format.setBottomMargin(8);
    }
    format.setLineHeight(is_code(block) ? 0 : 3, QTextBlockFormat::LineDistanceHeight);
    cursor.setBlockFormat(format);
}

void dress_table(QTextTable& table, const QPalette& palette) {
    QColor rule = palette.color(QPalette::Text);
    rule.setAlphaF(0.25F);
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setRightMargin(2);  // Its columns are rounded up, and could overflow the page.
    format.setTopMargin(8);
    format.setBottomMargin(12);
    table.setFormat(format);
    for (int row = 0; row < table.rows(); ++row) {
        for (int column = 0; column < table.columns(); ++column) {
            QTextTableCell cell = table.cellAt(row, column);
            QTextTableCellFormat look = cell.format().toTableCellFormat();
            look.setRightPadding(16);
            look.setBottomBorder(1);
            look.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            look.setBottomBorderBrush(rule);
            look.setBackground(row == 0 ? palette.alternateBase() : QBrush());
            cell.setFormat(look);
        }
    }
}

}  // namespace

ManualPage::ManualPage(const QDir& folder) : folder_(QUrl::fromLocalFile(folder.absolutePath() + '/')) {
    setObjectName("page");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setWordWrapMode(QTextOption::WordWrap);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);  // Its coming and going would resize the pictures.
    QFont larger = font();
    larger.setPointSizeF(QFontInfo(larger).pointSizeF() * 1.15);
    setFont(larger);
    document()->setDocumentMargin(page_margin);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualPage::follow);
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
        dress();
        scrollToAnchor(url.fragment());
        verticalScrollBar()->setValue(verticalScrollBar()->value() - page_margin / 2);
    });
}

void ManualPage::go_to(const QString& place) {
    setSource(folder_.resolved(QUrl(place)), QTextDocument::MarkdownResource);
}

QVariant ManualPage::loadResource(int type, const QUrl& url) {
    const QUrl file = folder_.resolved(url);
    if (type == QTextDocument::ImageResource) {
        return holds(file) ? QPixmap(file.toLocalFile()) : QVariant();
    }
    if (!holds(file)) {
        return QString("# This page is not installed\n\nThere is no file `%1`.").arg(file.toLocalFile());
    }
    const QString text = QString::fromUtf8(QTextBrowser::loadResource(type, file).toByteArray());
    return file.path().endsWith(".md") ? text : "# " + file.fileName() + "\n\n````\n" + text + "\n````";
}

void ManualPage::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        dress();
    }
}

void ManualPage::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        fit_pictures();
    }
}

bool ManualPage::holds(const QUrl& url) const {
    return folder_.isParentOf(url) && QFileInfo(url.toLocalFile()).isFile();
}

void ManualPage::follow(const QUrl& url) {
    if (is_on_web(url)) {
        QDesktopServices::openUrl(url);
    } else if (const QUrl file = source().resolved(url); holds(file)) {
        setSource(file, QTextDocument::MarkdownResource);
    }
}

void ManualPage::dress() {
    QTextCursor edit(document());
    edit.beginEditBlock();  // So that it is laid out once.
    name_headings(*document());
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        dress_block(block, palette());
    }
    for (QTextFrame* const frame : document()->rootFrame()->childFrames()) {
        if (auto* const table = qobject_cast<QTextTable*>(frame)) {
            dress_table(*table, palette());
        }
    }
    dress_links();
    fit_pictures();
    edit.endEditBlock();
    // A long page is laid out bit by bit, and could not be scrolled to its end yet.
    emit document() -> documentLayout()->documentSizeChanged(document()->size());
}

/// Links into the source code, which is not installed, become plain text.
void ManualPage::dress_links() {
    for (QTextCursor& run : runs_of(*document())) {
        QTextCharFormat format = run.charFormat();
        if (format.anchorHref().isEmpty()) {
            continue;
        }
        if (const QUrl url = folder_.resolved(format.anchorHref());
            is_on_web(url) || holds(url) || format.anchorHref().startsWith('#')) {
            format.setForeground(palette().link());
        } else {
            format.setAnchor(false);
            format.clearProperty(QTextFormat::AnchorHref);
            format.clearForeground();
        }
        run.setCharFormat(format);
    }
}

void ManualPage::fit_pictures() {
    for (QTextCursor& run : runs_of(*document())) {
        QTextImageFormat format = run.charFormat().toImageFormat();
        const QPixmap picture =
            format.isValid() ? loadResource(QTextDocument::ImageResource, format.name()).value<QPixmap>()
                             : QPixmap();
        if (picture.isNull()) {
            continue;
        }
        const QTextList* const list = run.currentList();
        const int indent = run.blockFormat().indent() + (list != nullptr ? list->format().indent() : 0);
        const double room = viewport()->width() - 2 * page_margin - indent * document()->indentWidth() - 2;
        format.setWidth(std::clamp<double>(room, 1, picture.width()));
        format.setHeight(format.width() * picture.height() / picture.width());
        // The painter's own scaling would make a screenshot's text illegible.
        document()->addResource(
            QTextDocument::ImageResource, document()->baseUrl().resolved(format.name()),
            picture.scaledToWidth(qRound(format.width() * devicePixelRatio()), Qt::SmoothTransformation));
        run.setCharFormat(format);
    }
}

}  // namespace scatterscope::ui
