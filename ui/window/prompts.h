#pragma once

#include <QStringList>
#include <functional>

class QFileDialog;
class QWidget;

namespace scatterscope::ui {

/// Asks where to read or write, without blocking. Each answer goes to a function, unless the user cancels.
class Prompts {
public:
    using PathUser = std::function<void(const QString&)>;

    explicit Prompts(QWidget& window) : window_(window) {}

    [[nodiscard]] QWidget& window() const { return window_; }

    void files(const QString& title, const QStringList& filters,
               const std::function<void(const QStringList&)>& use);
    void folder(const QString& title, const PathUser& use);

    /// Each filter reads like "Images (*.png)". The name gets the chosen one's suffix if it has none, and the
    /// dialog asks before overwriting.
    void new_file(const QString& title, const QStringList& filters, const QString& suggested,
                  const PathUser& use);

    /// Goes straight on if there are no concerns.
    void confirm(const QStringList& concerns, const std::function<void()>& go_on);

    /// Nothing happens if the user cancels.
    void save_or_discard(const QString& question, const std::function<void()>& save,
                         const std::function<void()>& discard);

private:
    [[nodiscard]] QFileDialog* make_dialog(const QString& title);

    QWidget& window_;
    QString folder_;
};

}  // namespace scatterscope::ui
