#include "ui/profiler/profiler_tab.h"

#include <QAction>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QSplitter>
#include <QToolButton>

#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/profiler/profile_charts.h"
#include "ui/profiler/profile_tabs.h"

namespace scatterscope::ui {
namespace {

QToolButton* tool_button_for(QAction* action) {
    auto* const button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

}  // namespace

ProfilerTab::ProfilerTab(Viewing viewing, Document& document, ImageLibrary& library, Profiler& profiler)
    : Tab(TabId::Profiler, "&Profiler", Subject::Runs),
      viewing_(std::move(viewing)),
      document_(document),
      profiler_(profiler),
      form_(new BenchmarkForm(document, library)),
      list_(new RunList(profiler)) {
    setObjectName("Profiler");
    add_budget();
    add_run_actions();
    buttons_->addStretch(1);
    QWidget* const runs = widget_of(column_of({{list_, 1}, buttons_}));
    auto* const tabs = new ProfileTabs(profiler);
    auto* const splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(runs);
    splitter->addWidget(tabs);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({360, 640});
    setLayout(column_of({form_, {splitter, 1}}, QMargins(4, 2, 8, 4)));
    connect(form_, &BenchmarkForm::submitted, this, &ProfilerTab::benchmark);
    connect(tabs, &ProfileTabs::part_wanted, this, &ProfilerTab::show_part);
    connect(tabs, &ProfileTabs::advice_wanted, this, [this](const Advice& advice) {
        viewing_.messages.attempt([&] {
            profiler_.start(profiler_.alternative(*profiler_.selected()->run, advice), form_->seconds(),
                            false);
        });
    });
}

void ProfilerTab::add_buttons(QAction* start, const QList<QAction*>& on_files) {
    form_->set_start_action(start);
    for (QAction* const action : on_files) {
        buttons_->addWidget(tool_button_for(action));
    }
}

void ProfilerTab::benchmark() {
    viewing_.view.set_tab(id);
    viewing_.messages.attempt([this] { profiler_.start(form_->benchmark(), form_->seconds(), true); });
}

void ProfilerTab::add_budget() {
    auto* const budget = named("budget", new QLineEdit);
    budget->setPlaceholderText("none");
    budget->setAccessibleName("The milliseconds that you can afford for one call");
    budget->setToolTip(budget->accessibleName());
    budget->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(\d{0,7}([.,]\d{0,4})?)"), budget));
    budget->setFixedWidth(8 * fontMetrics().averageCharWidth());
    const auto typed = [budget] { return budget->text().replace(',', '.').toDouble(); };
    connect(budget, &QLineEdit::textEdited, this, [this, typed] { profiler_.set_budget(typed()); });
    connect(&profiler_, &Profiler::changed, this, [this, budget, typed] {
        if (const double ms = profiler_.profile().budget_ms; ms != typed()) {
            budget->setText(brief(ms, 11));
        }
    });
    buttons_->addLayout(row_of({new QLabel("Budget"), budget, new QLabel("ms ")}));
}

void ProfilerTab::add_run_actions() {
    Profiler& profiler = profiler_;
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
            buttons_->addWidget(tool_button_for(action));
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
            emit viewing_.messages.status("Removed. To undo that, right-click the list.");
        });
    add(
        "Bring back removed runs", "", "", false, [&profiler] { return profiler.can_restore(); },
        [&profiler] { profiler.restore(); });
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

bool ProfilerTab::take_settings() {
    const Run& run = *profiler_.selected()->run;
    return viewing_.messages.attempt([&] {
        const std::vector<Step> steps = parse_steps(run.workload.steps);
        if (steps.empty() || position_of(StepRole::Rival, steps) < std::ssize(steps)) {
            throw Refusal("that run is only for timing, so it has no settings to explore");
        }
        if (const auto& shown = viewing_.preview.outcome();
            !shown || viewing_.preview.outdated() ||
            step_texts(shown->result.request.steps) != run.workload.steps) {
            document_.set_steps(steps);
        }
        emit viewing_.messages.status("Took the settings of " + qt(run.number()));
    });
}

void ProfilerTab::show_part(TabId tab, const StageKey& part) {
    if (!take_settings()) {
        return;
    }
    const InputKind kind = input_kind_of(*profiler_.selected()->run);
    if (kind != document_.kind()) {
        emit viewing_.messages.error(worded_for(kind, "Open an image to look into that run's steps."));
        return;
    }
    if (kind == InputKind::Volume && part.order > 0) {
        HarmonicChoice choice = viewing_.view.settings().harmonic;
        const bool second = part.order > 1 && tab != TabId::Filters;
        choice.scale = second ? 0 : part.scale;
        choice.second_scale = second ? std::max<Index>(part.scale, 1) : HarmonicChoice::none;
        viewing_.view.set(&ViewSettings::harmonic, choice);
    }
    if (kind != InputKind::Image) {
        viewing_.view.set_tab(tab);
        return;
    }
    // The first path of that order which ends at that scale.
    Path path;
    for (Index j = 0; j < part.order; ++j) {
        path.wavelets.push_back({.j = j + 1 == part.order ? std::max(part.scale, j) : j});
    }
    viewing_.view.set(&ViewSettings::map, path.name());
    viewing_.view.set_tab(tab);
    emit viewing_.view.filter_wanted(path.wavelets.empty() ? StageKey::none : path.wavelets.back().j);
}

}  // namespace scatterscope::ui
