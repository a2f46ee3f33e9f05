#include <QClipboard>
#include <QGuiApplication>

#include "ui/window/menus.h"

namespace scatterscope::ui {
namespace {

using Presets = std::vector<std::pair<QString, std::vector<std::string>>>;

ForEachKind<Presets> all_presets() {
    const auto square = [](const std::string& side) {
        return "resize:mode=cubic,antialias=true,size=" + side;
    };
    return {
        .signal = {{"&Sound: Q=12", {"scatter1d:Q=12"}},
                   {"&Fine pitch: Q=24", {"scatter1d:Q=24"}},
                   {"&Pulses and transients: Q=2, T=32", {"scatter1d:Q=2,T=32"}},
                   {"Finer &modulations: Q=8, Q2=3", {"scatter1d:Q=8,Q2=3"}},
                   {"Fo&ur frames a path, in logarithms",
                    {"scatter1d:Q=12", "pool:mode=avg,size=4,dims=1", "log"}},
                   {"&One number a path", {"scatter1d:Q=12,average=global"}}},
        .image = {{"&Small images: 32×32, J=2", {square("32"), "scatter:J=2"}},
                  {"&Photographs: 224×224, J=3", {square("224"), "scatter:J=3"}},
                  {"&Textures: 256×256, J=4", {square("256"), "scatter:J=4"}},
                  {"P&eriodic fields: 256×256, J=5, L=4", {square("256"), "scatter:J=5,L=4,border=periodic"}},
                  {"&Fine maps: 256×256, J=3, oversampled", {square("256"), "scatter:J=3,oversampling=2"}},
                  {"&One number a map: 224×224, J=3, averaged",
                   {square("224"), "scatter:J=3", "pool:mode=avg,size=1"}}},
        .volume = {
            {"&Scans: L=3", {"scatter3d"}},
            {"P&eriodic boxes: L=4", {"scatter3d:L=4,border=periodic"}},
            {"A &quick look: halved, order 1", {"pool:mode=avg,kernel=2,dims=3", "scatter3d:order=1"}}}};
}

/// Those of signals and volumes leave J automatic, since what suits depends on the input.
void add_presets(QMenu& menu, Document& document, const Presets& presets) {
    for (int number = 1; const auto& [title, steps] : presets) {
        add_action(menu, title, QString("Alt+%1").arg(number++), "Replace the steps",
                   [&document, texts = steps] { document.set_steps(parse_steps(texts), true); });
    }
}

}  // namespace

void Menus::add_edit_menu() const {
    QMenu& menu = *window.menuBar()->addMenu("&Edit");
    const Menus m = *this;
    enable_when(add_action(menu, "&Undo", "Ctrl+Z", "Take back the last change of settings, or of the mask",
                           [m] { m.bench.document.history.undo(); }),
                [m] { return m.bench.document.history.canUndo(); });
    enable_when(
        add_action(menu, "&Redo", "Ctrl+Shift+Z", "Make it again", [m] { m.bench.document.history.redo(); }),
        [m] { return m.bench.document.history.canRedo(); });
    menu.addSeparator();
    add_action(menu, "&Copy figure", "Ctrl+C", "Copy this view as an image",
               [m] { m.exporter.copy_figure([m] { return m.tab_area.current_figure(); }); });
    needs_image(add_action(menu, "Copy as command &line", "Ctrl+Shift+C",
                           "Copy a command that writes this result", [m] {
                               m.exporter.copy_code(command_line, predicting_command_line,
                                                    "Copied a command that writes this result");
                           }));
    needs_image(
        add_action(menu, "Copy as P&ython", "Ctrl+Shift+Y", "Copy Python that computes this result", [m] {
            m.exporter.copy_code(python_code, predicting_python_code,
                                 "Copied Python that computes this result");
        }));
    add_action(menu, "&Paste", "Ctrl+V", "Open the image or the files on the clipboard", [m] {
        if (const QMimeData* const data = QGuiApplication::clipboard()->mimeData()) {
            m.opener.take(*data);
        }
    });
    menu.addSeparator();
    follow_kind([presets = menu.addMenu("Pre&sets"), &document = bench.document](InputKind kind) {
        presets->clear();
        add_presets(*presets, document, all_presets()[kind]);
    });
}

}  // namespace scatterscope::ui
