#include "ui/window/workspace.h"

#include <QActionGroup>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include "ui/controls/common_widgets.h"
#include "ui/controls/theme.h"
#include "ui/explorer/compare_page.h"
#include "ui/explorer/contrast_pane.h"
#include "ui/explorer/display_bar.h"
#include "ui/explorer/inspector.h"
#include "ui/explorer/pages.h"
#include "ui/profiler/profiler_page.h"
#include "ui/study/study_page.h"
#include "ui/synthesis/synthesis_page.h"

namespace scatterscope::ui {
namespace {

// A result that arrives sooner replaces the old one without a flash of warning.
constexpr int outdated_delay_ms = 200;

struct Activity {
    const char* title;
    const char* icon;
    const char* help;
    QStringList tabs;
};

const std::array<Activity, 3>& all_activities() {
    static const std::array<Activity, 3> activities{
        {{"Explore",
          "explore",
          "Look into one image, and design its filters",
          {"Coefficients", "Filters", "Disk", "Summaries", "Compare", "Synthesis"}},
         {"Study", "study", "Tell the groups of a data set apart", {"Data set", "Summaries"}},
         {"Profile", "profile", "Time the back ends, and see where the time goes", {"Profiler"}}}};
    return activities;
}

DisplayBar::Controls controls_of(const QString& tab) {
    using enum DisplayBar::Control;
    const DisplayBar::Controls maps = Pages | Channels | Steps | Colours;
    return QMap<QString, DisplayBar::Controls>{{"Coefficients", maps | Sections | Timings},
                                               {"Disk", maps},
                                               {"Compare", maps},
                                               {"Summaries", Pages | Channels},
                                               {"Synthesis", Pages}}
        .value(tab);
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

Workspace::Workspace(Workbench& bench)
    : bench_(bench),
      camera_(new Camera),
      compare_camera_(new Camera),
      synthesis_camera_(new Camera),
      activities_(new QActionGroup(this)),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      coefficients_(new CoefficientPage(bench)),
      compare_(new ComparePage(bench, *compare_camera_)),
      synthesis_(new SynthesisPage(bench, *synthesis_camera_)),
      profiler_(new ProfilerPage(bench)),
      study_(new StudyPage(bench)),
      display_(new DisplayBar(bench)),
      inspector_(new Inspector(bench, *camera_)),
      contrast_(new ContrastPane(bench)),
      timings_(new QuickTimings(bench.preview)),
      inspector_button_(make_pane_button(bench.view, Pane::Inspector, Qt::ToolButtonIconOnly)) {
    for (QWidget* const page :
         std::initializer_list<QWidget*>{coefficients_, new FilterPage(bench), new DiskPage(bench),
                                         new SummaryPage(bench), compare_, profiler_, study_, synthesis_}) {
        pages_->addWidget(page);
    }
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    add_activities();
    middle_ = splitter_of(Qt::Vertical, pages_, timings_, {600, 110});
    QSplitter* const pictures = splitter_of(Qt::Horizontal, middle_, inspector_, {570, 420});
    pictures->setStretchFactor(0, 4);
    pictures->setStretchFactor(1, 3);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(row_of({make_pane_button(bench.view, Pane::Settings, Qt::ToolButtonIconOnly), tabs_,
                              nullptr, make_outdated_mark(), inspector_button_}));
    layout->addWidget(display_);
    layout->addWidget(pictures, 1);
    layout->addWidget(contrast_);
    // Last, so that they outlive the widgets that look through them.
    for (Camera* const camera : {camera_, compare_camera_, synthesis_camera_}) {
        camera->setParent(this);
    }

    connect(tabs_, &QTabBar::currentChanged, this,
            [this](int index) { bench_.view.set_tab(tabs_->tabText(index)); });
    connect(&bench.view, &View::tab_changed, this, [this] {
        enlarged_ = false;
        show_tab();
    });
    connect(&bench.view, &View::preferences_changed, this, &Workspace::show_panes);
    connect(&bench.study, &Study::reopened, this, &Workspace::show_panes);
    connect(inspector_, &Inspector::enlarge_clicked, this, &Workspace::toggle_enlarged);
    connect(&coefficients_->sheet(), &SheetView::activated, this, &Workspace::toggle_enlarged);
    show_tab();
}

QStringList Workspace::tab_names() const {
    QStringList names;
    for (int index = 0; index < pages_->count(); ++index) {
        names += pages_->widget(index)->objectName();
    }
    return names;
}

QList<QAction*> Workspace::activities() const {
    return activities_->actions();
}

void Workspace::add_activities() {
    for (const Activity& activity : all_activities()) {
        QAction* const action = activities_->addAction(icon_named(activity.icon), activity.title);
        action->setToolTip(activity.help);
        action->setCheckable(true);
        action->setData(activity.tabs.front());  // The tab that it last showed.
        connect(action, &QAction::triggered, this, [this, action] {
            bench_.view.set_tab(action->data().toString());
            show_tab();  // Two of them share a tab.
        });
    }
    activities().front()->setChecked(true);
}

void Workspace::show_activity(const QString& tab) {
    const auto& all = all_activities();
    qsizetype chosen = activities().indexOf(activities_->checkedAction());
    if (!all.at(chosen).tabs.contains(tab)) {
        chosen = std::ranges::find_if(all, [&](const Activity& each) { return each.tabs.contains(tab); }) -
                 all.begin();
    }
    activities()[chosen]->setChecked(true);
    activities()[chosen]->setData(tab);
    const QSignalBlocker quiet(tabs_);
    const QStringList& names = all.at(chosen).tabs;
    if (tabs_->count() != names.size() || tabs_->tabText(0) != names.front()) {
        while (tabs_->count() > 0) {
            tabs_->removeTab(0);
        }
        std::ranges::for_each(names, [this](const QString& name) { tabs_->addTab(name); });
    }
    tabs_->setCurrentIndex(static_cast<int>(names.indexOf(tab)));
}

Figure* Workspace::current_figure() const {
    QList<QWidget*> candidates = (enlarged_ ? inspector_ : pages_->currentWidget())->findChildren<QWidget*>();
    candidates.prepend(window()->focusWidget());
    for (QWidget* const widget : candidates) {
        if (widget != nullptr && widget->isVisible() && figure_around(widget) != nullptr) {
            return figure_around(widget);
        }
    }
    return nullptr;
}

Camera& Workspace::camera() const {
    if (pages_->currentWidget() == synthesis_) {
        return *synthesis_camera_;
    }
    return pages_->currentWidget() == compare_ ? *compare_camera_ : *camera_;
}

void Workspace::flip() {
    bench_.view.set_tab(compare_->objectName());
    compare_->flip();
}

void Workspace::toggle_enlarged() {
    if (inspector_button_->isHidden()) {
        bench_.view.set_tab(coefficients_->objectName());
    }
    enlarged_ = !enlarged_;
    show_tab();
}

QWidget* Workspace::make_outdated_mark() {
    auto* const mark =
        new PlainLabel(PlainLabel::Tone::Alert, "Outdated: these are not the current settings ");
    mark->setObjectName("outdated");
    mark->setWordWrap(false);
    mark->hide();
    auto* const delay = new QTimer(this);
    delay->setSingleShot(true);
    connect(delay, &QTimer::timeout, this, [this, mark] {
        const Preview& preview = bench_.preview;
        const bool excerpt_in_view = preview.excerpt_is_current() && coefficients_->isVisible();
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

void Workspace::show_tab() {
    const int index = std::max(static_cast<int>(tab_names().indexOf(bench_.view.tab())), 0);
    show_activity(tab_names()[index]);
    pages_->setCurrentIndex(index);
    for (int page = 0; page < pages_->count(); ++page) {
        // Otherwise the largest page would set the least size of all.
        pages_->widget(page)->setSizePolicy(page == index
                                                ? QSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding)
                                                : QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored));
    }
    show_panes();
    if (!enlarged_) {
        pages_->currentWidget()->setFocus();
    }
}

void Workspace::show_panes() {
    const View& view = bench_.view;
    const QString name = pages_->currentWidget()->objectName();
    DisplayBar::Controls controls = controls_of(name);
    if (name == "Summaries" && bench_.study.is_open()) {
        controls.setFlag(DisplayBar::Pages, false);
    }
    const bool inspects = name == "Coefficients" || name == "Disk";
    const bool times = controls.testFlag(DisplayBar::Timings) && view.is_open(Pane::Timings);
    middle_->setVisible(!enlarged_);
    timings_->setVisible(times);
    inspector_button_->setVisible(inspects);
    inspector_->setVisible(inspects && (enlarged_ || view.is_open(Pane::Inspector)));
    contrast_->setVisible(controls.testFlag(DisplayBar::Colours) && view.is_open(Pane::Contrast));
    display_->offer(controls);
    display_->setVisible(controls != DisplayBar::Controls() || name == "Filters");
    bench_.preview.hold_timing(!times);
}

}  // namespace scatterscope::ui
