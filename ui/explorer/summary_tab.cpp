#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>

#include "ui/document/input_files.h"
#include "ui/document/samples.h"
#include "ui/document/text.h"
#include "ui/explorer/signal_summaries.h"
#include "ui/explorer/tabs.h"
#include "ui/explorer/volume_summaries.h"

namespace scatterscope::ui {
namespace {

constexpr qsizetype most_images = 20;

QString explanation(InputKind kind) {
    return ForEachKind<const char*>{
        "Averages over time. s1 is a spectrum, and s21 says how much the bands swell and fade at each rate.",
        "Averages over position and angle. s21 is high where structure is sparse, and s22 where edges run "
        "straight on.",
        "Averages over the volume, which hardly change when it is turned. Above degree 0, s21 is high where "
        "structure is sparse."}[kind];
}

QStringList ways_to_cut(InputKind kind) {
    return ForEachKind<QStringList>{{"Whole recordings", "4 parts", "16 parts", "64 parts"},
                                    {"Whole images", "2 × 2 patches", "4 × 4 patches", "8 × 8 patches"},
                                    {"Whole volumes", "2 × 2 × 2 blocks", "4 × 4 × 4 blocks"}}[kind];
}

/// The whole path, if another file has the same name.
QString distinct_name(const QString& path, const QStringList& paths) {
    const QString name = QFileInfo(path).fileName();
    return file_names(paths).count(name) > 1 ? path : name;
}

}  // namespace

QString holes_in_words(const LoadedImage& image) {
    Signature known = image.signature;
    known.warnings.clear();
    known.warn_of_means();
    return known.warnings.empty() ? "" : " " + qt(known.warnings.front()) + ".";
}

SummaryTab::SummaryTab(const Viewing& viewing, const Document& document, const ImageLibrary& library,
                       Study& study)
    : OutcomeView(viewing, "Summaries"),
      Tab(TabId::Summaries, "&Summaries", Subject::Images),
      document_(document),
      library_(library),
      study_(study) {
    patches_->addItems(ways_to_cut(kind_));
    harmonic_->hide();
    volume_charts_->hide();
    setLayout(column_of({row_of({patches_, spread_, surrogate_, log_, nullptr, harmonic_}),
                         {charts_, 1},
                         {volume_charts_, 1},
                         note_},
                        QMargins(4, 0, 4, 4)));
    connect(&library_, &ImageLibrary::paths_changed, this, &SummaryTab::invalidate);
    connect(&study_, &Study::changed, this, &SummaryTab::invalidate);
    connect(patches_, &QComboBox::activated, this, &SummaryTab::invalidate);
    connect(spread_, &QComboBox::activated, this, &SummaryTab::show_bands);
    connect(log_, &QCheckBox::clicked, this, [this](bool log) { view.set(&ViewSettings::log_axes, log); });
    connect(&view, &View::changed, this, [this](const ViewSettings& before) {
        if (before.log_axes != view.settings().log_axes || before.harmonic != view.settings().harmonic) {
            log_->setChecked(view.settings().log_axes);
            show_bands();
        }
    });
    connect(surrogate_, &QCheckBox::clicked, this, [this](bool wanted) {
        study_.want_surrogate(wanted);
        invalidate();
    });
}

void SummaryTab::refresh(const MapSet& maps) {
    // A table has no file of its own to show, so it is of whatever it holds.
    const bool of_classes = study_.is_open() && (study_.is_table() || study_.kind() == maps.kind());
    if (std::exchange(kind_, of_classes ? study_.kind() : maps.kind()) != kind_) {
        bands_.clear();
    }
    replace_items(*patches_, ways_to_cut(kind_));
    patches_->setVisible(!of_classes);
    spread_->setEnabled(of_classes || patches_->currentIndex() > 0);
    surrogate_->setEnabled(!study_.is_table());

    of_classes ? show_classes(maps) : show_images(maps);
}

void SummaryTab::show_classes(const MapSet& maps) {
    const Study& study = study_;
    const Study::Findings& found = study.findings();
    QStringList notes{explanation(kind_), "Each colour is a class of the data set."};
    if (!study.problem().message.isEmpty()) {
        notes += study.problem().message;
    } else if (study.outdated()) {
        notes += study.runner.busy() ? "It is being computed again." : "These are not the current settings.";
    } else if (found.data && !found.data->description.warnings.empty()) {
        notes += sentence(found.data->description.warnings.front()) + ".";
    }
    note_->setText(notes.join(' '));
    const auto work = [found, kind = kind_, channel = maps.view().channel,
                       surrogate = surrogate_->isChecked()](const Job& job) {
        const auto bands_of = ForEachKind<decltype(&image_class_bands)>{
            recording_class_bands, image_class_bands, volume_class_bands}[kind];
        std::vector<SummaryBand> bands =
            found.data ? bands_of(*found.data, channel, false, job) : std::vector<SummaryBand>();
        if (surrogate && found.surrogate) {
            std::ranges::move(bands_of(*found.surrogate, channel, true, job), std::back_inserter(bands));
        }
        return bands;
    };
    in_background(work, [this](std::vector<SummaryBand> bands) {
        bands_ = std::move(bands);
        show_bands();
    });
}

void SummaryTab::show_images(const MapSet& maps) {
    QStringList paths = library_.paths();
    if (paths.size() > 1) {
        paths.removeAll(bundled_photograph());
    }
    paths.removeIf([&](const QString& path) {
        return path != maps.outcome().image->path &&
               kind_of_file(path, options_for(path, library_.options()).axes) != kind_;
    });
    note_->setText(
        explanation(kind_) +
        (maps.change_of_units().isEmpty() ? "" : " They are taken before " + maps.change_of_units() + ".") +
        (paths.size() > most_images
             ? worded_for(kind_, " The first %1 images are shown. Open them as a data set to see all.")
                   .arg(most_images)
             : worded_for(kind_, " Open more images, or a data set, to set them side by side.")) +
        holes_in_words(*maps.outcome().image));
    bands_.clear();
    show_bands();
    runner.start([this, maps, options = library_.options(), own_size = document_.has_automatic_size(),
                  paths = maps.has_paths() ? paths.mid(0, most_images) : QStringList(),
                  patches = power_of_two(patches_->currentIndex()), kinds = surrogate_->isChecked() ? 2 : 1](
                     const Job& job, const TaskRunner::Deliver& deliver) {
        for (qsizetype number = 0; number < kinds * paths.size(); ++number) {
            const QString name = distinct_name(paths[number / kinds], paths);
            try {
                const QString& path = paths[number / kinds];
                const bool gaussian = number % kinds == 1;
                SummaryBand band;
                switch (maps.kind()) {
                    case InputKind::Signal:
                        band = recording_band(path, options, maps, patches * patches, gaussian, job);
                        break;
                    case InputKind::Image:
                        band = image_band(path, options, maps, own_size, patches, gaussian, job);
                        break;
                    case InputKind::Volume:
                        band = volume_band(path, options, maps, patches, gaussian, job);
                        break;
                }
                band.name.prepend(name);
                band.colour = number / kinds;
                deliver([this, band] { add_band(band); });
            } catch (const Refusal& refusal) {
                deliver([this, line = QString("\n%1 is left out: %2").arg(name, qt(refusal.what()))] {
                    note_->setText(note_->text().remove(line) + line);
                });
            }
        }
    });
}

void SummaryTab::add_band(const SummaryBand& band) {
    if (band.is_constant() && !band.gaussian) {
        note_->setText(note_->text() + QString("\n%1 is constant, so it has no s21 or s22.").arg(band.name));
    }
    bands_.push_back(band);
    show_bands();
}

void SummaryTab::show_bands() {
    const bool standard_error = spread_->currentIndex() == 1;
    const ViewSettings& settings = view.settings();
    harmonic_->offer(bands_.empty() ? std::vector<Path>() : bands_.front().paths);
    charts_->setVisible(kind_ != InputKind::Volume);
    volume_charts_->setVisible(kind_ == InputKind::Volume);
    if (kind_ == InputKind::Volume) {
        volume_charts_->show_charts(
            volume_summary_charts(bands_, settings.harmonic, standard_error, settings.log_axes));
    } else {
        charts_->show_charts((kind_ == InputKind::Signal ? signal_summary_charts : summary_charts)(
            bands_, standard_error, settings.log_axes));
    }
}

}  // namespace scatterscope::ui
