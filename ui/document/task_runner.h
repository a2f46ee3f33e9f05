#pragma once

#include <QObject>
#include <QString>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/core/job.h"
#include "engine/core/shape.h"
#include "engine/pipeline/worker.h"
#include "ui/document/benchmark_gate.h"

namespace scatterscope::ui {

/// Something to tell the user, and where to tell it.
struct Error {
    QString message;
    std::optional<Index> step;  ///< Its position, if one step is at fault.
    std::string key;
    Remedy remedy;

    static Error from(const std::exception& error);
};

/// A message of the engine's, with a capital letter.
QString sentence(const std::string& message);

/// Has the engine speak of options by the window's controls.
void use_window_wording();

/// Runs tasks on a worker thread, the latest winning. Nothing that a replaced or stopped task sends arrives.
class TaskRunner : public QObject {
    Q_OBJECT

public:
    /// Runs a function on the window's thread, if the task is still the latest by then.
    using Deliver = std::function<void(std::function<void()>)>;
    using Task = std::function<void(const Job&, const Deliver&)>;

    /// Its tasks then wait for their turn as they start, and whenever they report progress. Call it first.
    void take_turns(std::shared_ptr<BenchmarkGate> gate, BenchmarkGate::Role role);

    void start(Task task);
    void stop();
    [[nodiscard]] bool busy() const { return busy_; }

signals:
    void busy_changed();
    void progressed(int percent);
    void failed(const scatterscope::ui::Error& error);

private:
    void run(const Task& task, std::uint64_t number, const std::atomic<bool>& stop);
    void set_busy(bool busy);

    std::uint64_t latest_ = 0;
    bool busy_ = false;
    std::shared_ptr<BenchmarkGate> gate_ = std::make_shared<BenchmarkGate>();
    BenchmarkGate::Role role_ = BenchmarkGate::Role::Pausing;
    Worker worker_;
};

}  // namespace scatterscope::ui
