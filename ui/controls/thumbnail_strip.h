#pragma once

#include <QListWidget>

#include "ui/document/image_library.h"

namespace scatterscope::ui {

/// A small picture of each opened file, which a click makes the current one. It hides while there is only
/// one.
class ThumbnailStrip : public QListWidget {
public:
    ThumbnailStrip(ImageLibrary& library, std::shared_ptr<BenchmarkGate> gate);

private:
    void list_files();
    void show_thumbnail(const QString& path, const QImage& picture);

    ImageLibrary& library_;
    TaskRunner reader_;
};

}  // namespace scatterscope::ui
