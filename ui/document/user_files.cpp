#include "ui/document/user_files.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QDir>
#include <QImage>
#include <QStandardPaths>

#include "engine/core/errors.h"
#include "engine/io/npy.h"

namespace scatterscope::ui {
namespace {

/// Its folder is made if need be.
QString user_file(QStandardPaths::StandardLocation location, const QString& name) {
    const QDir folder(QStandardPaths::writableLocation(location) + "/scatterscope");
    folder.mkpath(".");
    return folder.filePath(name);
}

}  // namespace

bool is_made(const QString& path) {
    return path.startsWith(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                           "/scatterscope/");
}

QString window_state_file() {
    return user_file(QStandardPaths::GenericConfigLocation, "window.json");
}

/// Named by its content, so that storing it again makes no second file and overwrites no other.
QString store_image(const QString& kind, const QImage& image) {
    QBuffer png;
    if (!image.save(&png, "PNG")) {
        throw Refusal("the image could not be read");
    }
    const QString digest = QCryptographicHash::hash(png.data(), QCryptographicHash::Sha256).toHex().left(12);
    QString path = user_file(QStandardPaths::GenericDataLocation, kind + "-" + digest + ".png");
    StagedFiles files;
    files.add(path.toStdString(), {bytes_of(png.data().toStdString())});
    files.commit();
    return path;
}

QString store_made(const QString& name, const Tensor& image) {
    QString path = user_file(QStandardPaths::GenericDataLocation, name + ".npy");
    StagedFiles files;
    stage_npy(files, path.toStdString(), image);
    files.commit();
    return path;
}

InputOptions options_for(const QString& path, InputOptions options) {
    if (is_made(path)) {
        options.axes.clear();
    }
    return options;
}

}  // namespace scatterscope::ui
