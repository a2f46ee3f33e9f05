#include "ui/document/image_library.h"

#include <fstream>

#include "engine/io/npy.h"
#include "engine/render/contrast.h"
#include "engine/steps/volume/voxels.h"
#include "ui/document/document.h"
#include "ui/document/input_files.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {

namespace {

QFileInfo file_info(const QString& input) {
    return QFileInfo(qt(file_of(native(input))));
}

QString length_in_words(double seconds) {
    constexpr double minute = 60;
    if (seconds < 2 * minute) {
        return brief(seconds) + " s";
    }
    return seconds < 120 * minute ? brief(seconds / minute) + " min"
                                  : plain_number(seconds / minute / minute) + " h";
}

QString size_in_words(const Signature& signature) {
    const Shape shape = signature.shape();
    const QString channels = counted(shape[1], "channel");
    const QString sides = qt(format_shape(signature.lengths(Axis::Role::Space), " × "));
    const QString pages = shape[0] > 1 ? ", " + counted(shape[0], "page") : "";
    if (signature.is_volume()) {
        const QString voxel = qt(describe_voxels(signature));
        return QString("%1 voxels of %2, %3%4")
            .arg(sides, voxel.isEmpty() ? "unknown size" : voxel, channels, pages);
    }
    if (!signature.is_signal()) {
        return QString("%1, %2, %3").arg(sides, channels, counted(shape[0], "page"));
    }
    const double rate = signature.sample_rate();
    const QString length =
        rate > 0 ? QString("%1 at %2 Hz")
                       .arg(length_in_words(static_cast<double>(shape[2]) / rate), brief(rate, 7))
                 : counted(shape[2], "sample") + " with no sample rate";
    return length + ", " + channels + pages;
}

/// As an image, an array of a few long rows would open as a line. It is more likely to hold signals.
void refuse_sliver(const Image& image) {
    constexpr Index least_ratio = 64;
    if (!image.encoding.starts_with("NumPy")) {
        return;
    }
    std::ifstream file(image.file, std::ios::binary);
    const Shape shape = read_npy_header(file).shape;
    if (shape.size() == 2 && std::ranges::max(shape) > Document::largest_starting_side &&
        std::ranges::max(shape) >= least_ratio * std::ranges::min(shape)) {
        throw about_file(
            image.file,
            Refusal(fmt::format("a {} array could be signals or an image", format_shape(shape)),
                    Remedy{"axes", shape[0] < shape[1] ? std::vector<std::string>{"ct", "bt", "hw"}
                                                       : std::vector<std::string>{"tc", "hw"}}));
    }
}

/// A file that comes with a document is read as it was then.
std::shared_ptr<const LoadedImage> load(const QString& path, const InputOptions& chosen, bool restoring) {
    InputOptions options = options_for(path, chosen);
    const QDateTime modified = file_info(path).lastModified();
    Image image = read_image(native(path), options);
    // Only images take a mask, and a file may not be of the kind that its format suggests.
    if (const InputOptions fitting = options_for(path, chosen, kind_of(image.shape()));
        fitting.masks() != options.masks()) {
        image = read_image(native(path), options = fitting);
    }
    if (!restoring && options.axes.empty()) {
        refuse_sliver(image);
    }
    const InputOptions used = options_for_kind(kind_of(image.shape()), options);
    return LoadedImage::of(std::move(image), path, used, modified);
}

}  // namespace

std::shared_ptr<const LoadedImage> LoadedImage::of(Image image, const QString& path,
                                                   const InputOptions& options, const QDateTime& modified) {
    LoadedImage loaded{.path = path,
                       .options = options,
                       .modified = modified,
                       .signature = image.signature(),
                       .fits = image.fits};
    const Tensor& values = loaded.values = std::move(image.values);
    const bool is_signal = loaded.signature.is_signal();
    loaded.envelope = is_signal ? Envelope(values.values<float>()) : Envelope();
    const ValueRange range = is_signal ? loaded.envelope.range({0, values.size()}).value_or(ValueRange{})
                                       : plane_range(values, 0, values.plane_count());
    for (Index plane = 0; loaded.signature.is_volume() && plane < values.plane_count();
         plane += values.shape()[2]) {
        loaded.ranges.push_back(plane_range(values, plane, values.shape()[2]));
    }
    loaded.is_faint = !is_signal && Distribution{values.values<float>(), range}.is_faint();
    loaded.description = QString("%1. %2. Values %3 to %4.")
                             .arg(qt(image.encoding), size_in_words(loaded.signature),
                                  brief(range.low, std::abs(range.low) < 1000 ? 3 : 7),
                                  brief(range.high, std::abs(range.high) < 1000 ? 3 : 7));
    if (!options.mask.empty()) {
        loaded.description += QString(" Masked by %1%2.")
                                  .arg(options.invert_mask ? "the inverse of " : "",
                                       is_made(qt(options.mask)) ? "a drawing" : qt(options.mask.filename()));
    }
    if (options.sample_rate > 0) {
        loaded.description += " Its rate is the one that is set below.";
    }
    if (!options.stored_voxels.empty()) {
        loaded.description += " Stored voxels, below, overrides the file's own.";
    }
    return std::make_shared<const LoadedImage>(std::move(loaded));
}

