#pragma once

#include <QDateTime>
#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QStringList>
#include <QTimer>
#include <memory>

#include "engine/io/array_export.h"
#include "engine/io/input.h"
#include "engine/render/envelope.h"
#include "ui/document/task_runner.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

/// An image, a recording or a volume.
struct LoadedImage {
    /// `options` are those that it was read with.
    static std::shared_ptr<const LoadedImage> of(Image image, const QString& path,
                                                 const InputOptions& options, const QDateTime& modified = {});

    QString path;
    InputOptions options;
    Tensor values;
    QDateTime modified;
    QString description;  ///< Its size, depth, channels, pages and range.
    Signature signature;
    bool is_faint = false;  ///< Its maps then need a stretch too.
    Envelope envelope;      ///< Of a recording.
    std::shared_ptr<const FitsHeader> fits;
    std::vector<ValueRange> ranges;  ///< Of each channel of each page of a volume.

    [[nodiscard]] InputKind kind() const { return kind_of(signature); }

    [[nodiscard]] QString file_name() const { return QFileInfo(path).fileName(); }

    /// The file's name, with the page if it has several.
    [[nodiscard]] QString name_of_page(Index page) const {
        return values.shape()[0] > 1 ? QString("%1, page %2").arg(file_name(), QString::number(page))
                                     : file_name();
    }

    [[nodiscard]] Provenance provenance() const { return {{native(path)}, options}; }
};

/// The files that the user has opened. Only the current one is held in memory, and it stays current until
/// another has been read whole. It is read again when it changes on disk.
class ImageLibrary : public QObject {
    Q_OBJECT

public:
    ImageLibrary();

    [[nodiscard]] const QStringList& paths() const { return paths_; }
    [[nodiscard]] const std::shared_ptr<const LoadedImage>& current() const { return current_; }
    /// Whether the current file has changed, or the options have, and it could not be read again.
    [[nodiscard]] bool is_stale() const { return stale_; }
    [[nodiscard]] const InputOptions& options() const { return options_; }
    /// Those that the latest attempt could not read.
    [[nodiscard]] const QStringList& refused_paths() const { return refused_; }
    [[nodiscard]] TaskRunner& runner() { return runner_; }

    /// Lists the files, and makes the first readable one current. Unreadable ones met on the way are dropped.
    void open(const QStringList& paths) { open_or(paths, {}); }

    /// The same, with a file to turn to if none of them can be read.
    void open_or(const QStringList& paths, const QStringList& fallback);

    /// Tries every file that was refused again. If none can be read, it reads the current one again.
    void set_options(const InputOptions& options);

    /// Replaces the list and the options, and opens the first of `wanted` that can be read.
    void restore(const QStringList& paths, const QStringList& wanted, const InputOptions& options);

    /// Takes the current file off the list, unless it is the only one.
    void close_current();

signals:
    /// Before the file is read, so that the options can still change.
    void opening(const QString& path);
    void paths_changed();
    /// `newly_opened` is false for a file that was read again, or that came with a document.
    void current_changed(bool newly_opened);
    void refused(const QString& message, const scatterscope::Remedy& remedy);

private:
    /// Makes the first readable file current, but goes on through the first `to_try` of them.
    void read(const QStringList& candidates, qsizetype to_try);
    void watch_current();
    void finish(std::shared_ptr<const LoadedImage> image, const QStringList& unreadable,
                const QList<Error>& errors);

    QStringList paths_;
    QStringList refused_;
    InputOptions options_;
    std::shared_ptr<const LoadedImage> current_;
    bool restoring_ = false;
    bool stale_ = false;
    QFileSystemWatcher watcher_;
    QTimer reload_delay_;
    TaskRunner runner_;
};

}  // namespace scatterscope::ui
