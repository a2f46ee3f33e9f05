#pragma once

#include "engine/features/features.h"
#include "engine/io/staged_files.h"
#include "engine/render/map_export.h"
#include "ui/document/copied_code.h"
#include "ui/window/catch_up.h"
#include "ui/window/prompts.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

class Figure;
struct FigureEdits;
struct SynthesisFrame;

/// Asks where to write and about any overwriting, and writes on a worker. What it writes or copies is of the
/// current settings, which it computes first if need be.
class Exporter {
public:
    Exporter(Workbench& bench, Prompts& prompts) : bench_(bench), prompts_(prompts) {}

    // These are asked only once the result is current, since another has other planes and figures.
    using Selection = std::function<std::vector<Index>()>;
    using FigureFinder = std::function<Figure*()>;

    // With an empty selection, these write all of the result.
    void export_array(const Selection& selection);
    void export_maps(MapFormat format, const Selection& selection);

    /// The figure, if there is one, must last as long as the window.
    void export_figure(const FigureFinder& find);
    void copy_figure(const FigureFinder& find);

    /// `code` is `command_line` or `python_code`, and `predicting` is its like for the Predict tab.
    void copy_code(decltype(command_line) code, decltype(predicting_command_line) predicting,
                   const QString& message);

    /// With the current steps. A run that was stopped goes on, if its settings were the same.
    void export_features(Reduction reduction);

    void export_synthesis(const std::shared_ptr<const SynthesisFrame>& frame);
    void export_animation(const std::shared_ptr<const SynthesisFrame>& frame);

    /// `then` follows only if it was saved.
    void save_profile(const std::function<void()>& then = [] {});
    void export_trace();

    struct Written {
        QString status;
        QString warning;
    };
    using Writer = std::function<Written(const Job&)>;

    [[nodiscard]] static Written described(const QString& path);
    void write(const Writer& writer);

private:
    /// The one file that `stage` adds.
    void write_file(const QString& path, const std::function<void(StagedFiles&)>& stage);

    /// The path's suffix decides the format.
    void write_figure(Figure& figure, const FigureEdits& edits, const QString& path);

    void write_features(const FeatureRequest& wanted);

    void write_array(const std::vector<Index>& planes, const QString& path);
    void write_maps(MapFormat format, const std::vector<Index>& planes, const QString& folder);

    /// Asks for its file. A synthesis cannot be brought up to date at once, so an outdated one is confirmed
    /// first.
    void ask_about(const SynthesisFrame& frame, const QString& title, const QStringList& filters,
                   const Prompts::PathUser& use);

    [[nodiscard]] QString image_name() const;

    Workbench& bench_;
    Prompts& prompts_;
    CatchUp catch_up_{bench_, prompts_};
};

}  // namespace scatterscope::ui
