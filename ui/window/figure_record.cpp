#include "ui/window/figure_record.h"

#include "engine/core/text.h"
#include "engine/pipeline/catalogue.h"
#include "engine/profile/run_set.h"
#include "engine/steps/scatter/scatter_step.h"
#include "ui/document/step_words.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// The metadata's steps are as the command line takes them.
FigureRecord record_of(const QString& subject, const std::vector<Step>& steps, const QString& ending = {}) {
    FigureRecord record{subject, subject};
    for (const Step& step : steps) {
        record.caption += " → " + step_in_words(step);
        record.metadata += " -s " + qt(step.text());
    }
    return {record.caption + ending + ".", record.metadata + ending};
}

QString reading_in_words(const InputOptions& options) {
    QStringList words;
    if (options.colour == Colour::Grey) {
        words += "grey";
    }
    if (options.non_finite != NonFinite::Refuse) {
        words += "non-finite: " + qt(name_of(options.non_finite, non_finite_names));
    }
    if (!options.axes.empty()) {
        words += "axes: " + qt(options.axes);
    }
    if (options.fits_rows == FitsRows::Stored) {
        words += "FITS rows as stored";
    }
    if (!options.mask.empty()) {
        words +=
            (options.invert_mask ? "masked by the inverse of " : "masked by ") + qt(options.mask.filename());
    }
    return words.empty() ? "" : " (" + words.join(", ") + ")";
}

FigureRecord record_of(const Outcome& outcome, const ViewSettings& view, QString subject = {}) {
    const LoadedImage& image = *outcome.image;
    const Shape& shape = image.values.shape();
    if (subject.isEmpty()) {
        subject = image.name_of_page(std::min(view.batch_index, shape[0] - 1));
    }
    const QString channel =
        shape[1] > 1 ? QString(", channel %1").arg(std::min(view.channel, shape[1] - 1)) : "";
    return record_of(subject + channel + reading_in_words(image.options), outcome.result.request.steps,
                     ", on " + qt(outcome.result.request.backend));
}

FigureRecord record_of(const Study& study) {
    const DataSet& data = *study.findings().data;
    QStringList names;
    std::ranges::transform(study.sources(), std::back_inserter(names),
                           [](const QString& path) { return QFileInfo(path).fileName(); });
    return record_of(QString("%1 of %2%3")
                         .arg(counted(data.rows(), "image"), names.join(", "),
                              study.is_table() ? "" : reading_in_words(study.options())),
                     data.steps, ", reduced by " + qt(name_of(data.reduction, reduction_names)));
}

FigureRecord record_of(const RunSet& run_set) {
    constexpr qsizetype most_in_caption = 2;
    QStringList workloads;
    QStringList machines;
    for (const RunSet::Entry* const entry : run_set.timed()) {
        const Workload& work = entry->run->workload;
        workloads += (QStringList{qt(format_shape(work.shape, "×"))} + qt_list(work.steps)).join(" → ");
        machines += qt(entry->run->on_gpu() ? entry->run->device : entry->run->machine.processor);
    }
    workloads.removeDuplicates();
    machines.removeDuplicates();
    const QString place = machines.empty() ? "" : ". Timed on " + machines.join(" and ") + ".";
    const qsizetype more = workloads.size() - most_in_caption;
    // With spaces, a caption can break within a step.
    return {workloads.mid(0, most_in_caption).join("; ").replace(',', ", ") +
                (more > 0 ? QString("; and %1 more").arg(more) : "") + place,
            workloads.join("; ") + place};
}

}  // namespace

FigureRecord record_of(const Workbench& bench) {
    const QString& tab = bench.view.tab();
    const ViewSettings& view = bench.view.settings();
    if (tab == "Profiler") {
        return record_of(bench.profiler.runs());
    }
    if (tab == "Data set" || (tab == "Summaries" && bench.study.is_open())) {
        return bench.study.findings().data ? record_of(bench.study) : FigureRecord();
    }
    const auto& shown =
        tab == "Coefficients" && bench.preview.excerpt() ? bench.preview.excerpt() : bench.preview.outcome();
    if (!shown) {
        return {};
    }
    if (tab == "Filters") {
        std::vector<Step> steps;
        for (const auto& [step, enabled] : bench.document.entries()) {
            if (enabled && step.definition == &scatter_step()) {
                steps.push_back(step);
            }
        }
        FigureRecord record = record_of("The filters", steps);
        record.caption.replace(" → ", " of ");
        return record;
    }
    FigureRecord record = record_of(*shown, view, tab == "Summaries" ? "Each image" : "");
    if (tab == "Compare" && bench.baseline()) {
        const FigureRecord baseline = record_of(*bench.baseline(), view);
        record = {"A: " + baseline.caption + "\nB: " + record.caption,
                  "A: " + baseline.metadata + "; B: " + record.metadata};
    }
    return record;
}

}  // namespace scatterscope::ui
