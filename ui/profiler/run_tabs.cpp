// The tabs about the selected run.

#include <QPushButton>

#include "engine/profile/findings.h"
#include "engine/profile/stages.h"
#include "engine/profile/summary.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/icicle.h"
#include "ui/profiler/profile_charts.h"
#include "ui/profiler/profile_tabs.h"
#include "ui/profiler/timeline_view.h"

namespace scatterscope::ui {
namespace {

QLabel* make_findings_label(const QString& name) {
    auto* const label = named(name, new QLabel);
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QString in_markup(const std::vector<Finding>& findings) {
    QString rows;
    for (const auto& [topic, text] : findings) {
        rows +=
            QString("<tr><td style='white-space: nowrap; padding-right: 12px'><b>%1</b></td><td>%2</td></tr>")
                .arg(qt(topic), qt(text).toHtmlEscaped());
    }
    return "<table cellspacing='3'>" + rows + "</table>";
}

PlainLabel* make_note(const QString& name, PlainLabel::Tone tone) {
    return named(name, new PlainLabel(tone));
}

QString timeline_in_words(const Run& run) {
    const Timeline& timeline = run.timeline;
    const bool coarse =
        std::ranges::any_of(timeline.keys, [](const StageKey& key) { return key.name.empty(); });
    return timeline.tracks.empty()
               ? QString()
               : QString("One instrumented call of %1, which took %2. Scroll to zoom, and drag to move.%3%4")
                     .arg(qt(run.number()), duration(timeline.ms),
                          coarse ? " Its stages were too many to keep apart." : "",
                          timeline.complete ? "" : " Its later events found no room.");
}

}  // namespace

void ProfileTabs::add_findings() {
    PlainLabel* const title = make_note("title", PlainLabel::Tone::Strong);
    auto* const advice = new QVBoxLayout;
    QLabel* const findings = make_findings_label("findings");
    auto* const figure = new FigureWidget;
    figure->setLayout(row_of({stack_of({title, widget_of(advice), findings})}));
    figure->numbers = [this] { return summary_table(profiler_.runs()); };
    add_tab("Findings", {}, scrolling(figure), [=, this](const RunSet::Entry& entry) {
        std::vector<Finding> all = findings_on(profiler_.runs(), entry);
        if (const std::optional<Finding> gpu = gpu_finding(profiler_.runs())) {
            all.push_back(*gpu);
        }
        title->setText(qt(entry.label));
        findings->setText(in_markup(all));
        add_advice(*advice, entry);
    });
}

void ProfileTabs::add_advice(QVBoxLayout& rows, const RunSet::Entry& entry) {
    while (const std::unique_ptr<QLayoutItem> item{rows.takeAt(0)}) {
        item->widget()->setParent(nullptr);
        item->widget()->deleteLater();
    }
    static const std::string this_processor = this_machine().processor;
    for (const Advice& advice : profiler_.advice(*entry.run)) {
        const Run* const trial = trial_of(advice, *entry.run, profiler_.runs());
        PlainLabel* const text = make_note("advice", PlainLabel::Tone::Normal);
        text->setText(qt(advice.text()) +
                      (trial != nullptr ? "\n" + qt(outcome_of(*trial, *entry.run)) : QString()));
        auto* const button = named("try", new QPushButton(trial != nullptr ? "Show " + qt(trial->number())
                                                                           : "Try " + qt(advice.change)));
        if (trial != nullptr) {
            connect(button, &QPushButton::clicked, this, [this, id = trial->id] { profiler_.select(id); });
        } else {
            button->setEnabled(entry.run->machine.processor == this_processor);
            button->setToolTip(button->isEnabled()
                                   ? "Time it, and add it to the list. Your settings stay as they are."
                                   : "This run is from another machine");
            connect(button, &QPushButton::clicked, this, [this, advice] { emit advice_wanted(advice); });
        }
        auto* const frame = new QFrame;
        frame->setFrameShape(QFrame::StyledPanel);
        frame->setBackgroundRole(QPalette::Base);
        frame->setAutoFillBackground(true);
        frame->setLayout(row_of({{text, 1}, button}));
        rows.addWidget(frame);
        frame->show();
    }
    rows.parentWidget()->setVisible(rows.count() > 0);
}

void ProfileTabs::add_breakdown() {
    auto* const icicle = new Icicle;
    auto* const bars = new ChartView("chart");
    PlainLabel* const doubt = make_note("doubt", PlainLabel::Tone::Alert);
    PlainLabel* const title = make_note("title", PlainLabel::Tone::Strong);
    QLabel* const details = make_findings_label("details");
    auto* const links = new QHBoxLayout;
    for (const auto& [text, tab] :
         {std::pair("Show its output", TabId::Coefficients), {"Show its filters", TabId::Filters}}) {
        auto* const button = named(QString("to_") + name_of(tab, tab_ids), new QPushButton(text));
        connect(button, &QPushButton::clicked, this,
                [=, this, id = tab] { emit part_wanted(id, icicle->chosen()); });
        links->addWidget(button);
    }
    auto* const caveat = new PlainLabel(PlainLabel::Tone::Quiet, "This takes the run's settings.");
    links->addWidget(caveat, 1);
    QWidget* const buttons = widget_of(links);
    QHBoxLayout* const below =
        row_of({{scrolling(bars), 1}, {scrolling(stack_of({title, buttons, details}, 6)), 1}});
    const auto show_part = [=, this] {
        const Run& run = *profiler_.selected()->run;
        const StageKey& part = icicle->chosen();
        bars->show_chart(stage_chart(run, {"", part.step, part.order, part.scale}));
        title->setText(qt(run.number() + ": " + title_of(part)) +
                       (part == StageKey() ? ". Click a part above." : ""));
        details->setText(run.stages.empty() ? QString() : in_markup(findings_on_part(run, part)));
        buttons->setVisible(part.order != StageKey::none && !run.external);
    };
    connect(icicle, &Icicle::chosen_changed, this, show_part);
    add_tab("Breakdown", {}, stack_of({doubt, icicle, widget_of(below)}), [=](const RunSet::Entry& entry) {
        doubt->show_text(qt(doubt_about_stages(*entry.run)));
        icicle->show_run(*entry.run);
        show_part();
    });
}

void ProfileTabs::add_timeline() {
    auto* const view = new TimelineView;
    PlainLabel* const note = make_note("note", PlainLabel::Tone::Quiet);
    note->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    const auto zoom_button = [view](const char* text, double factor) {
        auto* const button = named(text, new QPushButton(text));
        connect(button, &QPushButton::clicked, view, [view, factor] { view->zoom(factor); });
        return button;
    };
    add_tab("Timeline",
            {note, zoom_button("Zoom in", 4), zoom_button("Zoom out", 0.25), zoom_button("Whole call", 0)},
            scrolling(view), [=, shown = Index{0}](const RunSet::Entry& entry) mutable {
                if (std::exchange(shown, entry.run->id) != entry.run->id) {
                    view->show_run(*entry.run);
                    note->setText(timeline_in_words(*entry.run));
                }
            });
}

void ProfileTabs::add_comparison() {
    QComboBox* const other = make_choice("other", "The run to set beside the selected one");
    QComboBox* const by = make_choice("by", "How to divide the time", {"by stage", "by order and scale"});
    PlainLabel* const verdict = make_note("ratio", PlainLabel::Tone::Normal);
    auto* const view = new ChartView("chart");
    add_tab("Two runs", {new QLabel("The selected run beside"), other, by, nullptr},
            stack_of({verdict, scrolling(view)}),
            [=, this, partner = Index{0}](const RunSet::Entry& entry) mutable {
                const RunSet& runs = profiler_.runs();
                std::vector<const RunSet::Entry*> others = runs.timed();
                std::erase(others, &entry);
                // The first is the other selected run, or else the baseline.
                const RunSet::Entry* const usual =
                    profiler_.partner() != 0 ? runs.find(profiler_.partner()) : runs.baseline();
                if (const auto found = std::ranges::find(others, usual); found != others.end()) {
                    std::rotate(others.begin(), found, found + 1);
                }
                QStringList labels;
                std::ranges::transform(others, std::back_inserter(labels),
                                       [](const RunSet::Entry* each) { return qt(each->label); });
                if (std::exchange(partner, profiler_.partner()) != profiler_.partner() ||
                    other->currentIndex() == 0) {
                    other->clear();
                }
                replace_items(*other, labels);
                if (others.empty() || !entry.run->timed()) {
                    verdict->hide();
                    view->show_chart({.placeholder = "This needs two runs that were timed."});
                    return;
                }
                const RunSet::Entry& theirs = *others[other->currentIndex()];
                QString words =
                    qt(entry.label + ": " + Ratio(*entry.run, *theirs.run).in_words(theirs.label));
                for (const Run* const run : {entry.run, theirs.run}) {
                    const std::string doubt = doubt_about_stages(*run);
                    words += doubt.empty() ? "" : "\n" + qt(run->number() + ": " + doubt);
                }
                verdict->show_text(words);
                view->show_chart(stage_pair_chart(
                    entry, theirs, by->currentIndex() == 0 ? summed_by_kind : summed_by_layer));
            });
}

}  // namespace scatterscope::ui
