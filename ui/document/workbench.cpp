#include "ui/document/workbench.h"

#include "ui/document/row_images.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

Workbench::Workbench(const std::vector<Step>& steps) : document(steps) {
    profiler.runner().take_turns(gate, BenchmarkGate::Role::Benchmark);
    study.sweeping.take_turns(gate, BenchmarkGate::Role::Benchmark);
    preview.runner().take_turns(gate, BenchmarkGate::Role::Pausing);
    exporting.take_turns(gate, BenchmarkGate::Role::Pausing);
    synthesizing.take_turns(gate, BenchmarkGate::Role::Pausing);
    study.runner.take_turns(gate, BenchmarkGate::Role::Pausing);
    connect(&study, &Study::reopened, this, [this] {
        if (study.is_open() && !library.runner().busy()) {
            update_study();
        }
    });
    connect(&document, &Document::edited, this, [this] {
        emit error_message({});
        recompute(live_);
    });
    connect(&library, &ImageLibrary::current_changed, this, [this](bool another_file) {
        if (another_file) {
            document.fit_size_to(library.current()->values.rows(), library.current()->values.columns());
        }
        recompute(live_ || !preview.outcome());
    });
    connect(&library, &ImageLibrary::current_changed, this, [this, shown = QString()]() mutable {
        if (const QString warning = library.current()->warning; warning != std::exchange(shown, warning)) {
            emit warning_message(warning);
        }
    });
    connect(&library.runner(), &TaskRunner::busy_changed, this, [this] {
        if (library.runner().busy()) {
            emit error_message({});
        }
    });
    connect(&library, &ImageLibrary::refused, this, &Workbench::error_message);
    // A mask or an option that the image on screen cannot take may be just what the data set needs.
    connect(&library, &ImageLibrary::refused, &study, &Study::reopened, Qt::QueuedConnection);
    connect(&study, &Study::changed, this, [this] {
        if (study.findings().data && std::exchange(wants_first_row_, false) && !study.is_table()) {
            open_row(study.findings().data, 0);
        }
    });
    connect(&preview, &Preview::refused, this, &Workbench::settings_error);
    for (const TaskRunner* const runner : {&exporting, &profiler.runner(), &study.sweeping, &row_reader_}) {
        connect(runner, &TaskRunner::failed, this,
                [this](const Error& failure) { emit error_message(failure.message); });
    }
    for (const TaskRunner* const runner : {&profiler.runner(), &study.sweeping}) {
        connect(runner, &TaskRunner::busy_changed, this, [this] {
            if (!timing() && std::exchange(postponed_, false)) {
                recompute(true);
            }
        });
    }
}

void Workbench::open_data_set(const QStringList& sources) {
    emit error_message({});
    wants_first_row_ = true;
    study.open(sources);
    view.set_tab("Data set");
}

void Workbench::update_study() {
    try {
        study.follow(document.request_for_folder(), library.options());
    } catch (const Refusal& refusal) {
        emit settings_error(Error::from(refusal));
    }
}

void Workbench::open_row(const std::shared_ptr<const DataSet>& data, Index row) {
    row_reader_.start(
        [=, this, options = study.options()](const Job& /*job*/, const TaskRunner::Deliver& deliver) {
            deliver([this, path = RowImages(data, options).file(row)] { library.open({path}); });
        });
}

Request Workbench::request() const {
    return document.request(library.current()->values.shape(), library.current()->options.masks());
}

void Workbench::use_full_resolution() {
    emit view.actual_size_wanted();
    document.use_full_resolution();
}

void Workbench::run() {
    emit error_message({});
    recompute(true);
}

void Workbench::stop() {
    postponed_ = false;
    const TaskRunner* const spared = timing() ? &exporting : nullptr;
    for (TaskRunner* const runner : runners()) {
        if (runner != spared) {
            runner->stop();
        }
    }
    emit status_message(preview.outdated() ? "Stopped. Press Run to compute these settings." : "Stopped");
}

void Workbench::set_live(bool live) {
    live_ = live;
    if (live && preview.outdated()) {
        run();
    }
}

void Workbench::benchmark(const Benchmark& benchmark, double seconds, bool selects) {
    emit error_message({});
    profiler.start(benchmark, seconds, selects);
    postponed_ = postponed_ || (preview.outdated() && preview.runner().busy());
    preview.runner().stop();
}

void Workbench::set_baseline(std::shared_ptr<const Outcome> baseline) {
    baseline_ = std::move(baseline);
    emit baseline_changed();
}

bool Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        emit error_message(Error::from(error).message);
        return false;
    }
}

void Workbench::recompute(bool now) {
    if (!library.current()) {
        return;
    }
    emit settings_error({});
    emit status_message({});
    if (now && study.is_open()) {
        update_study();  // Settings that do not fit the image on screen may still fit the data set.
    }
    try {
        const Shape& input = library.current()->values.shape();
        const Request request = this->request();
        const Outline outline(request, input);
        emit forecast(QString("Output %1, with about %2 of memory")
                          .arg(qt(format_shape(outline.signatures.back().shape, " × ")),
                               qt(format_bytes(outline.bytes))));
        postponed_ = now && timing();
        if (now && !postponed_) {
            preview.update(request, library.current(),
                           {view.settings().batch_index, view.settings().channel, view.visible});
            return;
        }
    } catch (const Refusal& refusal) {
        emit forecast({});
        emit settings_error(Error::from(refusal));
    }
    preview.hold();
}

}  // namespace scatterscope::ui
