#include "ui/window/manual_window.h"

#include <QScreen>
#include <QShortcut>
#include <QToolButton>

#include "ui/controls/common_widgets.h"
#include "ui/controls/theme.h"

namespace scatterscope::ui {
namespace {

QToolButton* make_history_button(const QString& text, QKeySequence::StandardKey keys) {
    auto* const button = named(text.toLower(), new QToolButton, QKeySequence(keys).toString());
    button->setText(text);
    button->setIcon(icon_named(text.toLower()));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    button->setShortcut(keys);
    button->setEnabled(false);
    return button;
}

}  // namespace

ManualWindow::ManualWindow(QWidget& parent, const QString& folder)
    : QWidget(&parent, Qt::Window), folder_(folder), page_(new ManualPage(folder_)) {
    setObjectName("manual");
    setWindowTitle("Scatterscope's manual");
    QToolButton* const back = make_history_button("Back", QKeySequence::Back);
    QToolButton* const forward = make_history_button("Forward", QKeySequence::Forward);
    contents_->setObjectName("contents");
    contents_->setFrameShape(QFrame::NoFrame);
    contents_->setSpacing(3);
    contents_->viewport()->setAutoFillBackground(false);
    list_pages();
    setLayout(
        row_of({column_of({row_of({back, forward, nullptr}), contents_}, QMargins(8, 8, 8, 8)), {page_, 1}},
               QMargins(), 0));
    resize(QSize(1120, 800).boundedTo(screen()->availableSize() * 0.9));

    connect(back, &QToolButton::clicked, page_, &QTextBrowser::backward);
    connect(forward, &QToolButton::clicked, page_, &QTextBrowser::forward);
    connect(page_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(page_, &QTextBrowser::forwardAvailable, forward, &QWidget::setEnabled);
    connect(page_, &QTextBrowser::sourceChanged, this, &ManualWindow::mark_current_page);
    connect(contents_, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* const item : contents_->selectedItems()) {
            page_->go_to(item->data(Qt::UserRole).toString());
        }
    });
    for (const QKeySequence::StandardKey keys : {QKeySequence::Close, QKeySequence::Cancel}) {
        connect(new QShortcut(keys, this), &QShortcut::activated, this, &QWidget::close);
    }
}

void ManualWindow::show_page(const QString& place) {
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();  // First, since the place of a section depends on the width.
    page_->go_to(place);
    page_->setFocus();
    raise();
    activateWindow();
}

void ManualWindow::list_pages() {
    for (const QString& name : folder_.entryList({"*.md"}, QDir::Files)) {
        if (QFile file(folder_.filePath(name)); file.open(QIODevice::ReadOnly)) {
            const QString title = QString::fromUtf8(file.readLine()).remove('#').remove('`').trimmed();
            (new QListWidgetItem(title, contents_))->setData(Qt::UserRole, name);
        }
    }
    contents_->sortItems();
    contents_->setFixedWidth(std::max(contents_->sizeHintForColumn(0), 0) + 2 * fontMetrics().height());
}

void ManualWindow::mark_current_page(const QUrl& url) {
    const QSignalBlocker quiet(contents_);
    contents_->clearSelection();
    for (int row = 0; row < contents_->count(); ++row) {
        if (contents_->item(row)->data(Qt::UserRole) == url.fileName()) {
            contents_->setCurrentRow(row);
        }
    }
}

}  // namespace scatterscope::ui
