#include "ui/window/figure_record.h"

#include "engine/core/text.h"
#include "engine/profile/run_set.h"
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

QString in_brackets(const InputOptions& options) {
    const QStringList words = reading_in_words(options);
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
    return record_of(subject + channel + in_brackets(image.options), outcome.result.request.steps,
                     ", on " + qt(outcome.result.request.backend));
}

FigureRecord record_of(const Study& study) {
    const DataSet& data = *study.findings().data;
    return record_of(
        QString("%1 of %2%3")
            .arg(counted(data.rows(), noun_for(study.kind())), file_names(study.sources()).join(", "),
                 study.is_table() ? "" : in_brackets(study.options())),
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

FigureRecord record_of(const Workbench& bench, const Tab& tab) {
    using enum Tab::Subject;
    const ViewSettings& view = bench.view.settings();
    if (tab.subject() == Runs) {
        return record_of(bench.profiler.runs());
    }
    if (tab.id == TabId::Paint) {
        return record_of("Learnt from strokes on the image", bench.document.request_for_folder().steps);
    }
    if (tab.subject() == Answers) {
        return bench.prediction.model() ? record_of(worded_for(kind_of(bench.prediction.model()->steps),
                                                               "Predicted from the image"),
                                                    bench.prediction.model()->steps)
                                        : FigureRecord();
    }
    if (tab.subject() == Classes) {
        return bench.study.findings().data ? record_of(bench.study) : FigureRecord();
    }
    const auto& shown = tab.subject() == Excerpt && bench.preview.excerpt() ? bench.preview.excerpt()
                                                                            : bench.preview.outcome();
    if (!shown) {
        return {};
    }
    if (tab.subject() == Filters) {
        std::vector<Step> steps;
        for (Index position = 0; position < std::ssize(bench.document.entries()); ++position) {
            if (const auto [step, enabled] = bench.document.shown_entry(position);
                enabled && step.traits().scatters()) {
                steps.push_back(step);
            }
        }
        FigureRecord record = record_of("The filters", steps);
        record.caption.replace(" → ", " of ");
        return record;
    }
    FigureRecord record =
        record_of(*shown, view, tab.subject() == Images ? worded_for(shown->kind(), "Each image") : "");
    if (tab.subject() == PinnedAndResult && bench.preview.pinned()) {
        const FigureRecord pinned = record_of(*bench.preview.pinned(), view);
        record = {"A: " + pinned.caption + "\nB: " + record.caption,
                  "A: " + pinned.metadata + "; B: " + record.metadata};
    }
    return record;
}

}  // namespace scatterscope::ui
