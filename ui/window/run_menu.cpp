#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

#include "ui/profiler/profiler_page.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

void open_profiles(Workbench& bench, const QStringList& files) {
    for (const QString& file : files) {
        bench.attempt([&] { bench.profiler.open(file); });
    }
    bench.view.set_tab("Profiler");
}

QList<QAction*> add_profile_actions(const Menus& m, QMenu& menu) {
    const auto any_runs = [m] { return !m.bench.profiler.latest().runs.empty(); };
    const auto any_opened = [m] { return m.bench.profiler.profiles().size() > 1; };
    QAction* const open = add_action(
        menu, "&Open profiles…", "Ctrl+Shift+O", "Set other runs or machines beside this one", [m] {
            m.prompts.files("Open profiles", {"Profiles (*.json)"},
                            [m](const QStringList& files) { open_profiles(m.bench, files); });
        });
    QAction* const example =
        add_action(menu, "&GPU example", "Ctrl+Shift+G",
                   "Open a profile of a CPU and an NVIDIA H200, from an earlier commit", [m] {
                       m.bench.attempt([&] { m.bench.profiler.open_gpu_example(); });
                       m.bench.view.set_tab("Profiler");
                   });
    QAction* const close =
        add_action(menu, "&Close profiles", "Ctrl+Shift+W", "Keep only this machine's runs",
                   [m] { m.bench.profiler.close_opened(); });
    QAction* const save = add_action(menu, "Sa&ve profile…", "Ctrl+Shift+P",
                                     "Write this machine's runs as JSON", [m] { m.exporter.save_profile(); });
    QAction* const export_trace =
        add_action(menu, "E&xport trace…", "Ctrl+Shift+R", "Write a Chrome trace, which Perfetto opens",
                   [m] { m.exporter.export_trace(); });
    m.enable_when(example, [m] { return !m.bench.profiler.shows_gpu_example(); });
    m.enable_when(close, any_opened);
    m.enable_when(save, any_runs);
    m.enable_when(export_trace, [=] { return any_runs() || any_opened(); });
    return {example, open, close, save, export_trace};
}

}  // namespace

void Menus::add_run_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Run");
    const Menus m = *this;
    QAction* const live = add_action(menu, "&Live", "Ctrl+Shift+L", "Compute after every edit", [] {});
    live->setCheckable(true);
    live->setChecked(true);
    QObject::connect(live, &QAction::toggled, &bench, &Workbench::set_live);
    QAction* const run = add_action(menu, "&Run", "F5", "Compute these settings", [m] { m.bench.run(); });
    QAction* const benchmark =
        add_action(menu, "&Benchmark", "F6", "Time and explain every back end, in the Profiler tab",
                   [m] { m.workspace.profiler().benchmark(); });
    QAction* const stop =
        add_action(menu, "&Stop", "Esc", "Stop computing, timing or exporting", [m] { m.bench.stop(); });
    enable_when(stop, [m] { return std::ranges::any_of(m.bench.runners(), &TaskRunner::busy); });
    add_tool(live, "live", true);
    add_tool(needs_image(run), "run", true);
    add_tool(benchmark, "timings", true);
    add_tool(stop, "stop", true);
    menu.addSeparator();
    bar.addSeparator();
    QAction* const pin =
        add_action(menu, "&Pin as baseline", "Ctrl+B",
                   "Keep this result, to compare others with in the Compare tab", [m] {
                       m.bench.set_baseline(m.bench.preview.outcome());
                       emit m.bench.status_message("Pinned. Change something, and look in the Compare tab.");
                   });
    add_tool(needs_result(pin), "pin");
    enable_when(add_action(menu, "&Unpin the baseline", "Ctrl+Shift+B", "Forget it",
                           [m] { m.bench.set_baseline(nullptr); }),
                [m] { return m.bench.baseline() != nullptr; });
    menu.addSeparator();
    workspace.profiler().add_buttons(benchmark, add_profile_actions(m, menu));
}

}  // namespace scatterscope::ui
