#pragma once

#include <QFileDialog>
#include <QStringList>
#include <QWidget>
#include <functional>

namespace scatterscope::ui {

/// Asks where to read or write, without blocking. Each answer goes to a function, unless the user cancels.
class Prompts {
public:
    using PathUser = std::function<void(const QString&)>;

    explicit Prompts(QWidget& window) : window_(window) {}

    [[nodiscard]] QWidget& window() const { return window_; }

    /// Each later dialog starts where the one before it ended.
    void start_in(const QString& folder) { folder_ = folder; }

    void files(const QString& title, const QStringList& filters,
               const std::function<void(const QStringList&)>& use);
    void folder(const QString& title, const PathUser& use);

    /// Each filter reads like "Images (*.png)". The name gets the chosen one's suffix, unless another was
    /// typed. The user is asked before a file of that final name is replaced.
    void new_file(const QString& title, const QStringList& filters, const QString& suggested,
                  const PathUser& use);

    /// Goes straight on if there are no concerns. `verb` names the action, as in "Export".
    void confirm(const QString& verb, const QStringList& concerns, const std::function<void()>& go_on);

    /// Goes straight on unless it is `busy`. Meanwhile the window takes no edits, and the user may cancel.
    void wait_while(const QString& text, const std::function<bool()>& busy,
                    const std::function<void()>& go_on);

    /// Nothing happens if the user cancels.
    void save_or_discard(const QString& question, const std::function<void()>& save,
                         const std::function<void()>& discard);

private:
    [[nodiscard]] QFileDialog* make_dialog(const QString& title);

    QWidget& window_;
    QString folder_;
};

}  // namespace scatterscope::ui
