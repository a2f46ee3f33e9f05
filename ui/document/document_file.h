#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>

#include "engine/features/label_table.h"
#include "ui/document/document.h"
#include "ui/document/painting.h"
#include "ui/document/view.h"

namespace scatterscope::ui {

/// What the window keeps between starts, beside its document.
struct WindowState {
    QByteArray geometry;
    QStringList recent_files;
    Preferences preferences;
};

/// A `scatterscope-document`: the images' paths, how they are read, the steps and the view.
struct SavedDocument {
    /// Refuses a file that is damaged or newer. What only cannot be used here is left out, with a warning.
    static SavedDocument read(const QString& path);

    void write(const QString& path) const;

    QStringList images;
    QString current_image;
    Document::State state;
    ViewSettings view;
    TabId tab = TabId::Coefficients;
    std::optional<WindowState> window;
    QStringList warnings;
    QStringList data_set;
    LabelOptions labels;
    QString model;
    QStringList predicted;
    Painting::State painting;
    bool size_may_be_fitted = false;  ///< The first release did not say whether a size was the user's.
};

}  // namespace scatterscope::ui
