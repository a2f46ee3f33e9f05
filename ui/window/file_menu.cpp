#include "ui/controls/pickers.h"
#include "ui/document/text.h"
#include "ui/explorer/tabs.h"
#include "ui/synthesis/synthesis_tab.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

void add_recent_files(QMenu& menu, Opener& opener) {
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&] {
        menu.clear();
        for (const QString& path : opener.recent_files()) {
            menu.addAction(QString(path).replace("&", "&&").replace('\t', ' '), &menu,
                           [&opener, path] { opener.open({path}); });
        }
        if (menu.isEmpty()) {
            menu.addAction("None yet")->setEnabled(false);
        }
    });
}

/// Returns the actions for the array and for colour images.
QList<QAction*> add_exports(const Menus& m, QMenu& menu, const std::array<const char*, 4>& keys,
                            const Exporter::Selection& planes) {
    const auto maps_as = [=](MapFormat format) { return [=] { m.exporter.export_maps(format, planes); }; };
    add_action(menu, "As an &array…", keys[0], "Write .npy, with a JSON description", [=] {
        m.exporter.export_array(planes);
    })->setIconText("Export array…");
    add_action(menu, "As &colour PNG…", keys[1], "Write each map in viridis, over its own range",
               maps_as(MapFormat::ColourPng))
        ->setIconText("Export maps…");
    add_action(menu, "As &16-bit PNG…", keys[2], "Write each map in grey", maps_as(MapFormat::GreyPng));
    add_action(menu, "As float &TIFF…", keys[3], "Write each map with its exact values",
               maps_as(MapFormat::FloatTiff));
    for (QAction* const action : menu.actions()) {
        m.needs_result(action);
    }
    m.only_for_images(menu.actions().sliced(1));
    return menu.actions().mid(0, 2);
}

void add_synthesis_exports(const Menus& m, QMenu& menu) {
    const LiveSynthesis& live = m.tab_area.synthesis().live();
    add_action(menu, "As an &image or array…", "Alt+Shift+Y",
               "Write the best so far, with a JSON description",
               [m, &live] { m.exporter.export_synthesis(live.frame()); });
    add_action(menu, "As an &animation…", "Alt+Shift+N", "Write a GIF in which it emerges from noise",
               [m, &live] { m.exporter.export_animation(live.frame()); });
    for (QAction* const action : menu.actions()) {
        action->setEnabled(false);
        QObject::connect(&live, &LiveSynthesis::frame_changed, action,
                         [action, &live] { action->setEnabled(live.frame() != nullptr); });
    }
    m.only_for_images({menu.actions().back()});
    m.follow_kind([action = menu.actions().front()](InputKind kind) {
        action->setText(ForEachKind<const char*>{"As &sound or an array…", "As an &image or array…",
                                                 "As an a&rray…"}[kind]);
    });
    m.tab_area.synthesis().set_export_menu(&menu);
}

}  // namespace

void Menus::add_file_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&File");
    const Menus m = *this;
    add_tool(add_action(menu, "&Open…", "Ctrl+O",
                        "Open images, recordings, volumes, documents or profiles, or drop them on the window",
                        [m] { m.opener.ask_and_open(); }),
             "open", true);
    add_recent_files(*menu.addMenu("Open &recent"), opener);
    add_action(menu, "Test &pattern…", "Ctrl+N", "Make an image whose answer can be predicted", [m] {
        ask_for_pattern(m.window, [m](const Pattern& pattern) {
            m.bench.document.set_automatic_size(true);        // Resizing would change its wavelength.
            m.bench.view.set(&ViewSettings::by_order, true);  // With limits of its own, every map looks lit.
            m.opener.open_made(qt(pattern.name()), pattern.draw());
        });
    });
    worded({enable_when(add_action(menu, "&Close this image", "Ctrl+W", "Take it off the list",
                                   [m] { m.bench.library.close_current(); }),
                        [m] { return m.bench.library.paths().size() > 1; })});
    add_action(menu, "&Save document…", "Ctrl+Shift+S", "Write the images' paths, the steps and the view",
               [m] { m.opener.save_document(); });
    menu.addSeparator();
    const QList<QAction*> exports = add_exports(m, *menu.addMenu("Export &all maps"),
                                                {"Ctrl+S", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+Shift+T"},
                                                [] { return std::vector<Index>(); });
    worded({menu.actions().back()});
    add_tool(exports[0], "array");
    add_tool(exports[1], "maps");
    QMenu& selected = *menu.addMenu("Export selected &maps");
    add_exports(m, selected, {"Alt+Shift+A", "Alt+Shift+C", "Alt+Shift+G", "Alt+Shift+T"},
                [m] { return m.tab_area.coefficients().selected_planes(); });
    only_for_images({selected.menuAction(), selected.actions().front()});
    add_tool(add_action(menu, "Export &figure…", "Ctrl+G",
                        "Write this view as PNG, SVG, PDF or CSV. A right click exports any other part.",
                        [m] { m.exporter.export_figure([m] { return m.tab_area.current_figure(); }); }),
             "figure", true);
    bar.actions().back()->setIconText("Figure…");
    add_synthesis_exports(m, *menu.addMenu("Export the s&ynthesis"));
    QMenu& features = *menu.addMenu("F&eatures of a folder");
    for (const auto& [text, keys] : {std::pair{"&Mean of each map…", "Ctrl+F"},
                                     {"&Logarithm of the means…", "Alt+Shift+L"},
                                     {"&Isotropic summaries…", "Alt+Shift+I"},
                                     {"&Whole maps…", "Alt+Shift+W"}}) {
        const auto reduction = static_cast<Reduction>(features.actions().size());
        needs_image(add_action(features, text, keys,
                               "Apply these settings to every image in a folder, and write a row for each",
                               [m, reduction] { m.exporter.export_features(reduction); }));
        worded({features.actions().back()});
    }
    only_for_images({features.actions()[static_cast<int>(Reduction::Isotropic)]});
    menu.addSeparator();
    add_action(menu, "&Quit", "Ctrl+Q", "Close the window", [m] { m.window.close(); });
}

}  // namespace scatterscope::ui
