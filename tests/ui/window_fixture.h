#pragma once

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QTest>
#include <memory>

#include "tests/support/arrays.h"
#include "tests/support/files.h"
#include "ui/document/text.h"
#include "ui/window/main_window.h"

namespace scatterscope::test {

using ui::qt;

/// GoogleTest's own regular expressions have no classes or alternatives on Windows.
MATCHER_P(HasMatch, pattern, "") {  // NOLINT(readability-identifier-naming): named as its matchers are.
    return qt(arg).contains(QRegularExpression(pattern, QRegularExpression::DotMatchesEverythingOption));
}

/// Drives the real main window as a user would, by clicks and keys.
class Window : public testing::Test {
protected:
    /// The user's folders are scratch ones, so that no test sees or spoils real settings.
    Window();

    void launch(const QStringList& files = {}, const std::vector<std::string>& steps = {});

    /// Launches it, goes past any start screen, and waits for its first result.
    void open(const QStringList& files = {}, const std::vector<std::string>& steps = {});

    /// Opens it on a small random image.
    void open_small(const std::vector<std::string>& steps = {});

    /// The widget at a path of object names, such as "scatter/J".
    template <class Widget = QWidget>
    [[nodiscard]] Widget& find(const QString& path) const {
        return dynamic_cast<Widget&>(find_widget(path));
    }

    // These act on the control at, or within, a path.
    void type(const QString& path, const QString& text) const;
    void choose(const QString& path, const QString& item) const;
    void click_checkbox(const QString& path) const;

    void show_tab(const QString& name) const;
    void click_tool(const QString& text) const;
    void press(const QString& keys) const;
    void drop(const QStringList& files) const;
    void drop_and_wait(const QString& file) const;
    static void hover(QWidget& widget, const QPointF& at, Qt::MouseButtons held = {},
                      Qt::KeyboardModifiers keys = {});

    // Each waits until one is open.
    static QFileDialog& file_dialog();
    static QMessageBox& message_box();

    /// It must succeed. Returns what it printed, trimmed.
    [[nodiscard]] std::string run_in_folder(const QString& program, const QStringList& arguments) const;

    /// Returns false if there is no POSIX shell to run it.
    [[nodiscard]] bool run_copied_command() const;

    /// Presses `keys`, names `path` in the dialog, and waits until the file has been written.
    void save_with(const QString& keys, const std::filesystem::path& path) const;

    /// The same from an open dialog. That of a figure is accepted as it stands.
    void save_as(const std::filesystem::path& path) const;

    /// Types into the open file dialog and accepts it.
    static void answer_dialog(const std::filesystem::path& path);

    /// Goes on with what the open message box warns of, and returns its text.
    static std::string confirm();

    /// The text of a label, or nothing if the user cannot see it.
    [[nodiscard]] std::string visible_text(const QString& path) const;

    [[nodiscard]] QStringList tab_titles() const;
    /// Of all the menus, each on a line.
    [[nodiscard]] std::string commands() const;

    template <class Condition>
    static void wait_until(Condition condition) {
        if (!QTest::qWaitFor(condition, 60'000)) {
            throw std::runtime_error("the window never reached the expected state");
        }
    }

    /// And for every visible view to show it.
    void wait_for_result() const;
    void wait_for_image(const QString& path) const;
    [[nodiscard]] const Result& result() const { return window->bench().preview.outcome()->result; }

    [[nodiscard]] QString data_home() const { return qt(home_ / "data"); }

    /// It closes first, since on Windows a folder that it watches cannot be deleted.
    void TearDown() override { window.reset(); }

    ScratchFolder folder;
    std::unique_ptr<ui::MainWindow> window;

private:
    ScratchFolder home_;

    [[nodiscard]] QWidget& find_widget(const QString& path) const;
};

}  // namespace scatterscope::test
