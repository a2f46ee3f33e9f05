#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include "engine/core/tensor.h"
#include "engine/io/array_export.h"
#include "ui/document/workbench.h"

class QImage;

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

/// The value of a JSON file's "format" key, or nothing.
QString json_format_of(const QString& path);

/// A command for a POSIX shell that writes the same array.
QString command_line(const Request& request, const Provenance& provenance);

/// Lines of Python that compute the same array.
QString python_code(const Request& request, const Provenance& provenance);

/// Where the window's state is kept between starts.
QString window_state_file();

// An image that has no file gets one in the user's data folder, so that documents and commands can name it.
// Each returns the path.
QString store_image(const QString& kind, const QImage& image);
QString store_made(const QString& name, const Tensor& image);
bool is_made(const QString& path);

}  // namespace scatterscope::ui
