#include "ui/document/task_runner.h"

#include "engine/io/input_options.h"
#include "engine/pipeline/request.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

QString sentence(const std::string& message) {
    const QString words = qt(message);
    return words.left(1).toUpper() + words.mid(1);
}

void use_window_wording() {
    wording.option = [](const std::string& key) -> std::string {
        const auto found = std::ranges::find(reading_parameters(), key, &Parameter::key);
        if (found != reading_parameters().end()) {
            return found->label + ":";
        }
        static const std::map<std::string, std::string> controls{{"reduce", "reducing by"},
                                                                 {"label_column", "Label column:"},
                                                                 {"group_column", "Hold out together:"}};
        return controls.contains(key) ? controls.at(key)
                                      : "scatterscope-cli's --" + qt(key).replace('_', '-').toStdString();
    };
    wording.advice = [](const std::string& key, const std::vector<std::string>& values) {
        if (key == "invert_mask") {
            return std::string(values.front() == "true" ? "tick" : "untick") + " Data ▸ Invert the mask";
        }
        return "choose " + wording.option(key) + " " + list_alternatives(values);
    };
}

Error Error::from(const std::exception& error) {
    // A remedy may be for another step, so it goes to a banner.
    if (const auto* const refusal = dynamic_cast<const Refusal*>(&error);
        refusal != nullptr && !refusal->remedy().key.empty()) {
        return {.message = sentence(refusal->what()), .remedy = refusal->remedy()};
    }
    if (const auto* const refusal = dynamic_cast<const StepRefusal*>(&error)) {
        return {qt(refusal->reason().what()), refusal->position(), refusal->key()};
    }
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {"Out of memory; lower M × N."};
    }
    return {sentence(error.what())};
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
    BenchmarkGate::Ticket ticket(*gate_, role_, {&stop, {}});
    const Job job(&stop, [&](double fraction) {
        ticket.wait_for_turn();
        if (const int percent = static_cast<int>(100 * fraction);
            percent != std::exchange(reported, percent)) {
            deliver([this, percent] { emit progressed(percent); });
        }
    });
    try {
        ticket.wait_for_turn();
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
