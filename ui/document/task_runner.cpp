#include "ui/document/task_runner.h"

#include "engine/pipeline/request.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

QString in_window_words(const std::string& message) {
    const QString text = qt(message);
    const qsizetype advice = text.lastIndexOf('\'') + 1;  // A quoted file name must stay as it is.
    const QString words =
        text.left(advice) +
        text.mid(advice)
            .replace(" --non-finite ", " Non-finite: ")
            .replace("a lower --log-floor or --reduce mean", "the mean, or --log-floor in scatterscope-cli")
            .replace("--reduce ", "")
            .replace(" --fits-rows ", " FITS rows: ")
            .replace("add --invert-mask", "choose Data ▸ Invert the mask")
            .replace("leave out --invert-mask", "untick Data ▸ Invert the mask")
            .replace(" --axes ", " Axes: ")
            .replace(" --colour ", " Colour: ");
    return words.left(1).toUpper() + words.mid(1);
}

Error Error::from(const std::exception& error) {
    if (const auto* const refusal = dynamic_cast<const StepRefusal*>(&error)) {
        return {qt(refusal->reason()), refusal->position(), refusal->key()};
    }
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {"Out of memory; lower M × N."};
    }
    return {in_window_words(error.what())};
}

void TaskRunner::take_turns(std::shared_ptr<BenchmarkGate> gate, BenchmarkGate::Role role) {
    gate_ = std::move(gate);
    role_ = role;
}

void TaskRunner::start(Task task) {
    worker_.submit([this, task = std::move(task), number = ++latest_](const std::atomic<bool>& stop) {
        run(task, number, stop);
    });
    set_busy(true);
    emit progressed(0);
}

void TaskRunner::stop() {
    ++latest_;
    worker_.cancel();
    set_busy(false);
}

void TaskRunner::run(const Task& task, std::uint64_t number, const std::atomic<bool>& stop) {
    const Deliver deliver = [this, number](std::function<void()> action) {
        const auto if_latest = [this, number, action = std::move(action)] {
            if (number == latest_) {
                action();
            }
        };
        QMetaObject::invokeMethod(this, if_latest, Qt::QueuedConnection);
    };
    int reported = 0;
    BenchmarkGate::Pass pass(*gate_, role_, {&stop, {}});
    const Job job(&stop, [&](double fraction) {
        pass.wait_for_turn();
        if (const int percent = static_cast<int>(100 * fraction);
            percent != std::exchange(reported, percent)) {
            deliver([this, percent] { emit progressed(percent); });
        }
    });
    try {
        pass.wait_for_turn();
        task(job, deliver);
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        deliver([this, error = Error::from(error)] { emit failed(error); });
    }
    deliver([this] { set_busy(false); });
}

void TaskRunner::set_busy(bool busy) {
    if (std::exchange(busy_, busy) != busy) {
        emit busy_changed();
    }
}

}  // namespace scatterscope::ui
