#include "ui/document/user_files.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QDir>
#include <QDirIterator>
#include <QScopeGuard>
#include <QStandardPaths>

#include "engine/core/errors.h"
#include "engine/io/npy.h"
#include "engine/io/sound.h"
#include "engine/models/model.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// Qt reads the XDG variables only on some systems. Here they move the user's files on all.
QString user_folder(const char* variable, QStandardPaths::StandardLocation usual) {
    const QString chosen = qEnvironmentVariable(variable);
    return QDir::cleanPath(QDir::isAbsolutePath(chosen) ? chosen : QStandardPaths::writableLocation(usual)) +
           "/scatterscope/";
}

QString kept_folder() {
    return user_folder("XDG_DATA_HOME", QStandardPaths::GenericDataLocation);
}

QString unsaved_folder() {
    return kept_folder() + "unsaved/";
}

/// Its folder is made if need be.
QString file_in(const QString& folder, const QString& name) {
    QDir().mkpath(folder);
    return folder + name;
}

/// A stored page has its axes in its name, where they might be guessed wrongly.
constexpr ForEachKind<const char*> axes_marks{".bct", "", ".bcdhw"};

QString store_array(QString path, const Tensor& image) {
    StagedFiles files;
    stage_npy(files, native(path), image);
    files.commit();
    return path;
}

}  // namespace

bool is_made(const QString& path) {
    return path.startsWith(kept_folder());
}

bool is_page(const QString& path) {
    return path.startsWith(unsaved_folder() + "pages/");
}

std::string marked_axes(const QString& path) {
    for (const char* const mark : {axes_marks.signal, axes_marks.volume}) {
        if (QFileInfo(path).fileName().contains(mark)) {
            return mark + 1;
        }
    }
    return {};
}

QString window_state_file() {
    return file_in(user_folder("XDG_CONFIG_HOME", QStandardPaths::GenericConfigLocation), "window.json");
}

/// Named by its content, so that storing it again makes no second file and overwrites no other.
QString store_image(const QString& kind, const QImage& image) {
    QBuffer png;
    if (!image.save(&png, "PNG")) {
        throw Refusal("the image could not be read");
    }
    const QString digest = QCryptographicHash::hash(png.data(), QCryptographicHash::Sha256).toHex().left(12);
    QString path = file_in(unsaved_folder(), kind + "-" + digest + ".png");
    StagedFiles files;
    files.add(native(path), {bytes_of(png.data().toStdString())});
    files.commit();
    return path;
}

QString store_made(const QString& name, const Tensor& image) {
    return store_array(file_in(unsaved_folder(), name + ".npy"), image);
}

QString store_page(const QString& name, const Tensor& image) {
    return store_array(
        file_in(unsaved_folder() + "pages/", name + axes_marks[kind_of(image.shape())] + ".npy"), image);
}

QString store_sound(const QString& name, const Tensor& sound, double rate) {
    QString path = file_in(unsaved_folder(), name + ".wav");
    StagedFiles files;
    files.add(native(path), {bytes_of(sound_library().wav(sound, rate))});
    files.commit();
    return path;
}

QString store_model(const Model& model, const Job& job) {
    Json json = model.describe();
    const std::uint64_t own =
        digest(fmt::format("{} {}", field<std::string>(json, "checksum"), fmt::join(model.classes, "\n")));
    QString path = file_in(unsaved_folder(), qt(fmt::format("model-{:012x}.json", own >> 16)));
    StagedFiles files(job);
    stage_json(files, native(path), std::move(json));
    files.commit();
    return path;
}

QString kept(const QString& path) {
    if (!path.startsWith(unsaved_folder()) || !is_file(path)) {
        return path;
    }
    const QFileInfo file(path);
    const Fingerprint own = Fingerprint::of(native(path), {});
    QString copy = kept_folder() + file.fileName();
    if (is_file(copy) && Fingerprint::of(native(copy), {}) != own) {  // Something may refer to that one too.
        copy = kept_folder() + file.completeBaseName() + "-" + QString::number(own.crc32, 16) + "." +
               file.suffix();
    }
    if (std::error_code not_linked; !is_file(copy)) {
        std::filesystem::create_hard_link(native(path), native(copy), not_linked);
        if (not_linked) {
            std::filesystem::copy_file(native(path), native(copy));
        }
    }
    return copy;
}

InputOptions kept(InputOptions options) {
    options.mask = native(kept(qt(options.mask)));
    return options;
}

Provenance kept(Provenance provenance) {
    for (std::filesystem::path& input : provenance.inputs) {
        input = native(kept(qt(input)));
    }
    provenance.options = kept(provenance.options);
    return provenance;
}

UnsavedFiles::UnsavedFiles() : folder_(os::File::of_folder(native(file_in(unsaved_folder(), ".")))) {
    folder_.lock_shared();
}

void UnsavedFiles::close_with(const std::function<QStringList()>& save) const {
    // The lock comes first, so that no other window's state can replace this one before the files go.
    const bool last = folder_.try_lock() == os::Lock::Taken;
    const auto unlock = qScopeGuard([this] { folder_.unlock(); });
    const QStringList named = save();
    for (QDirIterator files(unsaved_folder(), QDir::Files, QDirIterator::Subdirectories);
         last && files.hasNext();) {
        const QString file = files.next();
        if (std::ranges::none_of(named,
                                 [&](const QString& name) { return QFileInfo(name) == QFileInfo(file); })) {
            QFile::remove(file);
        }
    }
}

}  // namespace scatterscope::ui
