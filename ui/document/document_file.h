#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include "engine/io/input.h"
#include "ui/document/workbench.h"

namespace scatterscope::ui {

/// What the window keeps between starts, beside its document.
struct WindowState {
    QByteArray geometry;
    QStringList recent_files;
    Preferences preferences;
};

/// A `scatterscope-document`: the images' paths, how they are read, the steps and the view.
struct SavedDocument {
    static SavedDocument of(const Workbench& bench);

    /// Refuses a file that is damaged or newer. What only cannot be used here is left out, with a warning.
    static SavedDocument read(const QString& path);

    void write(const QString& path) const;

    /// `fallback` is opened if none of its images can be.
    void restore(Workbench& bench, const QString& fallback = {}) const;

    QStringList images;
    QString current_image;
    InputOptions options;
    Document::State state;
    ViewSettings view;
    QString tab;
    std::optional<WindowState> window;
    QStringList warnings;
    QStringList data_set;
    Reduction reduction = Reduction::Log;
};

}  // namespace scatterscope::ui
