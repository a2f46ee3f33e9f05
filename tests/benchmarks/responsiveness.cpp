// Times the real window, off screen: from an edit to painted maps, the event loop's longest stall, Stop,
// the pictures of a synthesis, and from a stroke to its map.

#include <fmt/format.h>

#include <QAbstractSpinBox>
#include <QApplication>
#include <QTemporaryDir>
#include <QTest>

#include "engine/core/timing.h"
#include "engine/io/npy.h"
#include "ui/explorer/outcome_view.h"
#include "ui/synthesis/synthesis_tab.h"
#include "ui/window/main_window.h"

namespace scatterscope {
namespace {

/// The longest gap between the ticks of a 1 ms timer.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&timer_, &QTimer::timeout, [this] {
            longest_ms = std::max(longest_ms, std::exchange(since_, {}).elapsed_ms());
        });
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.start(1);
    }

    double longest_ms = 0;

private:
    QTimer timer_;
    Stopwatch since_;
};

void spin_until(const std::function<bool()>& condition) {
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] { condition() ? loop.quit() : void(); });
    poll.start(1);
    loop.exec();
}

void pause(double ms) {
    spin_until([ms, clock = Stopwatch()] { return clock.elapsed_ms() > ms; });
}

std::unique_ptr<ui::MainWindow> open(const QTemporaryDir& folder, Index side, Index channels = 3) {
    const QString path = folder.filePath(QString("%1.npy").arg(side));
    StagedFiles files;
    stage_npy(files, path.toStdString(), random_tensor({1, channels, side, side}, DType::Float32, 1));
    files.commit();
    auto window = std::make_unique<ui::MainWindow>(
        QStringList{path}, parse_steps({fmt::format("resize:size={}", side), "scatter:J=3"}));
    window->resize(1366, 768);
    window->show();
    return window;
}

/// Those in view, which may come before the other channels'.
void wait_for_maps(ui::MainWindow& window) {
    const auto behind = [](const ui::OutcomeView* page) { return page->isVisible() && page->busy(); };
    const ui::Preview& preview = window.bench().preview;
    const QList<ui::OutcomeView*> pages = window.findChildren<ui::OutcomeView*>();
    spin_until([&] {
        return (preview.excerpt_is_current() || (preview.outcome() && !preview.outdated())) &&
               std::ranges::none_of(pages, behind);
    });
    window.findChild<QWidget*>("maps")->repaint();
}

void report(const std::string& wait, const std::vector<double>& samples_ms, const StallMeter& meter) {
    const Statistics times(samples_ms);
    fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} |\n", wait, times.median, times.maximum, meter.longest_ms);
}

void time_edits(const QTemporaryDir& folder) {
    const auto window = open(folder, 256);
    wait_for_maps(*window);
    auto* const angles = window->findChild<QWidget*>("L")->findChild<QAbstractSpinBox*>();
    const StallMeter meter;
    std::vector<double> samples_ms;
    for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Up, Qt::Key_Up, Qt::Key_Up, Qt::Key_Up,
                              Qt::Key_Down, Qt::Key_Down}) {
        pause(300);
        const Stopwatch clock;
        QTest::keyClick(angles, key);
        wait_for_maps(*window);
        samples_ms.push_back(clock.elapsed_ms());
    }
    report("From changing L until the visible channel's maps are drawn, at 3×256×256", samples_ms, meter);
}

void time_stops(const QTemporaryDir& folder) {
    const auto window = open(folder, 2048);
    wait_for_maps(*window);
    ui::Workbench& bench = window->bench();
    std::vector<double> samples_ms;
    const StallMeter meter;
    for (const double delay_ms : {20, 100, 300, 600, 1000, 2500, 4000, 6000}) {
        bench.run();
        pause(delay_ms);
        const Stopwatch clock;
        bench.stop();
        // The worker takes its next task only once the last has let go.
        bench.preview.runner().start([](const Job&, const ui::TaskRunner::Deliver&) {});
        spin_until([&] { return !bench.preview.runner().busy(); });
        samples_ms.push_back(clock.elapsed_ms());
    }
    report("From pressing Stop until computing has stopped, at 3×2048×2048", samples_ms, meter);
}

void time_strokes(const QTemporaryDir& folder, Index channels) {
    const auto window = open(folder, 512, channels);
    wait_for_maps(*window);
    window->bench().view.set_tab(ui::TabId::Paint);
    auto* const tab = window->findChild<ui::OutcomeView*>("Paint");
    const auto wait_for_map = [tab] {
        spin_until([tab] { return !tab->busy(); });
        tab->repaint();
    };
    wait_for_map();
    const StallMeter meter;
    auto* const picture = tab->findChild<ui::ImageView*>();
    std::vector<double> samples_ms;
    for (int stroke = 0; stroke < 20; ++stroke) {
        QTest::mouseClick(tab->findChild<QWidget*>(stroke % 2 == 0 ? "class_1" : "class_2"), Qt::LeftButton);
        const auto at = [&](int column) {
            return picture->transform().map(QPoint(column, 20 + 24 * stroke));
        };
        pause(100);
        QTest::mousePress(picture, Qt::LeftButton, {}, at(20));
        QTest::mouseMove(picture, at(490));
        const Stopwatch clock;
        QTest::mouseRelease(picture, Qt::LeftButton, {}, at(490));
        wait_for_map();
        samples_ms.push_back(clock.elapsed_ms());
    }
    report(fmt::format("From the end of a painted stroke until its map is drawn, at {}×512×512", channels),
           samples_ms, meter);
}

/// Times the paintings of a widget that show a new iteration.
class PictureTimer : public QObject {
public:
    PictureTimer(QWidget& card, const ui::LiveSynthesis& live) : live_(live) {
        card.installEventFilter(this);
    }

    std::vector<double> gaps_ms;

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint && live_.frame() &&
            painted_.insert(live_.frame()->synthesis().iterations()).second) {
            gaps_ms.push_back(std::exchange(since_, {}).elapsed_ms());
        }
        return false;
    }

    const ui::LiveSynthesis& live_;
    std::set<Index> painted_;
    Stopwatch since_;
};

void time_synthesis(const QTemporaryDir& folder) {
    const auto window = open(folder, 256, 1);
    wait_for_maps(*window);
    const auto& tab = dynamic_cast<ui::SynthesisTab&>(*window->findChild<QWidget*>("Synthesis"));
    PictureTimer timer(*tab.findChild<QWidget*>("result"), tab.live());
    const StallMeter meter;
    window->bench().view.set_tab(ui::TabId::Synthesis);
    spin_until([&] { return tab.live().started() && !window->bench().synthesizing.busy(); });
    report("For the next picture of a synthesis, at 1×256×256", timer.gaps_ms, meter);
}

}  // namespace
}  // namespace scatterscope

int main(int argc, char** argv) {
    const QTemporaryDir folder;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
    const QApplication application(argc, argv);
    fmt::print("| wait | median ms | worst ms | longest stall, ms |\n| --- | ---: | ---: | ---: |\n");
    scatterscope::time_edits(folder);
    scatterscope::time_synthesis(folder);
    scatterscope::time_strokes(folder, 1);
    scatterscope::time_strokes(folder, 3);
    scatterscope::time_stops(folder);
}