ImageLibrary::ImageLibrary() {
    // A program that writes a file needs a moment to finish, and one that replaces it shows only in its
    // folder.
    reload_delay_.setSingleShot(true);
    reload_delay_.setInterval(250);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &reload_delay_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (watcher_.files().empty()) {
            reload_delay_.start();
        }
    });
    connect(&reload_delay_, &QTimer::timeout, this, [this] {
        watch_current();
        if (const QFileInfo file = file_info(current_->path);
            file.exists() && file.lastModified() != current_->modified) {
            runner_.busy() ? reload_delay_.start() : open({current_->path});
        }
    });
}

void ImageLibrary::restore(const QStringList& paths, const QStringList& wanted, const InputOptions& options) {
    paths_ = paths;
    options_ = options;
    restoring_ = true;
    open_or({}, wanted);
}

void ImageLibrary::close_current() {
    if (current_ && paths_.size() > 1) {
        paths_.removeAll(current_->path);
        open_or({}, paths_ + QStringList{current_->path});
    }
}

void ImageLibrary::watch_current() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.empty()) {
        watcher_.removePaths(watched);
    }
    for (const QString& path :
         {file_info(current_->path).filePath(), QFileInfo(current_->path).absolutePath()}) {
        if (QFileInfo::exists(path)) {
            watcher_.addPath(path);
        }
    }
}

void ImageLibrary::open_or(const QStringList& paths, const QStringList& fallback) {
    if (!paths.empty()) {
        emit opening(paths.front());
    }
    paths_ += paths;
    read(paths + fallback, 0);
}

void ImageLibrary::set_options(const InputOptions& options) {
    options_ = options;
    paths_ += refused_;
    const bool current_too = current_ && !refused_.contains(current_->path);
    read(current_too ? refused_ + QStringList{current_->path} : refused_, refused_.size());
}

void ImageLibrary::read(const QStringList& candidates, qsizetype to_try) {
    paths_.removeDuplicates();
    emit paths_changed();
    runner_.start([=, this, options = options_, restoring = restoring_](const Job& job,
                                                                        const TaskRunner::Deliver& deliver) {
        std::shared_ptr<const LoadedImage> image;
        QStringList unreadable;
        QList<Error> errors;
        for (qsizetype next = 0; next < candidates.size() && (!image || next < to_try); ++next) {
            job.check();
            try {
                auto loaded = load(candidates[next], options, restoring);
                image = image ? image : std::move(loaded);
            } catch (const std::exception& error) {
                unreadable += candidates[next];
                errors += Error::from(error);
            }
        }
        deliver([=, this] { finish(image, unreadable, errors); });
    });
}

void ImageLibrary::finish(std::shared_ptr<const LoadedImage> image, const QStringList& unreadable,
                          const QList<Error>& errors) {
    constexpr qsizetype most_messages = 3;
    refused_ = unreadable;
    const bool loaded = image != nullptr;
    const bool newly_opened =
        loaded && !std::exchange(restoring_, false) && (!current_ || current_->path != image->path);
    stale_ = !loaded && (stale_ || (current_ && unreadable.contains(current_->path)));
    if (loaded) {
        current_ = std::move(image);
        watch_current();
        paths_ += current_->path;
        paths_.removeDuplicates();
    }
    paths_.removeIf([&](const QString& path) {
        return unreadable.contains(path) && !(current_ && current_->path == path);
    });
    emit paths_changed();
    if (loaded) {
        emit current_changed(newly_opened);
    }
    if (!errors.empty()) {
        QStringList messages;
        std::ranges::transform(errors, std::back_inserter(messages), &Error::message);
        const qsizetype more = messages.size() - most_messages;
        emit refused(messages.mid(0, most_messages).join('\n') +
                         (more > 0 ? QString("\nAnd %1 more.").arg(more) : QString()) +
                         (options_.mask.empty() ? ""
                                                : "\nThe mask applies to every image. Data ▸ Clear the mask "
                                                  "tries these again without it."),
                     errors.front().remedy);
    }
}

}  // namespace scatterscope::ui
