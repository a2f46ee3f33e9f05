#include "tests/ui/window_fixture.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QProcess>
#include <QPushButton>
#include <QStandardPaths>
#include <QStatusBar>
#include <QTabBar>
#include <QToolButton>

#include "ui/explorer/outcome_view.h"

namespace scatterscope::test {
namespace {

template <class Control>
Control* at_or_within(QWidget& widget) {
    auto* const control = qobject_cast<Control*>(&widget);
    return control != nullptr ? control : widget.findChild<Control*>();
}

void replace_text(QWidget* field, const QString& text) {
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
}

}  // namespace

Window::Window() {
    qputenv("XDG_CONFIG_HOME", qt(home_ / "config").toUtf8());
    qputenv("XDG_DATA_HOME", data_home().toUtf8());
}

void Window::launch(const QStringList& files, const std::vector<std::string>& steps) {
    window = std::make_unique<ui::MainWindow>(files, parse_steps(steps));
    window->resize(1366, 768);
    window->show();
}

void Window::open(const QStringList& files, const std::vector<std::string>& steps) {
    launch(files, steps);
    if (find("start").isVisible()) {
        QTest::mouseClick(&find("start/Explore an image"), Qt::LeftButton);
    }
    wait_for_result();
}

void Window::open_small(const std::vector<std::string>& steps) {
    open({qt(folder.write("small.npy", random_tensor({3, 40, 56}, DType::Float32, 1)))}, steps);
}

QWidget& Window::find_widget(const QString& path) const {
    QWidget* widget = window.get();
    for (const QString& name : path.split('/')) {
        widget = widget->findChild<QWidget*>(name);
        if (widget == nullptr) {
            throw std::runtime_error("there is no widget " + path.toStdString());
        }
    }
    return *widget;
}

void Window::type(const QString& path, const QString& text) const {
    QWidget* box = at_or_within<QAbstractSpinBox>(find(path));
    box = box != nullptr ? box : at_or_within<QLineEdit>(find(path));
    ASSERT_TRUE(box->isVisible() && box->isEnabled()) << path.toStdString();
    replace_text(box, text);
}

void Window::choose(const QString& path, const QString& item) const {
    auto* const box = at_or_within<QComboBox>(find(path));
    QTest::mouseClick(box, Qt::LeftButton);
    QTest::keyClick(box->view(), Qt::Key_Home);
    for (int row = 0; row < box->findText(item); ++row) {
        QTest::keyClick(box->view(), Qt::Key_Down);
    }
    QTest::keyClick(box->view(), Qt::Key_Return);
}

void Window::click_checkbox(const QString& path) const {
    QWidget& widget = find(path);
    QTest::mouseClick(widget.inherits("QGroupBox") ? &widget : at_or_within<QCheckBox>(widget),
                      Qt::LeftButton, {}, {7, 8});
}

void Window::show_tab(const QString& name) const {
    const auto click_tab = [&] {
        for (QTabBar* const bar : window->findChildren<QTabBar*>()) {
            for (int index = 0; index < bar->count(); ++index) {
                if (bar->tabText(index) == name) {
                    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
                    return true;
                }
            }
        }
        return false;
    };
    for (const char* const activity : {"Explore", "Study", "Profile"}) {
        if (click_tab()) {
            break;
        }
        click_tool(activity);
    }
    ASSERT_TRUE(find(name == "Table" ? "table" : name).isVisible());
}

void Window::click_tool(const QString& text) const {
    for (QToolButton* const button : window->findChildren<QToolButton*>()) {
        if (button->isVisible() && button->text() == text) {
            QTest::mouseClick(button, Qt::LeftButton);
            return;
        }
    }
    FAIL() << "there is no button " << text.toStdString();
}

void Window::save_with(const QString& keys, const std::filesystem::path& path) const {
    press(keys);
    save_as(path);
}

void Window::save_as(const std::filesystem::path& path) const {
    window->statusBar()->clearMessage();
    if (auto* const button = window->findChild<QPushButton*>("export");
        button != nullptr && button->isVisible()) {
        QTest::mouseClick(button, Qt::LeftButton);
    }
    answer_dialog(path);
    wait_until(
        [&] { return window->statusBar()->currentMessage().contains(qt(path.parent_path() / path.stem())); });
}

void Window::press(const QString& keys) const {
    window->activateWindow();
    wait_until([&] { return QApplication::focusWindow() == window->windowHandle(); });
    QTest::keySequence(window.get(), QKeySequence(keys));
}

void Window::drop(const QStringList& files) const {
    QList<QUrl> urls;
    for (const QString& file : files) {
        urls += QUrl::fromLocalFile(file);
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    ASSERT_TRUE(enter.isAccepted());
    QDropEvent release({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &release);
}

QFileDialog& Window::file_dialog() {
    wait_until([] { return qobject_cast<QFileDialog*>(QApplication::activeWindow()) != nullptr; });
    return dynamic_cast<QFileDialog&>(*QApplication::activeWindow());
}

QMessageBox& Window::message_box() {
    wait_until([] { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()) != nullptr; });
    return dynamic_cast<QMessageBox&>(*QApplication::activeModalWidget());
}

void Window::hover(QWidget& widget, const QPointF& at, Qt::MouseButtons held, Qt::KeyboardModifiers keys) {
    QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, held, keys);
    QApplication::sendEvent(&widget, &move);
}

std::string Window::run_in_folder(const QString& program, const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(qt(folder / ""));
    process.start(program, arguments);
    EXPECT_TRUE(process.waitForFinished() && process.exitCode() == 0)
        << process.readAllStandardError().toStdString();
    return process.readAllStandardOutput().trimmed().toStdString();
}

bool Window::run_copied_command() const {
    const QString shell = QStandardPaths::findExecutable("sh");
    if (!shell.isEmpty()) {
        std::ignore = run_in_folder(
            shell, {"-c", "\"$0\"/" + QApplication::clipboard()->text(), QApplication::applicationDirPath()});
    }
    return !shell.isEmpty();
}

void Window::answer_dialog(const std::filesystem::path& path) {
    auto* const name = file_dialog().findChild<QLineEdit*>("fileNameEdit");
    name->setCompleter(nullptr);  // Its list would take the Return key.
    replace_text(name, qt(path));
}

std::string Window::confirm() {
    const QMessageBox& box = message_box();
    std::string text = box.text().toStdString();
    const QList<QAbstractButton*> buttons = box.buttons();
    QTest::mouseClick(buttons.front() != box.defaultButton() ? buttons.front() : buttons.back(),
                      Qt::LeftButton);
    return text;
}

std::string Window::visible_text(const QString& path) const {
    const auto* const label = at_or_within<QLabel>(find(path));
    return label->isVisible() ? label->text().toStdString() : "";
}

QStringList Window::tab_titles() const {
    QStringList titles;
    for (const QTabBar* const bar : window->findChildren<QTabBar*>()) {
        for (int index = 0; bar->isVisible() && index < bar->count(); ++index) {
            titles += bar->tabText(index);
        }
    }
    return titles;
}

std::string Window::commands() const {
    QString all;
    for (const QMenu* const menu : window->findChildren<QMenu*>()) {
        for (const QAction* const action : menu->actions()) {
            all += action->isVisible() ? action->text().remove('&') + "\n" : "";
        }
    }
    return all.toStdString();
}

void Window::drop_and_wait(const QString& file) const {
    drop({file});
    wait_for_image(file);
    wait_for_result();
}

void Window::wait_for_result() const {
    const auto showing_the_old = [](const ui::OutcomeView* page) {
        return page->isVisible() && page->busy();
    };
    wait_until([&] {
        return window->bench().preview.outcome() && !window->bench().preview.outdated() &&
               !window->bench().library.runner().busy() &&
               std::ranges::none_of(window->findChildren<ui::OutcomeView*>(), showing_the_old);
    });
}

void Window::wait_for_image(const QString& path) const {
    wait_until([&] { return window->bench().preview.outcome()->image->path == ui::absolute_path(path); });
}

}  // namespace scatterscope::test
