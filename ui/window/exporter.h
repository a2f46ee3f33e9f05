#pragma once

#include "engine/features/features.h"
#include "engine/io/staged_files.h"
#include "engine/render/map_export.h"
#include "ui/document/workbench.h"
#include "ui/window/prompts.h"

namespace scatterscope::ui {

class Figure;
struct SynthesisFrame;

/// Asks where to write and about any overwriting, and writes on a worker. A result is written as it was when
/// the user asked, and a figure as it is once its file has been named.
class Exporter {
public:
    Exporter(Workbench& bench, Prompts& prompts) : bench_(bench), prompts_(prompts) {}

    // With no `planes`, these write all of the result.
    void export_array(const std::vector<Index>& planes);
    void export_maps(MapFormat format, const std::vector<Index>& planes);

    /// The figure must last as long as the window.
    void export_figure(Figure& figure);
    void copy_figure(Figure& figure);

    /// With the current steps. A run that was stopped goes on, if its settings were the same.
    void export_features(Reduction reduction);

    void export_synthesis(const std::shared_ptr<const SynthesisFrame>& frame);
    void export_animation(const std::shared_ptr<const SynthesisFrame>& frame);

    /// `then` follows only if it was saved.
    void save_profile(const std::function<void()>& then = [] {});
    void export_trace();

private:
    struct Written {
        QString status;
        QString warning;
    };
    using Writer = std::function<Written(const Job&)>;

    [[nodiscard]] static Written described(const QString& path);
    void write(const Writer& writer);

    /// The one file that `stage` adds. The status is `verb` and the path.
    void write_file(const QString& verb, const QString& path, const std::function<void(StagedFiles&)>& stage);

    /// The path's suffix decides the format.
    void write_figure(Figure& figure, const QStringList& omitted, const QString& path);

    void write_features(const FeatureRequest& wanted);

    /// Asks first, if there are `concerns` or the result is outdated.
    void write_result(QStringList concerns, const Writer& writer);

    [[nodiscard]] QString image_name() const;

    Workbench& bench_;
    Prompts& prompts_;
};

}  // namespace scatterscope::ui
