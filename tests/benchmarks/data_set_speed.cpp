// usage: data_set_speed FOLDER J...
// Opens a data set in the real window. For each J, it prints the time until the new plot and score are there,
// and the longest that the window went without answering.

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
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments();
    ui::MainWindow window(words.mid(1, 1), {parse_step("scatter:J=1")});
    window.show();
    ui::Workbench& bench = window.bench();
    const auto settle = [&] {
        const Stopwatch whole;
        double plot_ms = 0;
        double stall_ms = 0;
        while (std::ranges::any_of(bench.runners(), &ui::TaskRunner::busy)) {
            const Stopwatch events;
            QApplication::processEvents();
            stall_ms = std::max(stall_ms, events.elapsed_ms());
            plot_ms = bench.study.outdated() ? whole.elapsed_ms() : plot_ms;
            QThread::msleep(1);
        }
        return fmt::format("plot after {:.0f} ms, score after {:.0f} ms, longest stall {:.0f} ms", plot_ms,
                           whole.elapsed_ms(), stall_ms);
    };
    settle();
    for (const QString& scales : words.mid(2)) {
        bench.document.set_steps({parse_step("scatter:J=" + scales.toStdString())});
        fmt::print("J={}: {}\n", scales.toStdString(), settle());
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("peak memory {} MB\n", usage.ru_maxrss / 1000);
}
