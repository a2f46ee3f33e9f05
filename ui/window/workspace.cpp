#include "ui/window/workspace.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include "ui/controls/common_widgets.h"
#include "ui/explorer/compare_page.h"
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
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      coefficients_(new CoefficientPage(bench)),
      compare_(new ComparePage(bench, *compare_camera_)),
      synthesis_(new SynthesisPage(bench, *synthesis_camera_)),
      profiler_(new ProfilerPage(bench)),
      study_(new StudyPage(bench)),
      display_(new DisplayBar(bench)),
      inspector_(new Inspector(bench, *camera_)),
      timings_(new QuickTimings(bench.preview)) {
    for (QWidget* const page :
         std::initializer_list<QWidget*>{coefficients_, new FilterPage(bench), new DiskPage(bench),
                                         new SummaryPage(bench), compare_, profiler_, study_, synthesis_}) {
        pages_->addWidget(page);
        tabs_->addTab(page->objectName());
    }
    tabs_->setExpanding(false);
    middle_ = splitter_of(Qt::Vertical, pages_, timings_, {600, 125});
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(row_of({tabs_, nullptr, make_outdated_mark()}));
    layout->addWidget(display_);
    layout->addWidget(splitter_of(Qt::Horizontal, middle_, inspector_, {760, 330}), 1);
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
    connect(inspector_, &Inspector::enlarge_clicked, this, &Workspace::toggle_enlarged);
    connect(&coefficients_->sheet(), &SheetView::activated, this, &Workspace::toggle_enlarged);
    show_tab();
}

QStringList Workspace::tab_names() const {
    QStringList names;
    for (int index = 0; index < tabs_->count(); ++index) {
        names += tabs_->tabText(index);
    }
    return names;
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
    if (!inspector_->isVisible()) {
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
        for (SheetView* const sheet : findChildren<SheetView*>()) {
            sheet->set_faded(preview.outdated() && !excerpt_in_view);
        }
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
    tabs_->setCurrentIndex(index);
    pages_->setCurrentIndex(index);
    for (int page = 0; page < pages_->count(); ++page) {
        // Otherwise the largest page would set the least size of all.
        pages_->widget(page)->setSizePolicy(page == index
                                                ? QSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding)
                                                : QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored));
    }
    const QString name = tabs_->tabText(index);
    middle_->setVisible(!enlarged_);
    timings_->setVisible(name == "Coefficients");
    inspector_->setVisible(name == "Coefficients" || name == "Disk");
    display_->setVisible(name != "Profiler" && name != "Filters" && name != "Data set" &&
                         name != "Synthesis");
    bench_.preview.hold_timing(name == "Synthesis");
    if (!enlarged_) {
        pages_->currentWidget()->setFocus();
    }
}

}  // namespace scatterscope::ui
