#include "ui/window/main_window.h"

#include <QAbstractSpinBox>
#include <QCoreApplication>
#include <QDropEvent>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>

#include "ui/controls/common_widgets.h"
#include "ui/controls/remedy_buttons.h"
#include "ui/controls/side_panel.h"
#include "ui/controls/theme.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"
#include "ui/viewer/figure.h"
#include "ui/window/activity_bar.h"
#include "ui/window/menus.h"
#include "ui/window/start_screen.h"

namespace scatterscope::ui {

MainWindow::MainWindow(const QStringList& files, const std::vector<Step>& steps)
    : bench_(steps), prompts_(*this), opener_(bench_, prompts_), exporter_(bench_, prompts_) {
    setWindowTitle("Scatterscope");
    connect(&bench_.library, &ImageLibrary::current_changed, this, [this] {
        // Qt would take a single [*] in the name for its mark of unsaved changes.
        setWindowTitle(bench_.library.current()->file_name().replace("[*]", "[*][*]") + " - Scatterscope");
    });
    setAcceptDrops(true);
    QCoreApplication::instance()->installEventFilter(this);
    auto* const tab_area = new TabArea(bench_);
    QWidget* const work_area = make_work_area(tab_area);
    QToolBar* const bar = addToolBar("Tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    const Menus menus{*this, *bar, bench_, *tab_area, prompts_, opener_, exporter_};
    lay_out(work_area, new StartScreen(menus), bar);
    menus.add_all();
    const QSize window_frame(8, 40);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - window_frame));
    if (!files.empty() && kind_of(steps) == InputKind::Volume &&
        kind_of_file(files.front(), {}) != InputKind::Volume) {
        bench_.document.apply("axes", axes_for_volume(files.front(), {}).value_or("auto"));
    }
    restoreGeometry(opener_.start(files, !steps.empty()));
    if (files.empty() && kind_of(steps) != InputKind::Image) {
        opener_.open_sample(kind_of(steps));
    }
}

MainWindow::~MainWindow() {
    // The panels refer to the members, which would otherwise go first.
    while (auto* const child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly)) {
        delete child;
    }
}

QWidget* MainWindow::make_work_area(QWidget* tab_area) {
    const auto refusal_banner = [this](const char* name) {
        auto* const remedies = new RemedyButtons(bench_.document);
        return std::pair(new MessageBanner(name, PlainLabel::Tone::Alert, remedies), remedies);
    };
    const auto file = refusal_banner("file_message");
    const auto run = refusal_banner("run_message");
    auto* const warning = new MessageBanner("warning_message", PlainLabel::Tone::Normal);
    auto* const exported = new MessageBanner("export_message", PlainLabel::Tone::Normal);
    const Messages* const messages = &bench_.messages;
    connect(messages, &Messages::result_warning, warning, &MessageBanner::show_message);
    connect(messages, &Messages::export_warning, exported, &MessageBanner::show_message);
    connect(messages, &Messages::error, exported, [=](const QString& message, const Remedy& remedy) {
        exported->show_message({});
        file.first->show_message(message);
        file.second->offer(remedy);
    });
    connect(messages, &Messages::settings_error, run.first, [this, run](const Error& error) {
        run.first->show_message(error.step ? QString() : error.message);
        run.second->offer(error.remedy);
        if (error.step) {
            bench_.view.set_open(Pane::Settings, true);  // It is shown beside its control.
        }
    });

    auto* const right = new QWidget;
    right->setLayout(
        column_of({warning, exported, file.first, run.first, {tab_area, 1}}, QMargins(0, 4, 0, 0), 4));
    auto* const splitter = new QSplitter;
    auto* const settings = new SidePanel(bench_.document, bench_.messages,
                                         new ImagePanel(bench_.document, bench_.library, bench_.gate));
    connect(&bench_.view, &View::preferences_changed, settings,
            [this, settings, theme = Theme::System]() mutable {
                settings->setVisible(bench_.view.is_open(Pane::Settings));
                if (const Theme wanted = bench_.view.preferences().theme;
                    std::exchange(theme, wanted) != wanted) {
                    apply_theme(wanted);
                }
            });
    connect(settings, &SidePanel::full_resolution_wanted, this, [this] {
        emit bench_.view.actual_size_wanted();
        bench_.document.use_full_resolution();
    });
    splitter->addWidget(settings);
    splitter->addWidget(right);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({280, 1090});
    return splitter;
}

void MainWindow::lay_out(QWidget* work_area, QWidget* start_screen, QToolBar* bar) {
    auto* const stack = new QStackedWidget;
    stack->addWidget(work_area);
    stack->addWidget(start_screen);
    setCentralWidget(stack);
    setStatusBar(new ActivityBar(bench_));
    connect(&bench_.view, &View::at_start_changed, stack, [=, this] {
        const bool at_start = bench_.view.at_start();
        bar->setVisible(!at_start);
        statusBar()->setVisible(!at_start);
        stack->setCurrentWidget(at_start ? start_screen : work_area);
        if (at_start) {
            start_screen->setFocus();
        }
    });
    connect(&bench_.messages, &Messages::error, stack, [this](const QString& message) {
        if (!message.isEmpty()) {
            bench_.view.set_at_start(false);  // It would hide the message.
        }
    });
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    // A number box would keep these keys for the history of its own text.
    if (event->type() != QEvent::ShortcutOverride || qobject_cast<QAbstractSpinBox*>(watched) == nullptr) {
        return false;
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    return key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo) ||
           key.keyCombination() == (Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
}

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    const auto figure = [this, place = event->pos()] { return figure_around(childAt(place)); };
    if (figure() != nullptr) {
        auto* const menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction("&Export this figure…", this, [this, figure] { exporter_.export_figure(figure); });
        menu->addAction("&Copy this figure", this, [this, figure] { exporter_.copy_figure(figure); });
        menu->popup(event->globalPos());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (Opener::can_take(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction);  // Accepting a move would let the source delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    opener_.take(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (const Index unsaved = bench_.profiler.unsaved_count(); unsaved > 0 && !discards_runs_) {
        event->ignore();
        prompts_.save_or_discard(
            "The profiler has " + counted(unsaved, "unsaved run") + ". Save the list before quitting?",
            [this] { exporter_.save_profile([this] { close(); }); },
            [this] {
                discards_runs_ = true;
                close();
            });
        return;
    }
    QStringList unfinished;
    if (bench_.profiler.runner().busy() && !discards_runs_) {
        unfinished +=
            "A benchmark is still running, and its runs would be lost. Stop keeps what it has measured.";
    }
    if (bench_.exporting.busy()) {
        unfinished += "An export is still being written.";
    }
    if (!unfinished.empty() && !abandons_work_) {
        event->ignore();
        prompts_.confirm("Quit", unfinished, [this] {
            discards_runs_ = abandons_work_ = true;
            close();
        });
        return;
    }
    bench_.stop();
    opener_.save_state(saveGeometry());
    QMainWindow::closeEvent(event);
}

}  // namespace scatterscope::ui
