#include "ui/window/opener.h"

#include <QDir>
#include <QImage>
#include <QUrl>
#include <iostream>

#include "engine/analysis/sample_inputs.h"
#include "engine/io/input.h"
#include "engine/io/json.h"
#include "ui/document/input_files.h"
#include "ui/document/samples.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// A document that has no steps for volumes resized and pooled its volume with those for images.
void give_steps_to_volume(Document& document) {
    Document::State state = document.state();
    Document::Chain steps = state.chains.image;
    const auto takes_only_images = [](const Document::Entry& entry) {
        return entry.enabled && entry.step.definition->space_axes > 0;
    };
    if (document.kind() != InputKind::Volume || std::ranges::any_of(steps.entries, takes_only_images)) {
        return;
    }
    if (document.has_automatic_size()) {
        steps.entries.front().step.settings.set(
            "size",
            Document::starting_size(document.input().rows().length, document.input().columns().length));
    }
    state.chains.volume = steps;
    document.restore(state);
}

/// The bundled photograph is opened if no other image can be.
void restore(const SavedDocument& saved, Workbench& bench) {
    QStringList wanted =
        QStringList{saved.current_image} + saved.images +
        QStringList{bench.library.current() ? bench.library.current()->path : bundled_photograph()};
    wanted.removeAll(QString());
    wanted.removeDuplicates();
    bench.library.restore(saved.images, wanted, saved.state.reading);
    bench.study.open(saved.data_set, saved.labels);
    bench.document.restore(saved.state);
    // Work that the document says nothing of stays, and the strokes that it replaces come back by Undo.
    if (!saved.painting.strokes.empty()) {
        bench.painting.state().strokes.empty() ? bench.painting.restore(saved.painting)
                                               : bench.painting.edit(saved.painting);
    }
    if (!saved.model.isEmpty()) {
        bench.prediction.open(saved.model, saved.predicted);
    }
    bench.view.set_settings(saved.view);
    bench.view.set_tab(saved.tab);
    emit bench.messages.error(saved.warnings.join('\n'));
    const auto free_fitted_size = [&bench] {
        const Tensor& image = bench.library.current()->values;
        if (bench.document.kind() == InputKind::Image &&
            bench.document.state().chains.image.entries.front().step.settings.value("size") ==
                Value(Document::starting_size(image.rows(), image.columns()))) {
            bench.document.set_automatic_size(true);
        }
    };
    if (saved.state.chains.volume.entries.empty()) {
        QObject::connect(
            &bench.library, &ImageLibrary::current_changed, &bench,
            [&bench] { give_steps_to_volume(bench.document); }, Qt::SingleShotConnection);
    }
    if (saved.size_may_be_fitted) {
        QObject::connect(&bench.library, &ImageLibrary::current_changed, &bench, free_fitted_size,
                         Qt::SingleShotConnection);
    }
}

QStringList local_files(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            // `toLocalFile` knows of drives, but loses bytes that are not UTF-8.
            const QByteArray bytes = QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toUtf8());
            files += os::names_are_bytes ? qt(bytes.toStdString()) : url.toLocalFile();
        }
    }
    return files;
}

}  // namespace

SavedDocument saved_from(const Workbench& bench) {
    return {.images = bench.library.paths(),
            .current_image = bench.library.current() ? bench.library.current()->path : QString(),
            .state = bench.document.state(),
            .view = bench.view.settings(),
            .tab = bench.view.tab(),
            .data_set = bench.study.sources(),
            .labels = bench.study.labels(),
            .model = bench.prediction.file(),
            .predicted = bench.prediction.inputs(),
            .painting = bench.painting.state()};
}

QByteArray Opener::start(const QStringList& files, bool steps_given) {
    std::optional<SavedDocument> last;
    QString failure;
    try {
        if (const QString path = window_state_file(); QFileInfo::exists(path)) {
            last = SavedDocument::read(path);
        }
    } catch (const Refusal& refusal) {
        may_save_state_ = false;  // It may be a newer release's.
        failure = Error::from(refusal).message +
                  ". It is left as it is; delete it to have the window remembered again.";
    }
    const WindowState window = last ? last->window.value_or(WindowState{}) : WindowState{};
    recent_ = window.recent_files;
    bench_.view.set_preferences(window.preferences);
    if (last && files.empty() && !steps_given) {
        restore(*last, bench_);
        if (const auto own = std::ranges::find_if_not(recent_, is_made); own != recent_.end()) {
            prompts_.start_in(QFileInfo(*own).path());
        }
    } else {
        bench_.library.open_or({}, {bundled_photograph()});
        if (const QStringList images = open_all_but_images(files); !images.empty()) {
            bench_.library.open_or(images, {bundled_photograph()});
        }
    }
    bench_.view.set_at_start(!last && files.empty() && !steps_given);
    if (!failure.isEmpty()) {
        emit bench_.messages.error(failure);
    }
    return window.geometry;
}

void Opener::save_state(const QByteArray& geometry) const {
    SavedDocument state = saved_from(bench_);
    state.window = {geometry, recent_, bench_.view.preferences()};
    state.images.removeIf(
        [&](const QString& image) { return is_page(image) && image != state.current_image; });
    try {
        if (may_save_state_ && bench_.library.current()) {
            unsaved_.close_with([&] {
                state.write(window_state_file());
                return state.images + state.data_set + state.predicted + recent_ +
                       QStringList{qt(state.state.reading.mask), state.model};
            });
        }
    } catch (const std::runtime_error& error) {
        std::cerr << "scatterscope: " << error.what() << '\n';  // The window is closing, so it cannot say so.
    }
}

