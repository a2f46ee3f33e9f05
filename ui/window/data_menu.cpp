#include <QInputDialog>
#include <QPainter>

#include "ui/document/input_files.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"
#include "ui/study/study_tab.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

constexpr auto drawing_help =
    "Drag over what is to be left out. Shift erases, and zooming makes the brush finer.";

void use_mask(Workbench& bench, const QString& path) {
    InputOptions options = bench.library.options();
    options.mask = native(path);
    options.invert_mask = false;
    // Loading the same file again is no edit, but it may have changed.
    options == bench.library.options() ? bench.library.set_options(options)
                                       : bench.document.set_reading(options);
}

/// The first page of the present mask, where it can be used for the image. Otherwise nothing is missing.
QImage mask_to_draw_on(const Workbench& bench) {
    const LoadedImage& image = *bench.library.current();
    QImage canvas(static_cast<int>(image.values.columns()), static_cast<int>(image.values.rows()),
                  QImage::Format_Grayscale8);
    canvas.fill(Qt::white);
    if (bench.library.options().mask.empty()) {
        return canvas;
    }
    try {
        const Mask mask = read_mask(native(image.path), image.values.shape(),
                                    options_for(image.path, bench.library.options()));
        auto row = mask.present.begin();
        for (int y = 0; y < canvas.height(); ++y, row += canvas.width()) {
            std::transform(row, row + canvas.width(), canvas.scanLine(y),
                           [](bool present) { return present ? 255 : 0; });
        }
    } catch (const Refusal&) {
        return canvas;  // The window has said why.
    }
    return canvas;
}

void add_stroke(Workbench& bench, const Camera::Stroke& stroke) {
    QImage mask = mask_to_draw_on(bench);
    QPainter painter(&mask);
    stroke.paint(painter, stroke.erases ? Qt::white : Qt::black);
    painter.end();
    use_mask(bench, store_image("mask", mask));
}

/// A file dialog offers only whole files, so one image of a FITS file is chosen afterwards.
void add_fits_action(const Menus& m, QMenu& menu, const QString& text, const QString& keys,
                     const std::function<std::filesystem::path()>& input, const Prompts::PathUser& use) {
    const auto ask = [=] {
        auto* const dialog = new QInputDialog(&m.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle("Choose a FITS image");
        dialog->setLabelText("Its number from 0, or its name, as in 2 or SCI:");
        QObject::connect(dialog, &QInputDialog::textValueSelected, dialog,
                         [use, file = qt(file_of(input()))](const QString& choice) {
                             use(file + "[" + choice.trimmed() + "]");
                         });
        dialog->open();
    };
    m.enable_when(add_action(menu, text, keys, "Another extension of the same file", ask), [input] {
        const Format* const format = format_of(input());
        return format != nullptr && format->name == "fits";
    });
}

void add_mask_and_noise_actions(const Menus& m, QMenu& menu) {
    QAction* const load =
        add_action(menu, "&Load a mask…", "Ctrl+M",
                   "An image of the input's size, in which 0 marks a missing pixel", [m] {
                       m.prompts.files("Load a mask, in which 0 marks a missing pixel", {},
                                       [m](const QStringList& files) { use_mask(m.bench, files.value(0)); });
                   });
    QAction* const draw = add_action(menu, "&Draw on the mask", "Ctrl+Shift+M", drawing_help, [] {});
    draw->setCheckable(true);
    draw->setIconText("Draw mask");
    m.add_tool(draw, "mask");
    QObject::connect(draw, &QAction::toggled, &m.tab_area, [m, overlay = false](bool on) mutable {
        // An overlay would hide what is being drawn over.
        overlay = on ? m.bench.view.settings().overlay : overlay;
        m.bench.view.set(&ViewSettings::overlay, overlay && !on);
        m.tab_area.input_camera().brush = on;
        if (!m.tab_area.synthesis().set_drawing(on) && m.tab_area.enlarged() != on) {
            m.tab_area.toggle_enlarged();
        }
        emit m.bench.messages.status(on ? drawing_help : "");
    });
    m.follow_kind([draw](InputKind /*kind*/) { draw->setChecked(false); });
    for (const Camera* const camera : {&m.tab_area.input_camera(), m.tab_area.synthesis().own_camera()}) {
        QObject::connect(camera, &Camera::stroke_drawn, &m.tab_area, [m](const Camera::Stroke& stroke) {
            m.bench.messages.attempt([&] { add_stroke(m.bench, stroke); });
        });
    }
    QAction* const invert = add_action(
        menu, "&Invert the mask", "Alt+Shift+V",
        "Take 0 as present and the rest as missing, as in a map of bad pixels", [m] {
            m.bench.document.apply("invert_mask", m.bench.library.options().invert_mask ? "false" : "true");
        });
    invert->setCheckable(true);
    m.enable_when(invert, [m] { return !m.bench.library.options().mask.empty(); });
    QObject::connect(&m.bench.library, &ImageLibrary::paths_changed, invert,
                     [m, invert] { invert->setChecked(m.bench.library.options().invert_mask); });
    QAction* const clear = m.enable_when(add_action(menu, "Clear the &mask", "Alt+Shift+M",
                                                    "Use every pixel again", [m] { use_mask(m.bench, {}); }),
                                         [m] { return !m.bench.library.options().mask.empty(); });
    menu.addSeparator();
    GoalBar& goals = m.tab_area.synthesis().goal_bar();
    const auto use_noise = [m, &goals](const QStringList& files) {
        m.bench.view.set_tab(TabId::Synthesis);
        goals.use_noise_samples(files);
    };
    goals.offer(load, draw, clear,
                add_action(menu, "Load samples of the &noise…", "Ctrl+Shift+N",
                           "Images of the noise alone, of the input's size, to remove its effect",
                           [=] { m.prompts.files("Load samples of the noise", {}, use_noise); }));
}

}  // namespace

