#include "ui/profiler/profiler_tab.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

void open_profiles(Workbench& bench, const QStringList& files) {
    for (const QString& file : files) {
        bench.messages.attempt([&] { bench.profiler.open(file); });
    }
    bench.view.set_tab(TabId::Profiler);
}

QList<QAction*> add_profile_actions(const Menus& m, QMenu& menu) {
    const auto any_runs = [m] { return !m.bench.profiler.profile().runs.empty(); };
    QAction* const open =
        add_action(menu, "&Open profiles…", "Ctrl+Shift+O",
                   "Add saved runs, of this machine or another, to the list", [m] {
                       m.prompts.files("Open profiles", {"Profiles (*.json)"},
                                       [m](const QStringList& files) { open_profiles(m.bench, files); });
                   });
    QAction* const save = add_action(menu, "Sa&ve profile…", "Ctrl+Shift+P", "Write the list of runs as JSON",
                                     [m] { m.exporter.save_profile(); });
    QAction* const export_trace =
        add_action(menu, "E&xport trace…", "Ctrl+Shift+R",
                   "Write the shown runs' timelines as a Chrome trace, which Perfetto opens",
                   [m] { m.exporter.export_trace(); });
    open->setIconText("Open…");
    save->setIconText("Save…");
    return {open, m.enable_when(save, any_runs), m.enable_when(export_trace, any_runs)};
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
        add_action(menu, "&Benchmark", "F6", "Time what the Profiler tab says, and add the runs to its list",
                   [m] { m.tab_area.profiler().benchmark(); });
    QAction* const stop =
        add_action(menu, "&Stop", "Esc", "Stop computing, timing or exporting", [m] { m.bench.stop(); });
    enable_when(stop, [m] { return std::ranges::any_of(m.bench.runners(), &TaskRunner::busy); });
    add_tool(live, "live", true);
    add_tool(needs_image(run), "run", true);
    add_tool(benchmark, "timings", true);
    add_tool(stop, "stop", true);
    menu.addSeparator();
    bar.addSeparator();
    QAction* const pin = add_action(
        menu, "&Pin as A", "Ctrl+B", "Keep this result, to compare others with in the Compare tab", [m] {
            m.bench.preview.pin(m.bench.preview.outcome());
            emit m.bench.messages.status("Pinned. Change something, and look in the Compare tab.");
        });
    add_tool(needs_result(pin), "pin");
    enable_when(
        add_action(menu, "&Unpin", "Ctrl+Shift+B", "Forget it", [m] { m.bench.preview.pin(nullptr); }),
        [m] { return m.bench.preview.pinned() != nullptr; });
    only_for_images({pin, menu.actions().back(), bar.actions().end()[-2]});
    menu.addSeparator();
    tab_area.profiler().add_buttons(benchmark, add_profile_actions(m, menu));
}

}  // namespace scatterscope::ui
