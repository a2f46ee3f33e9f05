#pragma once

#include <QMimeData>

#include "engine/core/tensor.h"
#include "ui/document/document_file.h"
#include "ui/document/user_files.h"
#include "ui/window/prompts.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

SavedDocument saved_from(const Workbench& bench);

/// Brings in images, documents and profiles, and keeps the window's state from one start to the next.
class Opener {
public:
    Opener(Workbench& bench, Prompts& prompts) : bench_(bench), prompts_(prompts) {}

    /// Opens `files`. With no files and no steps, it brings back the last state, or else shows the start
    /// screen. Returns the window's last geometry.
    QByteArray start(const QStringList& files, bool steps_given);
    void save_state(const QByteArray& geometry) const;

    /// Images, documents and profiles are told apart by their content. Folders and tables are a data set.
    void open(const QStringList& files);
    void ask_and_open();

    /// For `images`, or else for the open data set, or else for a folder that it asks for.
    void open_labels(const QString& table, const QStringList& images = {});
    void save_document();

    /// Files, or an image, from the clipboard or a drop.
    static bool can_take(const QMimeData& data);
    void take(const QMimeData& data);

    /// An image that has no file yet.
    void open_made(const QString& name, const Tensor& image);
    /// The bundled photograph, or a sound or a volume that it makes.
    void open_sample(InputKind kind);

    [[nodiscard]] const QStringList& recent_files() const { return recent_; }

private:
    /// Returns the rest, which should be images.
    QStringList open_all_but_images(const QStringList& files);
    void remember(const QString& path);

    Workbench& bench_;
    Prompts& prompts_;
    UnsavedFiles unsaved_;
    QStringList recent_;
    bool may_save_state_ = true;
};

}  // namespace scatterscope::ui
