#pragma once

#include <QGroupBox>
#include <QScrollArea>
#include <vector>

#include "ui/controls/common_widgets.h"
#include "ui/controls/step_panel.h"
#include "ui/document/document.h"
#include "ui/document/image_library.h"
#include "ui/document/messages.h"

namespace scatterscope::ui {

/// Chooses among the opened files, and how they become numbers.
class ImagePanel : public QGroupBox {
    Q_OBJECT

public:
    ImagePanel(Document& document, ImageLibrary& library, std::shared_ptr<BenchmarkGate> gate);

private:
    void list_files();

    ImageLibrary& library_;
    QComboBox* files_ = named("files", new QComboBox);
};

/// The image and the steps, in the order that the data goes through them, and what they will make.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    SidePanel(Document& document, const Messages& messages, ImagePanel* image) : document_(document) {
        column_->setContentsMargins(8, 6, 4, 0);
        column_->addWidget(image);
        column_->addStretch();
        scroller_->setWidget(column_->parentWidget());
        scroller_->setWidgetResizable(true);
        scroller_->setFrameShape(QFrame::NoFrame);
        scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* const forecast = named("forecast", new PlainLabel);
        forecast->setContentsMargins(8, 0, 4, 2);
        forecast->setToolTip("The shape is pages × channels × paths, and then the axes of space or time");
        setLayout(column_of({{scroller_, 1}, forecast}, QMargins(), 2));
        setMinimumWidth(fontMetrics().horizontalAdvance('0') * 37);
        connect(&messages, &Messages::forecast, forecast, &QLabel::setText);
        connect(&messages, &Messages::settings_error, this, &SidePanel::show_error);
        connect(&document, &Document::replaced, this, &SidePanel::read_document);
        read_document();
    }

signals:
    void full_resolution_wanted();

private:
    void read_document() {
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

    /// An error with no step clears the last one.
    void show_error(const Error& error) {
        for (StepPanel* const step : steps_) {
            step->show_error(error);
        }
        if (error.step && *error.step < std::ssize(steps_)) {
            // Once the layout has made room for the message.
            StepPanel* const step = steps_[*error.step];
            QTimer::singleShot(0, step, [this, step] { scroller_->ensureWidgetVisible(step, 0, 0); });
        }
    }

    Document& document_;
    QScrollArea* scroller_ = new QScrollArea;
    QVBoxLayout* column_ = new QVBoxLayout(new QWidget);
    std::vector<StepPanel*> steps_;
};

}  // namespace scatterscope::ui