void Opener::open(const QStringList& files) {
    bench_.view.set_at_start(false);
    if (const QStringList images = open_all_but_images(files); !images.empty()) {
        bench_.library.open(images);
    }
}

QStringList Opener::open_all_but_images(const QStringList& files) {
    QStringList images;
    QStringList data_set;
    QString labels;
    QString model;
    const bool with_folder =
        std::ranges::any_of(files, [](const QString& file) { return QFileInfo(file).isDir(); });
    for (const QString& file : files) {
        const QString path = QDir::cleanPath(absolute_path(file));
        const std::string format = own_format_of(native(path));
        remember(path);
        if (is_spreadsheet(path)) {
            // Beside a folder, a spreadsheet is about its files.
            with_folder || !seems_a_signal(path) ? void(labels = path) : void(images += path);
        } else if (format == model_format) {
            model = path;
        } else if (Study::is_data_set(path)) {
            data_set += path;
        } else if (format == "scatterscope-profile") {
            bench_.messages.attempt([&] {
                bench_.profiler.open(path);
                bench_.view.set_tab(TabId::Profiler);
            });
        } else if (!format.empty() || path.endsWith(".json", Qt::CaseInsensitive)) {
            bench_.messages.attempt([&] { restore(SavedDocument::read(path), bench_); });
        } else {
            images += path;
        }
    }
    // What comes with a model, or lands on its tab, is for it to answer.
    const bool predicting =
        bench_.view.tab() == TabId::Predict && bench_.prediction.model() && labels.isEmpty();
    const QStringList inputs = data_set + images;
    if (!model.isEmpty()) {
        bench_.prediction.open(model, inputs.empty() ? bench_.prediction.inputs() : inputs);
        bench_.view.set_tab(TabId::Predict);
    } else if (predicting && !inputs.empty()) {
        bench_.prediction.ask_about(inputs);
    } else if (!labels.isEmpty()) {
        open_labels(labels, inputs);
    } else {
        if (!data_set.empty()) {
            bench_.open_data_set(data_set);
        }
        return images;
    }
    return {};
}

void Opener::open_labels(const QString& table, const QStringList& images) {
    const Study& study = bench_.study;
    if (!images.empty() || (study.is_open() && !study.is_table())) {
        bench_.open_data_set(images.empty() ? study.sources() : images, study.labels().table == native(table)
                                                                            ? study.labels()
                                                                            : LabelOptions{native(table)});
        return;
    }
    prompts_.folder(
        "Choose the folder of the files that " + QFileInfo(table).fileName() + " labels",
        [this, table](const QString& folder) { bench_.open_data_set({folder}, {native(table)}); });
}

void Opener::ask_and_open() {
    QString images;
    for (const Format& format : formats()) {
        for (const std::string_view extension : format.extensions) {
            images += "*." + qt(extension) + " ";
        }
    }
    prompts_.files("Open images, recordings, volumes, documents, models or profiles",
                   {"Images, recordings, volumes, arrays, documents, models and profiles (" + images +
                    "*.csv *.tsv *.txt *.json)"},
                   [this](const QStringList& files) { open(files); });
}

void Opener::save_document() {
    prompts_.new_file("Save the images' paths, the steps and the view", {"Documents (*.json)"}, "document",
                      [this](const QString& path) {
                          if (bench_.messages.attempt([&] { saved_from(bench_).write(path); })) {
                              remember(path);
                              emit bench_.messages.status("Saved " + path);
                          }
                      });
}

bool Opener::can_take(const QMimeData& data) {
    return !local_files(data).empty() || data.hasImage();
}

void Opener::take(const QMimeData& data) {
    if (const QStringList files = local_files(data); !files.empty()) {
        open(files);
    } else if (data.hasImage()) {
        bench_.messages.attempt(
            [&] { open({store_image("pasted", qvariant_cast<QImage>(data.imageData()))}); });
    } else if (const QString path = data.text().trimmed(); is_file(path)) {
        open({path});
    } else {
        emit bench_.messages.error("The clipboard holds no image and no file.");
    }
}

void Opener::open_made(const QString& name, const Tensor& image) {
    bench_.messages.attempt([&] { open({store_made(name, image)}); });
}

void Opener::open_sample(InputKind kind) {
    if (kind == InputKind::Signal) {
        bench_.messages.attempt(
            [&] { open({store_sound("sample-sound", sample_sound(), sample_sound_rate)}); });
    } else if (kind == InputKind::Volume) {
        open_made("sample-volume", sample_volume());
    } else if (const auto& image = bench_.library.current(); image && image->path != bundled_photograph()) {
        bench_.library.open({bundled_photograph()});
    }
}

void Opener::remember(const QString& path) {
    constexpr qsizetype most_recent_files = 10;
    if (is_file(path) || is_series_folder(path)) {
        recent_.removeAll(path);
        recent_ = (QStringList{path} + recent_).mid(0, most_recent_files);
    }
}

}  // namespace scatterscope::ui
