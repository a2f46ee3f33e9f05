#pragma once

#include <QDir>
#include <QTextBrowser>

namespace scatterscope::ui {

/// Shows the files of one folder: Markdown as pages, and any other as a listing. Links to the web go to the
/// system's browser.
class ManualPage : public QTextBrowser {
public:
    explicit ManualPage(const QDir& folder);

    /// A file of the folder, with any section after a #.
    void go_to(const QString& place);

    QVariant loadResource(int type, const QUrl& url) override;

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool holds(const QUrl& url) const;
    void follow(const QUrl& url);

    /// Qt's Markdown has no anchors and no style sheet, and leaves pictures at their own size.
    void dress();
    void dress_links();
    void fit_pictures();

    QUrl folder_;
};

}  // namespace scatterscope::ui
