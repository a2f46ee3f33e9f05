#include "ui/controls/side_panel.h"

#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/controls/common_widgets.h"
#include "ui/controls/step_panel.h"

namespace scatterscope::ui {

SidePanel::SidePanel(Document& document, const Messages& messages, ImagePanel* image)
    : document_(document), scroller_(new QScrollArea), column_(new QVBoxLayout(new QWidget)) {
    column_->setContentsMargins(8, 6, 4, 0);
    column_->addWidget(image);
    column_->addStretch();
    scroller_->setWidget(column_->parentWidget());
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* const forecast = new PlainLabel;
    forecast->setObjectName("forecast");
    forecast->setContentsMargins(8, 0, 4, 2);
    forecast->setToolTip("The shape is images × channels × paths × rows × columns");
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(scroller_, 1);
    layout->addWidget(forecast);
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 37);
    connect(&messages, &Messages::forecast, forecast, &QLabel::setText);
    connect(&messages, &Messages::settings_error, this, &SidePanel::show_error);
    connect(&document, &Document::replaced, this, &SidePanel::read_document);
    read_document();
}

void SidePanel::read_document() {
    const std::vector<Document::Entry>& entries = document_.entries();
    const auto edits = [](const StepPanel* panel, const Document::Entry& entry) {
        return panel->objectName().toStdString() == entry.step.definition->name;
    };
    if (!std::ranges::equal(steps_, entries, edits)) {
        qDeleteAll(std::exchange(steps_, {}));
        for (int position = 0; position < std::ssize(entries); ++position) {
            column_->insertWidget(1 + position, steps_.emplace_back(new StepPanel(document_, position)));
            connect(steps_.back(), &StepPanel::full_resolution_wanted, this,
                    &SidePanel::full_resolution_wanted);
        }
    }
    std::ranges::for_each(steps_, &StepPanel::read_document);
}

void SidePanel::show_error(const Error& error) {
    for (StepPanel* const step : steps_) {
        step->show_error(error);
    }
    if (error.step) {
        // Once the layout has made room for the message.
        StepPanel* const step = steps_[*error.step];
        QTimer::singleShot(0, step, [this, step] { scroller_->ensureWidgetVisible(step, 0, 0); });
    }
}

}  // namespace scatterscope::ui
