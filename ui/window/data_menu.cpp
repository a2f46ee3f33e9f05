#include <QMainWindow>
#include <QMenuBar>
#include <QPainter>

#include "ui/document/text.h"
#include "ui/document/user_files.h"
#include "ui/study/study_page.h"
#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

constexpr auto drawing_help =
    "Drag over what is to be left out. Shift erases, and zooming makes the brush finer.";

void use_mask(Workbench& bench, const QString& path) {
    InputOptions options = bench.library.options();
    options.mask = native(path);
    bench.library.set_options(options);
}

/// The present mask, where it fits the image. Otherwise nothing is missing.
QImage mask_to_draw_on(const Workbench& bench) {
    const Tensor& image = bench.library.current()->values;
    const InputOptions options{.non_finite = NonFinite::Zero, .fits_rows = bench.library.options().fits_rows};
    const std::filesystem::path& path = bench.library.options().mask;
    const Tensor present = path.empty() ? Tensor() : read_input(path, options);
    QImage mask(static_cast<int>(image.columns()), static_cast<int>(image.rows()), QImage::Format_Grayscale8);
    mask.fill(Qt::white);
    if (path.empty() || present.rows() != image.rows() || present.columns() != image.columns()) {
        return mask;
    }
    mask.fill(Qt::black);
    for (Index channel = 0; channel < present.shape()[1]; ++channel) {
        for (int y = 0; y < mask.height(); ++y) {
            const auto values =
                present.plane<float>(channel).subspan(y * present.columns(), present.columns());
            uchar* const line = mask.scanLine(y);
            std::transform(values.begin(), values.end(), line, line,
                           [](float value, uchar level) { return value != 0 ? uchar{255} : level; });
        }
    }
    return mask;
}

void add_stroke(Workbench& bench, const Camera::Stroke& stroke) {
    QImage mask = mask_to_draw_on(bench);
    QPainter painter(&mask);
    stroke.paint(painter, stroke.erases ? Qt::white : Qt::black);
    painter.end();
    use_mask(bench, store_image("mask", mask));
}

void add_mask_actions(const Menus& m, QMenu& menu) {
    add_action(menu, "&Load a mask…", "Ctrl+M",
               "An image of the input's size, in which 0 marks a missing pixel", [m] {
                   m.prompts.files("Load a mask, in which 0 marks a missing pixel", {},
                                   [m](const QStringList& files) { use_mask(m.bench, files.value(0)); });
               });
    QAction* const draw = add_action(menu, "&Draw on the mask", "Ctrl+Shift+M", drawing_help, [] {});
    draw->setCheckable(true);
    draw->setIconText("Draw mask");
    m.add_tool(draw, "mask");
    QObject::connect(draw, &QAction::toggled, &m.workspace, [m, overlay = false](bool on) mutable {
        // An overlay would hide what is being drawn over.
        overlay = on ? m.bench.view.settings().overlay : overlay;
        m.bench.view.set(&ViewSettings::overlay, overlay && !on);
        m.workspace.input_camera().brush = on;
        if (m.workspace.enlarged() != on) {
            m.workspace.toggle_enlarged();
        }
        emit m.bench.status_message(on ? drawing_help : "");
    });
    QObject::connect(
        &m.workspace.input_camera(), &Camera::stroke_drawn, &m.workspace,
        [m](const Camera::Stroke& stroke) { m.bench.attempt([&] { add_stroke(m.bench, stroke); }); });
    m.enable_when(add_action(menu, "Clear the &mask", "Alt+Shift+M", "Use every pixel again",
                             [m] { use_mask(m.bench, {}); }),
                  [m] { return !m.bench.library.options().mask.empty(); });
}

}  // namespace

void Menus::add_data_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Data");
    const Menus m = *this;
    const auto open = [m](const QStringList& sources) { m.bench.open_data_set(sources); };
    add_action(menu, "Open a &folder…", "Ctrl+D", "A data set with a subfolder or a stack for each group",
               [=] {
                   m.prompts.folder("Open a folder with a subfolder for each group",
                                    [=](const QString& folder) { open({folder}); });
               });
    add_action(menu, "Open &stacks…", "Ctrl+Shift+D", "A data set with a file of many pages for each group",
               [=] { m.prompts.files("Open a stack for each group", {}, open); });
    add_action(menu, "Open a &table…", "Alt+Shift+D",
               "A data set from a table of features, with its description beside it",
               [=] { m.prompts.files("Open a table of features", {"Tables (*.csv *.npy)"}, open); });
    workspace.study().offer(menu.actions());
    enable_when(add_action(menu, "&Close the data set", "Alt+Shift+X",
                           "Summaries then shows the opened images again", [m] { m.bench.study.open({}); }),
                [m] { return m.bench.study.is_open(); });
    menu.addSeparator();
    add_mask_actions(m, menu);
}

}  // namespace scatterscope::ui
