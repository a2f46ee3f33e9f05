#include "ui/window/prompts.h"

#include <QAbstractItemView>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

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

}  // namespace

void Prompts::files(const QString& title, const QStringList& filters,
                    const std::function<void(const QStringList&)>& use) {
    QFileDialog* const dialog = make_dialog(title);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters(filters + QStringList{"All files (*)"});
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
    const auto use_suffix_of = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    use_suffix_of(filters.front());
    dialog->selectFile(suggested + "." + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, use_suffix_of);
    QObject::connect(dialog, &QFileDialog::fileSelected, &window_, use, Qt::QueuedConnection);
    show(*dialog);
}

void Prompts::confirm(const QStringList& concerns, const std::function<void()>& go_on) {
    if (concerns.empty()) {
        go_on();
        return;
    }
    auto* const box = new QMessageBox(QMessageBox::Warning, "Export?", {}, QMessageBox::Cancel, &window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(concerns.join("\n\n"));
    QObject::connect(box->addButton("Export anyway", QMessageBox::AcceptRole), &QPushButton::clicked,
                     &window_, go_on);
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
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
