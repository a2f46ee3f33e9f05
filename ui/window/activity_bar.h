#pragma once

#include <QProgressBar>
#include <QStatusBar>

#include "engine/core/text.h"
#include "engine/core/timing.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"
#include "ui/window/workbench.h"

namespace scatterscope::ui {

/// Says what is under the cursor, what the workers are doing, and how the result on screen was computed.
class ActivityBar : public QStatusBar {
    Q_OBJECT

public:
    explicit ActivityBar(Workbench& bench) : bench_(bench) {
        activity_->setWordWrap(false);
        summary_->setWordWrap(false);
        summary_->setContentsMargins(12, 0, 0, 0);
        progress_->setFixedSize(120, fontMetrics().height() - 4);
        progress_->setTextVisible(false);
        addPermanentWidget(activity_);
        addPermanentWidget(progress_);
        addPermanentWidget(summary_);
        for (TaskRunner* const runner : bench.runners()) {
            connect(runner, &TaskRunner::busy_changed, this, &ActivityBar::show_activity);
            connect(runner, &TaskRunner::progressed, this,
                    [this, runner, clock = Stopwatch()](int percent) mutable {
                        clock = percent == 0 ? Stopwatch() : clock;
                        const auto runners = bench_.runners();
                        if (std::ranges::none_of(runners.begin(), std::ranges::find(runners, runner),
                                                 &TaskRunner::busy)) {
                            progress_->setValue(percent);
                            time_left_ = qt(format_time_left(clock.elapsed_ms(), percent / 100.0));
                        }
                        show_activity();
                    });
        }
        connect(&bench.preview, &Preview::outcome_changed, this, &ActivityBar::show_summary);
        connect(&bench.messages, &Messages::status, this, [this](const QString& text) { showMessage(text); });
        connect(&bench.view, &View::readout, this, [this, shown = QString()](const QString& text) mutable {
            // Leaving a picture must not wipe out a status.
            if (!text.isEmpty() || currentMessage() == shown) {
                showMessage(shown = text);
            }
        });
        show_activity();
    }

private:
    void show_activity() {
        const std::array<const char*, 10> words{
            bench_.exporting.busy() ? "Benchmarking, with the export paused" : "Benchmarking",
            "Sweeping",
            "Exporting",
            "Reading",
            "Reading",
            "Computing the data set",
            bench_.prediction.model() ? "Predicting" : "Training",
            "Synthesizing",
            bench_.preview.timing() ? "Timing the back ends" : "Computing",
            ""};
        const auto runners = bench_.runners();
        const QString activity = words.at(std::ranges::find_if(runners, &TaskRunner::busy) - runners.begin());
        activity_->show_text(activity.isEmpty() || time_left_.isEmpty() ? activity
                                                                        : activity + ", " + time_left_);
        progress_->setVisible(!activity.isEmpty());
    }

    void show_summary() {
        const Result& result = bench_.preview.outcome()->result;
        const Request& request = result.request;
        const Backend& backend = find_backend(request.backend);
        const std::string device = backend.device_name(request.device);
        QString summary = QString("Computed in %1 after %2 of set-up, on %3")
                              .arg(duration(result.compute_ms), duration(result.setup_ms),
                                   qt(device.empty() ? backend.name : backend.name + " (" + device + ")"));
        if (backend.devices.empty()) {
            summary += " with " + counted(request.threads, "thread");
        }
        summary_->setText(summary);
    }

    Workbench& bench_;
    PlainLabel* activity_ = new PlainLabel;
    QProgressBar* progress_ = new QProgressBar;
    PlainLabel* summary_ = new PlainLabel;
    QString time_left_;
};

}  // namespace scatterscope::ui