void Menus::open_folder() const {
    prompts.folder("Open a folder of labelled images, recordings or volumes",
                   [m = *this](const QString& folder) {
                       is_series_folder(folder) ? m.opener.open({folder}) : m.bench.open_data_set({folder});
                   });
}

void Menus::add_data_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Data");
    const Menus m = *this;
    const auto open = [m](const QStringList& sources) { m.bench.open_data_set(sources); };
    add_action(menu, "Open a &folder or DICOM series…", "Ctrl+D",
               "A data set, labelled by its subfolders, its stacks or a spreadsheet, or one DICOM series",
               [m] { m.open_folder(); });
    add_action(menu, "Open &stacks…", "Ctrl+Shift+D", "A data set with a file of many pages for each class",
               [=] { m.prompts.files("Open a stack for each class", {}, open); });
    add_action(menu, "Open a &table…", "Alt+Shift+D",
               "A data set from a table of features, with its description beside it",
               [=] { m.prompts.files("Open a table of features", {"Tables (*.csv *.npy)"}, open); });
    tab_area.study().offer(menu.actions());
    enable_when(add_action(menu, "&Close the data set", "Alt+Shift+X",
                           "Summaries then shows the opened files again", [m] { m.bench.study.open({}); }),
                [m] { return m.bench.study.is_open(); });
    const qsizetype for_either = menu.actions().size();
    menu.addSeparator();
    add_mask_and_noise_actions(m, menu);
    menu.addSeparator();
    const ImageLibrary& library = bench.library;
    add_fits_action(
        m, menu, "Choose the input's FITS ima&ge…", "Alt+Shift+F",
        [&library] { return library.current() ? native(library.current()->path) : std::filesystem::path(); },
        [m](const QString& path) { m.bench.library.open({path}); });
    add_fits_action(
        m, menu, "Choose the mas&k's FITS image…", "Alt+Shift+K",
        [&library] { return library.options().mask; }, [m](const QString& path) { use_mask(m.bench, path); });
    only_for_images(menu.actions().sliced(for_either));
}

}  // namespace scatterscope::ui
