#include "ui/window/prompts.h"

#include <QAbstractItemView>
#include <QLineEdit>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>
#include <QTimer>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// Qt's own dialog highlights each folder that a path passes through as it is typed, and leaves some of them
/// highlighted. It would then answer with those rows, or not at all. A desktop's dialog has no such widgets.
void show(QFileDialog& dialog) {
    dialog.open();
    const auto* const field = dialog.findChild<QLineEdit*>("fileNameEdit");
    const auto* const rows = dialog.findChild<QAbstractItemView*>("listView");
    if (field != nullptr && rows != nullptr) {
        QObject::connect(field, &QLineEdit::textEdited, rows, &QAbstractItemView::clearSelection);
    }
}

/// GTK's dialog matches case, so that "*.jpg" would hide IMG.JPG. The plain patterns stay for dialogs that
/// know no brackets.
QString in_any_case(const QString& filter) {
    QString widened = filter.chopped(1) + ' ';
    for (const QChar letter : filter.section('(', -1)) {
        widened +=
            letter.isLetter() ? QString("[%1%2]").arg(letter.toLower(), letter.toUpper()) : QString(letter);
    }
    return widened;
}

QString suffix_of(const QString& filter) {
    return filter.section("*.", -1).section(')', 0, 0);
}

/// GTK's dialog leaves the suggested suffix on the name when another type is chosen.
QString with_suffix(const QString& path, const QString& suggested, const QString& chosen) {
    const QString typed = QFileInfo(path).suffix();
    if (typed.isEmpty()) {
        return path + "." + chosen;
    }
    return typed == suggested ? path.chopped(typed.size()) + chosen : path;
}

}  // namespace

void Prompts::files(const QString& title, const QStringList& filters,
                    const std::function<void(const QStringList&)>& use) {
    QFileDialog* const dialog = make_dialog(title);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QStringList widened;
    std::ranges::transform(filters, std::back_inserter(widened), in_any_case);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setNameFilters(widened + QStringList{"All files (*)"});
    QObject::connect(dialog, &QFileDialog::filesSelected, &window_, use, Qt::QueuedConnection);
    show(*dialog);
}

void Prompts::folder(const QString& title, const PathUser& use) {
    QFileDialog* const dialog = make_dialog(title);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    // The signal for one file is not sent when several rows are highlighted.
    const auto use_latest = [use](const QStringList& folders) { use(folders.value(folders.size() - 1)); };
    QObject::connect(dialog, &QFileDialog::filesSelected, &window_, use_latest, Qt::QueuedConnection);
    show(*dialog);
}

void Prompts::new_file(const QString& title, const QStringList& filters, const QString& suggested,
                       const PathUser& use) {
    QFileDialog* const dialog = make_dialog(title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const QString first = suffix_of(filters.front());
    dialog->selectFile(suggested + "." + first);
    // Not by a default suffix, which Qt adds only after a desktop's dialog has asked about replacing a file.
    QObject::connect(dialog, &QFileDialog::fileSelected, &window_, [=, this](const QString& typed) {
        const QString chosen = suffix_of(dialog->selectedNameFilter());
        const QString path = with_suffix(typed, first, chosen.isEmpty() ? first : chosen);
        QStringList concerns;
        if (path != typed && is_file(path)) {
            concerns += path + " is already there, and will be replaced.";
        }
        QTimer::singleShot(0, &window_, [=, this] { confirm("Replace", concerns, [=] { use(path); }); });
    });
    show(*dialog);
}

void Prompts::confirm(const QString& verb, const QStringList& concerns, const std::function<void()>& go_on) {
    if (concerns.empty()) {
        go_on();
        return;
    }
    auto* const box = new QMessageBox(QMessageBox::Warning, verb + "?", {}, QMessageBox::Cancel, &window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(concerns.join("\n\n"));
    QObject::connect(box->addButton(verb + " anyway", QMessageBox::AcceptRole), &QPushButton::clicked,
                     &window_, go_on, Qt::QueuedConnection);
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
}

void Prompts::wait_while(const QString& text, const std::function<bool()>& busy,
                         const std::function<void()>& go_on) {
    constexpr int poll_ms = 20;
    if (!busy()) {
        go_on();
        return;
    }
    auto* const dialog = new QProgressDialog(text, "Cancel", 0, 0, &window_);
    dialog->setWindowTitle("Please wait");
    auto* const poll = new QTimer(dialog);
    const auto dismiss = [dialog, poll] {
        poll->stop();
        dialog->hide();
        dialog->deleteLater();
    };
    QObject::connect(dialog, &QProgressDialog::canceled, dialog, dismiss);
    QObject::connect(dialog, &QDialog::rejected, dialog, dismiss);
    QObject::connect(poll, &QTimer::timeout, dialog, [=] {
        if (!busy()) {
            dismiss();
            go_on();
        }
    });
    poll->start(poll_ms);
    dialog->QDialog::open();
}

void Prompts::save_or_discard(const QString& question, const std::function<void()>& save,
                              const std::function<void()>& discard) {
    auto* const box =
        new QMessageBox(QMessageBox::Warning, "Save?", question,
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box->button(QMessageBox::Save), &QPushButton::clicked, &window_, save,
                     Qt::QueuedConnection);
    QObject::connect(box->button(QMessageBox::Discard), &QPushButton::clicked, &window_, discard,
                     Qt::QueuedConnection);
    box->setDefaultButton(QMessageBox::Save);
    box->open();
}

QFileDialog* Prompts::make_dialog(const QString& title) {
    auto* const dialog = new QFileDialog(&window_, title, folder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, &window_,
                     [this, dialog] { folder_ = QFileInfo(dialog->selectedFiles().value(0)).path(); });
    return dialog;
}

}  // namespace scatterscope::ui
