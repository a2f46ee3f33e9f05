#include "ui/window/exporter.h"

#include <QClipboard>
#include <QGuiApplication>

#include "engine/io/description.h"
#include "engine/profile/profile_file.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"
#include "ui/synthesis/synthesis_frame.h"
#include "ui/window/figure_dialog.h"
#include "ui/window/figure_record.h"

namespace scatterscope::ui {
namespace {

QStringList overwriting(const std::vector<std::filesystem::path>& files) {
    const auto count = std::ranges::count_if(
        files, [](const std::filesystem::path& file) { return QFileInfo::exists(qt(file)); });
    return count > 0
               ? QStringList{QString("%1 of these files are already there, and will be replaced.").arg(count)}
               : QStringList();
}

/// As in "maps-01.png", unless there is only one.
std::vector<std::filesystem::path> page_files(const QString& path, qsizetype pages) {
    std::vector<std::filesystem::path> files;
    for (qsizetype page = 1; page <= pages; ++page) {
        const QString number = "-" + QString::number(page).rightJustified(QString::number(pages).size(), '0');
        files.push_back(native(QString(path).insert(path.lastIndexOf('.'), pages > 1 ? number : "")));
    }
    return files;
}

QString features_in_words(const FeatureReport& report, const FeatureRequest& wanted) {
    const std::vector<Step>& steps = wanted.request.steps;
    const bool resized = starts_with_resize(steps);
    return QString("Wrote %1 of %2 to %3, %4")
        .arg(counted(report.rows, "row"), counted(report.columns, "feature"), qt(wanted.table),
             resized ? "after " + qt(steps.front().text())
                     : worded_for(kind_of(steps), "with each image at its own size"));
}

QString skipped_in_words(const FeatureReport& report) {
    constexpr std::size_t most_reasons = 3;
    QString words =
        QString("Skipped %1, named in its description:").arg(counted(std::ssize(report.skipped), "file"));
    for (const std::string& reason :
         std::span(report.skipped).first(std::min(report.skipped.size(), most_reasons))) {
        words += "\n" + sentence(reason);
    }
    return words;
}

}  // namespace

void Exporter::export_array(const Selection& selection) {
    const QString name = image_name() + (selection().empty() ? "-coefficients" : "-selection");
    prompts_.new_file("Export the array", {"NumPy arrays (*.npy)"}, name, [=, this](const QString& path) {
        catch_up_.with_result([=, this] { write_array(selection(), path); });
    });
}

void Exporter::write_array(const std::vector<Index>& planes, const QString& path) {
    write([=, outcome = bench_.preview.outcome()](const Job& job) {
        const Provenance provenance = kept(outcome->image->provenance());
        if (planes.empty()) {
            scatterscope::export_array(outcome->result, provenance, native(path), job);
        } else {
            export_some_planes(outcome->result, planes, provenance, native(path), job);
        }
        return described(path);
    });
}

void Exporter::export_maps(MapFormat format, const Selection& selection) {
    prompts_.folder("Export the maps: choose a folder for them", [=, this](const QString& folder) {
        catch_up_.with_result([=, this] { write_maps(format, selection(), folder); });
    });
}

void Exporter::write_maps(MapFormat format, const std::vector<Index>& planes, const QString& folder) {
    const std::shared_ptr<const Outcome> outcome = bench_.preview.outcome();
    QStringList concerns = overwriting(map_files(outcome->result, planes, native(folder), format));
    if (planes.empty() && own_format_of(native(folder) / "manifest.json") == array_format) {
        concerns +=
            QString("%1 holds an earlier export. Its files of the same names will be replaced.").arg(folder);
    }
    const Writer writer = [=](const Job& job) {
        const Provenance provenance = outcome->image->provenance();
        std::string warning;
        if (planes.empty()) {
            warning =
                scatterscope::export_maps(outcome->result, kept(provenance), native(folder), format, job);
        } else {
            export_some_maps(outcome->result, planes, provenance, native(folder), format, job);
        }
        return Written{QString("Exported to %1. %2").arg(folder, qt(warning))};
    };
    prompts_.confirm("Export", concerns, [this, writer] { write(writer); });
}

void Exporter::export_figure(const FigureFinder& find) {
    catch_up_.with_view([this, find] {
        Figure* const figure = find();
        if (figure == nullptr) {
            return;
        }
        const auto record = [this] { return record_of(bench_, catch_up_.tab()); };
        std::ignore = record();  // It may refuse the settings, which the dialog could not report.
        auto* const dialog = new FigureDialog(prompts_.window(), bench_.view, *figure, record);
        QObject::connect(dialog, &QDialog::accepted, &bench_, [this, dialog, figure] {
            prompts_.new_file("Export the figure",
                              {QString("%1 (*.%2)").arg(dialog->suffix().toUpper(), dialog->suffix())},
                              image_name() + "-" + QString(catch_up_.tab().menu_text).remove('&').toLower(),
                              [this, figure, edits = dialog->edits()](const QString& path) {
                                  bench_.messages.attempt([&] { write_figure(*figure, edits, path); });
                              });
        });
        dialog->open();
    });
}

void Exporter::write_figure(Figure& figure, const FigureEdits& edits, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    const std::optional<Table> table = figure.figure_table();
    if (suffix == "csv" && table) {
        write_file(path, [path, csv = to_csv(*table)](StagedFiles& files) {
            files.add(native(path), {bytes_of(csv)});
        });
        return;
    }
    if (!QStringList{"pdf", "svg", "png"}.contains(suffix)) {
        throw Refusal(std::string("a figure's name must end in .png, .svg") +
                      (table ? ", .pdf or .csv" : " or .pdf"));
    }
    const PrintedFigure printed(figure, bench_.view.preferences().figure, edits,
                                record_of(bench_, catch_up_.tab()));
    const std::vector<std::filesystem::path> names =
        page_files(path, suffix == "pdf" ? 1 : printed.page_count());
    const std::vector<QByteArray> ready =
        figure.pages_stand_alone() ? std::vector<QByteArray>() : printed.encode(suffix, {});
    const Writer writer = [=](const Job& job) {
        const std::vector<QByteArray> contents = ready.empty() ? printed.encode(suffix, job) : ready;
        StagedFiles files(job);
        for (std::size_t page = 0; page < names.size(); ++page) {
            files.add(names[page], {std::as_bytes(std::span(contents[page].data(), contents[page].size()))});
        }
        files.commit();
        return Written{"Exported " +
                       (names.size() > 1 ? qt(names.front()) + " to " + qt(names.back().filename()) : path)};
    };
    // The file dialog has asked about the name that was typed.
    prompts_.confirm("Export", names.size() > 1 ? overwriting(names) : QStringList(),
                     [this, writer] { write(writer); });
}

void Exporter::copy_figure(const FigureFinder& find) {
    catch_up_.with_view([this, find] {
        if (Figure* const figure = find()) {
            const PrintedFigure printed(*figure, bench_.view.preferences().figure, {},
                                        record_of(bench_, catch_up_.tab()));
            QGuiApplication::clipboard()->setImage(printed.image(0));
            emit bench_.messages.status(
                printed.page_count() > 1
                    ? QString("Copied the first of the figure's %1 pages").arg(printed.page_count())
                    : "Copied the figure");
        }
    });
}

void Exporter::copy_code(decltype(command_line) code, decltype(predicting_command_line) predicting,
                         const QString& message) {
    catch_up_.with_image([=, this] {
        const Prediction& prediction = bench_.prediction;
        const bool predicts = bench_.view.tab() == TabId::Predict;
        if (predicts && (!prediction.model() || prediction.inputs().empty())) {
            throw Refusal("there is nothing to copy until there are a model and images for it");
        }
        QGuiApplication::clipboard()->setText(
            predicts ? predicting(prediction)
                     : code(bench_.request(), kept(bench_.library.current()->provenance())));
        emit bench_.messages.status(message);
    });
}

void Exporter::export_features(Reduction reduction) {
    catch_up_.commit_typing();
    const InputKind kind = bench_.document.kind();
    FeatureRequest wanted{.options = options_for_kind(kind, bench_.library.options()),
                          .reduction = reduction};
    const bool possible = bench_.messages.attempt([&] {
        wanted.request = bench_.document.request_for_folder();
        require_reducible(wanted.request.steps, reduction);
    });
    if (!possible) {
        return;
    }
    const auto ask_for_table = [this, wanted](const QString& folder) {
        const auto write_to = [=, this](const QString& path) {
            FeatureRequest placed = wanted;
            placed.inputs = {native(folder)};
            placed.table = native(path);
            write_features(placed);
        };
        prompts_.new_file("Write the table of features", {"CSV table (*.csv)", "NumPy array (*.npy)"},
                          QFileInfo(folder).fileName() + "-features", write_to);
    };
    prompts_.folder(worded_for(kind, "Choose a folder of images; its subfolders' names are their labels"),
                    ask_for_table);
}

void Exporter::export_synthesis(const std::shared_ptr<const SynthesisFrame>& frame) {
    const auto write_to = [this, frame](const QString& path) {
        write([=](const Job& job) {
            SynthesisReport report = frame->report;
            report.provenance = kept(report.provenance);
            std::ignore = SynthesisOutput{native(path)}.write(report, job);
            return described(path);
        });
    };
    // Sound needs a sample rate.
    QStringList formats =
        frame->kind() == InputKind::Image
            ? QStringList{"PNG image (*.png)", "Float TIFF (*.tif)"}
            : QStringList(frame->report.original.sample_rate() >= 1 ? 1 : 0, "WAV sound (*.wav)");
    // A repaired field is data to go on with, so by default it keeps its values.
    formats.insert(frame->report.kind == SynthesisKind::Denoised ? 0 : formats.size(), "NumPy array (*.npy)");
    if (frame->kind() == InputKind::Image) {
        formats.insert(frame->report.fits ? 0 : formats.size(), "FITS (*.fits)");
    }
    ask_about(*frame, "Export the synthesis", formats, write_to);
}

void Exporter::export_animation(const std::shared_ptr<const SynthesisFrame>& frame) {
    const auto write_to = [this, frame](const QString& path) {
        write([=](const Job& job) {
            if (frame->animation.empty()) {
                throw Refusal("the latest synthesis is not of an image, so it has no animation");
            }
            if (!path.endsWith(".gif", Qt::CaseInsensitive)) {
                refuse_target(native(path), "an animation's name must end in .gif");
            }
            require_writable(native(path), frame->report.provenance.inputs);
            std::vector<AnimationFrame> frames = frame->animation;
            if (const Index last = frame->synthesis().iterations(); frames.back().iteration < last) {
                frames.emplace_back(frame->result.scene.layers.front().reduced, last);
            }
            StagedFiles files(job);
            files.add(
                native(path),
                {bytes_of(encode_animation(frame->original.scene.layers.front().reduced, frames, job))});
            files.commit();
            return Written{"Exported " + path};
        });
    };
    ask_about(*frame, "Export the animation", {"GIF animation (*.gif)"}, write_to);
}

Exporter::Written Exporter::described(const QString& path) {
    return {QString("Exported %1 and %2").arg(path, qt(description_path(native(path)).filename()))};
}

void Exporter::save_profile(const std::function<void()>& then) {
    // Not on the worker, where a running benchmark would hold it up.
    prompts_.new_file("Save the list of runs", {"Profiles (*.json)"}, "profile",
                      [this, then](const QString& path) {
                          bench_.messages.attempt([&] {
                              StagedFiles files;
                              stage_profile(files, native(path), bench_.profiler.profile());
                              files.commit();
                              bench_.profiler.mark_saved();
                              emit bench_.messages.status("Saved " + path);
                              then();
                          });
                      });
}

void Exporter::export_trace() {
    const auto write_to = [this, profile = bench_.profiler.profile()](const QString& path) {
        write_file(path, [=](StagedFiles& files) { stage_trace(files, native(path), RunSet(profile)); });
    };
    prompts_.new_file("Export a trace for Perfetto", {"Chrome traces (*.json)"}, "trace", write_to);
}

void Exporter::write(const Writer& writer) {
    if (bench_.exporting.busy()) {
        emit bench_.messages.error("Another export is still being written. Wait for it, or press Stop.");
        return;
    }
    emit bench_.messages.error({});
    bench_.exporting.start([&bench = bench_, writer](const Job& job, const TaskRunner::Deliver& deliver) {
        deliver([&bench, written = writer(job)] {
            emit bench.messages.status(written.status);
            emit bench.messages.export_warning(written.warning);
        });
    });
}

void Exporter::write_file(const QString& path, const std::function<void(StagedFiles&)>& stage) {
    write([=](const Job& job) {
        StagedFiles files(job);
        stage(files);
        files.commit();
        return Written{"Exported " + path};
    });
}

void Exporter::write_features(const FeatureRequest& wanted) {
    write([wanted](const Job& job) {
        FeatureRequest lasting = wanted;
        lasting.options = kept(wanted.options);
        const FeatureReport report = extract_features(lasting, job);
        const QString words = features_in_words(report, wanted);
        QStringList concerns;
        std::ranges::transform(report.notes, std::back_inserter(concerns), sentence);
        if (!report.skipped.empty()) {
            concerns += skipped_in_words(report);
        }
        return Written{words, concerns.empty() ? QString() : words + ".\n" + concerns.join('\n')};
    });
}

void Exporter::ask_about(const SynthesisFrame& frame, const QString& title, const QStringList& filters,
                         const Prompts::PathUser& use) {
    catch_up_.commit_typing();
    const Preview& preview = bench_.preview;
    const Provenance now = preview.outcome()->image->provenance();
    const Provenance& then = frame.report.provenance;
    const bool current = !preview.outdated() && preview.outcome()->result.request == frame.report.request &&
                         now.inputs == then.inputs && now.options == then.options;
    const char* const suffix =
        frame.report.options.repairs() ? name_of(frame.report.kind, synthesis_kind_names) : "synthesis";
    prompts_.confirm("Export",
                     current
                         ? QStringList()
                         : QStringList{worded_for(
                               frame.kind(), "This synthesis is of earlier settings, or of another image.")},
                     [=, this] { prompts_.new_file(title, filters, image_name() + "-" + suffix, use); });
}

QString Exporter::image_name() const {
    return bench_.preview.outcome() ? QFileInfo(bench_.preview.outcome()->image->path).completeBaseName()
                                    : "figure";
}

}  // namespace scatterscope::ui
