#include "ui/window/tab_area.h"

#include <QSplitter>
#include <QToolButton>

#include "ui/controls/common_widgets.h"
#include "ui/controls/theme.h"
#include "ui/explorer/signal_filter_tab.h"
#include "ui/explorer/signal_tab.h"
#include "ui/explorer/volume_filter_tab.h"
#include "ui/explorer/volume_tab.h"

namespace scatterscope::ui {
namespace {

// A result that arrives sooner replaces the old one without a flash of warning.
constexpr int outdated_delay_ms = 200;

struct Activity {
    const char* title;
    const char* icon;
    const char* help;
    QList<TabId> tabs;
};

const std::array<Activity, 3>& all_activities() {
    using enum TabId;
    static const std::array<Activity, 3> activities{
        {{"Explore",
          "explore",
          "Look into one image, recording or volume, and design its filters",
          {Coefficients, Filters, Disk, Summaries, Compare, Synthesis}},
         {"Study",
          "study",
          "Tell classes apart, label new files and find anomalies",
          {TabId::DataSet, Summaries, Predict, Paint}},
         {"Profile", "profile", "Time the back ends, and see where the time goes", {TabId::Profiler}}}};
    return activities;
}

/// The first takes any spare room.
QSplitter* splitter_of(Qt::Orientation orientation, QWidget* first, QWidget* second,
                       const QList<int>& sizes) {
    auto* const splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes(sizes);
    return splitter;
}

}  // namespace

TabArea::TabArea(Workbench& bench)
    : bench_(bench),
      viewing_{bench.preview, bench.view, bench.messages, bench.gate},
      coefficients_(new CoefficientTab(viewing_)),
      compare_(new CompareTab(viewing_, *compare_camera_)),
      synthesis_(new SynthesisTab(viewing_, bench.document, bench.synthesizing, *synthesis_camera_)),
      profiler_(new ProfilerTab(viewing_, bench.document, bench.library, bench.profiler)),
      study_(new StudyTab(viewing_, bench.document, bench.study)),
      predict_(new PredictTab(viewing_, bench.prediction, bench.study, *predict_camera_)),
      paint_(new PaintTab(viewing_, bench.document, bench.painting, *paint_camera_)),
      display_(new DisplayBar(viewing_, bench.document)),
      inspector_(new Inspector(viewing_, *camera_)),
      contrast_(new ContrastPane(viewing_)),
      timings_(new QuickTimings(bench.preview)),
      inspector_button_(make_pane_button(bench.view, Pane::Inspector, Qt::ToolButtonIconOnly)) {
    add_pages();
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    add_activities();
    middle_ = splitter_of(Qt::Vertical, stack_, timings_, {600, 110});
    QSplitter* const pictures = splitter_of(Qt::Horizontal, middle_, inspector_, {570, 420});
    pictures->setStretchFactor(0, 4);
    pictures->setStretchFactor(1, 3);
    setLayout(column_of({row_of({make_pane_button(bench.view, Pane::Settings, Qt::ToolButtonIconOnly), tabs_,
                                 nullptr, make_outdated_mark(), inspector_button_}),
                         display_,
                         {pictures, 1},
                         contrast_},
                        QMargins(), 4));
    // Last, so that they outlive the widgets that look through them.
    for (Camera* const camera : {camera_, compare_camera_, synthesis_camera_, predict_camera_, paint_camera_,
                                 signal_camera_, volume_camera_, filter_camera_}) {
        camera->setParent(this);
    }

    connect(tabs_, &QTabBar::currentChanged, this,
            [this](int index) { bench_.view.set_tab(static_cast<TabId>(tabs_->tabData(index).toInt())); });
    connect(&bench.view, &View::tab_changed, this, [this] {
        enlarged_ = false;
        show_tab();
    });
    connect(
        &bench.view, &View::at_start_changed, this,
        [this] {
            if (!bench_.view.at_start()) {
                show_tab();  // It takes back the keyboard.
            }
        },
        Qt::QueuedConnection);
    connect(&bench.view, &View::preferences_changed, this, &TabArea::show_panes);
    connect(&synthesis_->goal_bar(), &GoalBar::changed, this, &TabArea::show_panes);
    connect(&bench.study, &Study::reopened, this, &TabArea::show_panes);
    connect(&bench.preview, &Preview::outcome_changed, this, &TabArea::show_panes);
    connect(&bench.document, &Document::kind_changed, this, [this] {
        enlarged_ = false;
        show_tab();
    });
    connect(&bench.library.runner(), &TaskRunner::busy_changed, this, &TabArea::leave_idle_tab);
    connect(&bench.view, &View::tab_changed, this, &TabArea::leave_idle_tab, Qt::QueuedConnection);
    connect(inspector_, &Inspector::enlarge_clicked, this, &TabArea::toggle_enlarged);
    connect(&coefficients_->sheet(), &SheetView::activated, this, &TabArea::toggle_enlarged);
    show_tab();
}

void TabArea::add_pages() {
    const auto add = [this](auto* page, std::optional<InputKind> only = {}) {
        stack_->addWidget(page);
        for (const InputKind kind : input_kinds) {
            if (only.value_or(kind) == kind) {
                pages_[kind][page->id] = page;
            }
        }
    };
    Document& document = bench_.document;
    add(coefficients_, InputKind::Image);
    add(new FilterTab(viewing_, document), InputKind::Image);
    add(new DiskTab(viewing_), InputKind::Image);
    add(new SummaryTab(viewing_, document, bench_.library, bench_.study));
    add(compare_, InputKind::Image);
    add(profiler_);
    add(study_);
    add(synthesis_);
    add(predict_);
    add(paint_, InputKind::Image);
    add(new SignalTab(viewing_, bench_.library, *signal_camera_), InputKind::Signal);
    add(new SignalFilterTab(viewing_, document), InputKind::Signal);
    add(new VolumeTab(viewing_, bench_.library, *contrast_, *volume_camera_), InputKind::Volume);
    add(new VolumeFilterTab(bench_.view, document, *filter_camera_), InputKind::Volume);
}

bool TabArea::offers(TabId id) const {
    return pages_[bench_.document.kind()].contains(id);
}

QWidget* TabArea::page(TabId id) const {
    return pages_[offers(id) ? bench_.document.kind() : InputKind::Image].at(id);
}

const Tab& TabArea::tab(TabId id) const {
    return dynamic_cast<const Tab&>(*page(id));
}

/// It waits for a file that is being read, which may be the image that the tab is meant for.
void TabArea::leave_idle_tab() {
    if (!offers(bench_.view.tab()) && !bench_.library.runner().busy()) {
        bench_.view.set_tab(TabId::Coefficients);
    }
}

QList<QAction*> TabArea::activities() const {
    return activities_->actions();
}

void TabArea::add_activities() {
    for (const Activity& activity : all_activities()) {
        QAction* const action = activities_->addAction(icon_named(activity.icon), activity.title);
        action->setToolTip(activity.help);
        action->setCheckable(true);
        action->setData(static_cast<int>(activity.tabs.front()));  // The tab that it last showed.
        connect(action, &QAction::triggered, this, [this, action, first = activity.tabs.front()] {
            const auto last = static_cast<TabId>(action->data().toInt());
            bench_.view.set_tab(offers(last) ? last : first);
            show_tab();  // Two of them share a tab.
        });
    }
    activities().front()->setChecked(true);
}

void TabArea::show_activity(TabId id) {
    const auto& all = all_activities();
    qsizetype chosen = activities().indexOf(activities_->checkedAction());
    if (!all.at(chosen).tabs.contains(id)) {
        chosen = std::ranges::find_if(all, [&](const Activity& each) { return each.tabs.contains(id); }) -
                 all.begin();
    }
    activities()[chosen]->setChecked(true);
    activities()[chosen]->setData(static_cast<int>(id));
    const QSignalBlocker quiet(tabs_);
    QList<TabId> ids = all.at(chosen).tabs;
    ids.removeIf([&](TabId each) { return !offers(each) && each != id; });
    const auto title = [this](TabId each) { return QString(tab(each).menu_text).remove('&'); };
    if (tabs_->count() != ids.size() || tabs_->tabText(0) != title(ids.front())) {
        while (tabs_->count() > 0) {
            tabs_->removeTab(0);
        }
        for (const TabId each : ids) {
            tabs_->setTabData(tabs_->addTab(title(each)), static_cast<int>(each));
        }
    }
    tabs_->setCurrentIndex(static_cast<int>(ids.indexOf(id)));
}

Figure* TabArea::current_figure() const {
    QList<QWidget*> candidates = (enlarged_ ? inspector_ : stack_->currentWidget())->findChildren<QWidget*>();
    candidates.prepend(window()->focusWidget());
    for (QWidget* const widget : candidates) {
        if (widget != nullptr && widget->isVisible() && figure_around(widget) != nullptr) {
            return figure_around(widget);
        }
    }
    return nullptr;
}

Camera& TabArea::camera() const {
    Camera* const own = tab(bench_.view.tab()).own_camera();
    return own != nullptr ? *own : *camera_;
}

void TabArea::flip() {
    bench_.view.set_tab(compare_->id);
    compare_->flip();
}

void TabArea::toggle_enlarged() {
    if (inspector_button_->isHidden()) {
        bench_.view.set_tab(coefficients_->id);
    }
    enlarged_ = !enlarged_;
    show_tab();
}

QWidget* TabArea::make_outdated_mark() {
    auto* const mark = named(
        "outdated", new PlainLabel(PlainLabel::Tone::Alert, "Outdated: these are not the current settings "));
    mark->setWordWrap(false);
    mark->hide();
    auto* const delay = new QTimer(this);
    delay->setSingleShot(true);
    connect(delay, &QTimer::timeout, this, [this, mark] {
        const Preview& preview = bench_.preview;
        const bool excerpt_in_view = preview.excerpt_is_current() && page(TabId::Coefficients)->isVisible();
        mark->setVisible(preview.outdated() && preview.outcome() && !excerpt_in_view);
        coefficients_->sheet().set_faded(preview.outdated() && !excerpt_in_view);
    });
    connect(&bench_.preview, &Preview::outdated_changed, this,
            [this, delay] { delay->start(bench_.preview.outdated() ? outdated_delay_ms : 0); });
    const auto check_again = [delay] { delay->start(0); };
    connect(&bench_.preview, &Preview::excerpt_changed, this, check_again);
    connect(&bench_.view, &View::tab_changed, this, check_again);
    return mark;
}

void TabArea::show_tab() {
    const int index = stack_->indexOf(page(bench_.view.tab()));
    show_activity(bench_.view.tab());
    stack_->setCurrentIndex(index);
    for (int each = 0; each < stack_->count(); ++each) {
        // Otherwise the largest tab would set the least size of all.
        stack_->widget(each)->setSizePolicy(each == index
                                                ? QSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding)
                                                : QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored));
    }
    show_panes();
    if (!enlarged_) {
        stack_->currentWidget()->setFocus();
    }
}

void TabArea::show_panes() {
    const View& view = bench_.view;
    const Tab& shown = tab(view.tab());
    const Tab::Controls controls = shown.controls();
    const bool inspects = controls.testFlag(Tab::Inspection);
    const bool times = controls.testFlag(Tab::Timings) && view.is_open(Pane::Timings);
    middle_->setVisible(!enlarged_);
    timings_->setVisible(times);
    inspector_button_->setVisible(inspects);
    inspector_->setVisible(inspects && (enlarged_ || view.is_open(Pane::Inspector)));
    contrast_->setVisible(controls.testFlag(Tab::Colours) && view.is_open(Pane::Contrast));
    display_->offer(controls);
    display_->setVisible(controls != Tab::Controls() || shown.subject() == Tab::Subject::Filters);
    bench_.preview.set_timings_shown(times);
}

}  // namespace scatterscope::ui
