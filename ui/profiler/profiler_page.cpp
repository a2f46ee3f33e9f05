#include "ui/profiler/profiler_page.h"

#include <QAction>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QSplitter>
#include <QToolButton>

#include "engine/steps/scatter/scatter_step.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/benchmark_form.h"
#include "ui/profiler/profile_tabs.h"
#include "ui/profiler/run_list.h"

namespace scatterscope::ui {
namespace {

QToolButton* button_for(QAction* action) {
    auto* const button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

}  // namespace

ProfilerPage::ProfilerPage(Workbench& bench)
    : bench_(bench),
      form_(new BenchmarkForm(bench.document, bench.library)),
      list_(new RunList(bench.profiler)),
      buttons_(new QHBoxLayout) {
    setObjectName("Profiler");
    add_budget();
    add_run_actions();
    buttons_->addStretch(1);
    auto* const runs = new QWidget;
    auto* const column = new QVBoxLayout(runs);
    column->setContentsMargins({});
    column->addWidget(list_, 1);
    column->addLayout(buttons_);
    auto* const tabs = new ProfileTabs(bench.profiler);
    auto* const splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(runs);
    splitter->addWidget(tabs);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({360, 640});
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 8, 4);
    layout->addWidget(form_);
    layout->addWidget(splitter, 1);
    connect(form_, &BenchmarkForm::submitted, this, &ProfilerPage::benchmark);
    connect(tabs, &ProfileTabs::part_wanted, this, &ProfilerPage::show_part);
    connect(tabs, &ProfileTabs::advice_wanted, this, [this](const Advice& advice) {
        bench_.attempt([&] {
            bench_.benchmark(bench_.profiler.alternative(*bench_.profiler.selected()->run, advice),
                             form_->seconds(), false);
        });
    });
}

void ProfilerPage::add_buttons(QAction* start, const QList<QAction*>& on_files) {
    form_->set_start_action(start);
    for (QAction* const action : on_files) {
        buttons_->addWidget(button_for(action));
    }
}

void ProfilerPage::benchmark() {
    bench_.view.set_tab(objectName());
    bench_.attempt([this] { bench_.benchmark(form_->benchmark(), form_->seconds(), true); });
}

void ProfilerPage::add_budget() {
    auto* const budget = new QLineEdit;
    budget->setObjectName("budget");
    budget->setPlaceholderText("none");
    budget->setAccessibleName("The milliseconds that you can afford for one call");
    budget->setToolTip(budget->accessibleName());
    budget->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(\d{0,7}([.,]\d{0,4})?)"), budget));
    budget->setFixedWidth(8 * fontMetrics().averageCharWidth());
    const auto typed = [budget] { return budget->text().replace(',', '.').toDouble(); };
    connect(budget, &QLineEdit::textEdited, this, [this, typed] { bench_.profiler.set_budget(typed()); });
    connect(&bench_.profiler, &Profiler::changed, this, [this, budget, typed] {
        if (const double ms = bench_.profiler.profile().budget_ms; ms != typed()) {
            budget->setText(brief(ms, 11));
        }
    });
    buttons_->addLayout(row_of({new QLabel("Budget"), budget, new QLabel("ms ")}));
}

void ProfilerPage::add_run_actions() {
    Profiler& profiler = bench_.profiler;
    const auto add = [&](const char* text, const char* keys, const char* help, bool has_button,
                         const std::function<bool()>& applies, const std::function<void()>& act) {
        auto* const action = new QAction(text, list_);
        action->setShortcut(QString(keys));
        action->setShortcutContext(Qt::WidgetShortcut);
        action->setToolTip(help);
        action->setEnabled(false);
        list_->addAction(action);
        connect(action, &QAction::triggered, this, act);
        for (const auto signal : {&Profiler::changed, &Profiler::selection_changed}) {
            connect(&profiler, signal, action, [action, applies] { action->setEnabled(applies()); });
        }
        if (has_button) {
            buttons_->addWidget(button_for(action));
        }
    };
    const auto any = [&profiler] { return profiler.selected() != nullptr; };
    const auto timed = [&profiler] {
        return profiler.selected() != nullptr && profiler.selected()->run->timed();
    };
    add("Set as baseline", "B", "Make every ratio refer to the selected run", true, timed,
        [&profiler] { profiler.set_baseline(profiler.selected()->run->id); });
    add("Use settings", "", "Take the selected run's steps, which you can undo", true, timed,
        [this] { take_settings(); });
    add("Rename", "F2", "Name the selected run", true, any, [this] { list_->rename_selected(); });
    add("Remove", "Del", "Remove the selected runs. A right click on the list brings them back.", true, any,
        [this, &profiler] {
            std::set<Index> ids = list_->selected_ids();
            profiler.remove(ids.empty() ? std::set{profiler.selected()->run->id} : ids);
            emit bench_.status_message("Removed. To undo that, right-click the list.");
        });
    add(
        "Bring back removed runs", "", "", false, [&profiler] { return profiler.can_restore(); },
        [&profiler] { profiler.restore(); });
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

bool ProfilerPage::take_settings() {
    const Run& run = *bench_.profiler.selected()->run;
    return bench_.attempt([&] {
        const std::vector<Step> steps = parse_steps(run.workload.steps);
        if (steps.empty() ||
            std::ranges::any_of(steps, [](const Step& step) { return is_baseline(*step.definition); })) {
            throw Refusal("that run is only for timing, so it has no settings to explore");
        }
        if (const auto& shown = bench_.preview.outcome();
            !shown || bench_.preview.outdated() ||
            step_texts(shown->result.request.steps) != run.workload.steps) {
            bench_.document.set_steps(steps);
        }
        emit bench_.status_message("Took the settings of " + qt(run.number()));
    });
}

void ProfilerPage::show_part(const QString& tab, const StageKey& part) {
    if (!take_settings()) {
        return;
    }
    // The first path of that order which ends at that scale.
    Path path;
    for (Index j = 0; j < part.order; ++j) {
        path.wavelets.push_back({.j = j + 1 == part.order ? std::max(part.scale, j) : j});
    }
    bench_.view.set(&ViewSettings::map, path.name());
    bench_.view.set_tab(tab);
    emit bench_.view.filter_wanted(path.wavelets.empty() ? StageKey::none : path.wavelets.back().j);
}

}  // namespace scatterscope::ui
