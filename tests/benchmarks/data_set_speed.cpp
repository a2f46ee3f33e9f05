// usage: data_set_speed FOLDER J...
// Opens a data set in the real window, off screen, and prints the cells of a table's row: the time until each
// J's score is there, the longest that the window went without answering, and the peak memory.

#include <fmt/format.h>
#include <sys/resource.h>

#include <QApplication>
#include <QTemporaryDir>
#include <QThread>

#include "engine/core/timing.h"
#include "ui/window/main_window.h"

int main(int argc, char** argv) {
    using namespace scatterscope;
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments();
    ui::MainWindow window(words.mid(1, 1), {parse_step("scatter:J=1")});
    window.show();
    ui::Workbench& bench = window.bench();
    double stall_ms = 0;
    const auto seconds_to_settle = [&] {
        const Stopwatch whole;
        while (std::ranges::any_of(bench.runners(), &ui::TaskRunner::busy)) {
            const Stopwatch events;
            QApplication::processEvents();
            stall_ms = std::max(stall_ms, events.elapsed_ms());
            QThread::msleep(1);
        }
        return whole.elapsed_ms() / 1000;
    };
    seconds_to_settle();
    stall_ms = 0;
    for (const QString& scales : words.mid(2)) {
        bench.document.set_steps({parse_step("scatter:J=" + scales.toStdString())});
        fmt::print("| {:.1f} s ", seconds_to_settle());
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("| {:.0f} ms | {} MB |\n", stall_ms, usage.ru_maxrss / 1000);
}
