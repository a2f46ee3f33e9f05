#pragma once

#include <QListWidget>

#include "ui/window/manual_page.h"

namespace scatterscope::ui {

/// A page of the manual, beside a list of all the Markdown files in its folder.
class ManualWindow : public QWidget {
public:
    ManualWindow(QWidget& parent, const QString& folder);

    /// Such as "window.md#figures". It comes to the front.
    void show_page(const QString& place);

private:
    void list_pages();
    void mark_current_page(const QUrl& url);

    QDir folder_;
    ManualPage* page_;
    QListWidget* contents_ = new QListWidget;
};

}  // namespace scatterscope::ui
