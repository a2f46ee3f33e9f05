#include <QFileInfo>
#include <QVBoxLayout>

#include "engine/io/input.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/explorer/pages.h"
#include "ui/plots/chart_view.h"

namespace scatterscope::ui {
namespace {

constexpr qsizetype most_images = 20;

IsotropicSummary summarise(const QString& path, const MapSet& maps, const Job& job) {
    const Outcome& outcome = maps.outcome();
    const Tensor read =
        path == outcome.image->path ? Tensor() : read_input(native(path), outcome.image->options);
    const Tensor& image = read.size() > 0 ? read : outcome.image->values;
    const Index channels = image.shape()[1];
    const Index plane = std::min(maps.view().batch_index, image.shape()[0] - 1) * channels +
                        std::min(maps.view().channel, channels - 1);
    const Tensor values = compute_part(outcome.result.request, 0, outcome.scattering_position() + 1,
                                       copy_of_plane(image, plane), job);
    return {spatial_means(values, 0, values.plane_count()), outcome.paths()};
}

/// The whole path, if another file has the same name.
QString distinct_name(const QString& path, const QStringList& paths) {
    const QString name = QFileInfo(path).fileName();
    return std::ranges::count_if(
               paths, [&](const QString& other) { return QFileInfo(other).fileName() == name; }) > 1
               ? path
               : name;
}

}  // namespace

SummaryPage::SummaryPage(Workbench& workbench)
    : Page(workbench, "Summaries"),
      views_{new ChartView("s1"), new ChartView("s21"), new ChartView("s22")},
      note_(new PlainLabel(PlainLabel::Tone::Quiet)) {
    note_->setObjectName("note");
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 4, 4);
    column->addWidget(new ChartRow({views_.begin(), views_.end()}), 1);
    column->addWidget(note_);
    connect(&bench.library, &ImageLibrary::paths_changed, this, &SummaryPage::invalidate);
}

void SummaryPage::refresh(const MapSet& maps) {
    const auto blank = [](const char* title, const char* keys, const char* values, bool log,
                          const char* placeholder) {
        return Chart{.title = title,
                     .kind = Chart::Kind::Curves,
                     .keys = {keys},
                     .values = {values, log},
                     .placeholder = placeholder};
    };
    views_[0]->show_chart(
        blank("s1: strength", "Scale", "Mean of order 1", maps.view().log, "This needs order 1."));
    views_[1]->show_chart(blank("s21: sparsity", "Scales j1→j2", "Order 2 over order 1", maps.view().log,
                                "This needs order 2 and J > 1."));
    views_[2]->show_chart(blank("s22: straightness", "Scales j1→j2", "Parallel over perpendicular",
                                maps.view().log, "This needs order 2 and an even L."));
    const QStringList& paths = bench.library.paths();
    note_->setText(
        "Averages over position and angle, at the current settings. s21 is high where structure is sparse, "
        "and s22 where edges run straight on. " +
        (paths.size() > most_images ? QString("The first %1 images are shown.").arg(most_images)
                                    : QString("Open more images to set them side by side.")));
    runner.start([this, maps, paths = maps.has_paths() ? paths.mid(0, most_images) : QStringList()](
                     const Job& job, const TaskRunner::Deliver& deliver) {
        for (const QString& path : paths) {
            const QString name = distinct_name(path, paths);
            try {
                deliver([this, name, summary = summarise(path, maps, job)] { add_image(name, summary); });
            } catch (const Refusal& refusal) {
                deliver([this, line = QString("\n%1 is left out: %2").arg(name, qt(refusal.what()))] {
                    note_->setText(note_->text() + line);
                });
            }
        }
    });
}

void SummaryPage::add_image(const QString& name, const IsotropicSummary& summary) {
    std::array charts{views_[0]->chart(), views_[1]->chart(), views_[2]->chart()};
    const auto add = [&](Chart& chart, const QString& key, double value) {
        if (!std::isfinite(value)) {
            return;
        }
        if (!chart.keys.names.contains(key)) {
            chart.keys.names += key;
        }
        chart.series_named(name).points.push_back({static_cast<double>(chart.keys.names.indexOf(key)), value,
                                                   QString("%1, %2: %3").arg(name, key, brief(value, 4))});
    };
    for (std::size_t j = 0; j < summary.s1.size(); ++j) {
        add(charts[0], QString("j%1").arg(j), summary.s1[j]);
    }
    for (const auto& [j1, j2, s21, s22] : summary.pairs) {
        add(charts[1], QString("%1→%2").arg(j1).arg(j2), s21);
        add(charts[2], QString("%1→%2").arg(j1).arg(j2), s22);
    }
    for (std::size_t index = 0; index < charts.size(); ++index) {
        views_[index]->show_chart(std::move(charts[index]));
    }
}

}  // namespace scatterscope::ui
