#pragma once

#include <QCoreApplication>
#include <QDir>

namespace scatterscope::ui {

inline QString manual_folder() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" SCATTERSCOPE_MANUAL_FOLDER);
}

inline QString bundled_photograph() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" SCATTERSCOPE_SAMPLE_FOLDER
                                                                    "/chelsea.png");
}

}  // namespace scatterscope::ui
