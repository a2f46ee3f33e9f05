#pragma once

#include <QCoreApplication>
#include <QDir>

namespace scatterscope::ui {

/// A file that comes with the program.
inline QString sample_path(const QString& name) {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" SCATTERSCOPE_SAMPLE_FOLDER "/" +
                           name);
}

inline QString manual_folder() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" SCATTERSCOPE_MANUAL_FOLDER);
}

inline QString bundled_photograph() {
    return sample_path("chelsea.png");
}

}  // namespace scatterscope::ui
