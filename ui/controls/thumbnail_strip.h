#pragma once

#include <QListWidget>

#include "ui/document/workbench.h"

namespace scatterscope::ui {

/// A small picture of each opened file, which a click makes the current one. It hides while there is only
/// one.
class ThumbnailStrip : public QListWidget {
public:
    explicit ThumbnailStrip(Workbench& bench);

private:
    void list_files();
    void show_thumbnail(const QString& path, const QImage& picture);

    ImageLibrary& library_;
    TaskRunner reader_;
};

}  // namespace scatterscope::ui
