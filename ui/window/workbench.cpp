#include "ui/window/workbench.h"

#include "ui/document/folder_sample.h"
#include "ui/document/input_files.h"
#include "ui/document/row_images.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

Workbench::Workbench(const std::vector<Step>& steps) : document(steps) {
    use_window_wording();
    profiler.runner().take_turns(gate, BenchmarkGate::Role::Benchmark);
    study.sweeping.take_turns(gate, BenchmarkGate::Role::Benchmark);
    preview.runner().take_turns(gate, BenchmarkGate::Role::Pausing);
    exporting.take_turns(gate, BenchmarkGate::Role::Pausing);
    synthesizing.take_turns(gate, BenchmarkGate::Role::Pausing);
    prediction.runner.take_turns(gate, BenchmarkGate::Role::Pausing);
    study.runner.take_turns(gate, BenchmarkGate::Role::Pausing);
    connect(&study, &Study::reopened, this, [this] {
        if (study.is_open() && !library.runner().busy()) {
            update_study();
        }
    });
    connect(&study, &Study::sampled, this, &Workbench::follow_sample);
    // The settings beside a data set must be those that it follows.
    connect(&view, &View::tab_changed, this, [this] {
        if (view.tab() == TabId::DataSet && study.findings().source && !library.runner().busy() &&
            study.kind() != document.kind()) {
            open_row(study.findings().data, 0);
        }
    });
    connect(&document, &Document::edited, this, &Workbench::follow_edit);
    connect(&library, &ImageLibrary::opening, this, &Workbench::recall_reading);
    connect(&library, &ImageLibrary::current_changed, this, [this](bool newly_opened) {
        // The settings that a data set has must not change with the row that is looked at.
        const Signature& input = library.current()->signature;
        document.fit_to(kind_of(study.sample()) == kind_of(input) ? study.sample() : input);
        document.set_input(input, newly_opened);
        recompute(live_ || !preview.outcome());
    });
    connect(&preview, &Preview::outcome_changed, this, [this, shown = QString()]() mutable {
        // One that was dismissed stays so while it is the same.
        if (const QString warning = qt_list(preview.outcome()->result.signature.warnings).join('\n');
            warning != std::exchange(shown, warning)) {
            emit messages.result_warning(warning);
        }
    });
    connect(&library.runner(), &TaskRunner::busy_changed, this, [this] {
        if (library.runner().busy()) {
            emit messages.error({});
        }
    });
    connect(&library, &ImageLibrary::refused, this, [this](const QString& message, const Remedy& remedy) {
        if (library.is_stale()) {
            recompute(false);
        }
        emit messages.error(message, remedy);
    });
    // A mask or an option that the image on screen cannot take may be just what the data set needs.
    connect(&library, &ImageLibrary::refused, &study, &Study::reopened, Qt::QueuedConnection);
    connect(&study, &Study::changed, this, [this] {
        if (study.findings().data && std::exchange(wants_first_row_, false) && !study.is_table()) {
            open_row(study.findings().data, 0);
        }
    });
    connect(&preview, &Preview::refused, &messages, &Messages::settings_error);
    connect(&study, &Study::row_wanted, this, &Workbench::open_row);
    for (const TaskRunner* const runner : {&exporting, &profiler.runner(), &study.sweeping, &row_reader_}) {
        connect(runner, &TaskRunner::failed, &messages, &Messages::report);
    }
    for (const TaskRunner* const runner : {&profiler.runner(), &study.sweeping}) {
        connect(runner, &TaskRunner::busy_changed, this, [this] {
            preview.set_paused(timing());
            if (timing()) {
                emit messages.error({});
            }
        });
    }
}

void Workbench::follow_edit(const Document::State& before) {
    Document::State now = document.state();
    emit messages.error({});
    study.set_reduction(now.reduction);
    if (now.reading != library.options()) {
        library.set_options(now.reading);  // The result follows once the image has been read again.
    }
    now.reading = before.reading;
    now.reduction = before.reduction;
    if (now != before) {
        recompute(live_);
    }
}

/// One recording's rate would resample the next, and its columns or axes misread it. So would a volume's
/// voxels. Arrays have no rate of their own, so a new one takes that as it is. So do the rows of a data set.
void Workbench::recall_reading(const QString& path) {
    const auto& current = library.current();
    if (!current || current->path == path || (study.is_open() && study.kind() != InputKind::Image)) {
        return;
    }
    InputOptions reading = document.state().reading;
    current->kind() != InputKind::Image ? void(readings_[current->path] = reading)
                                        : void(readings_.remove(current->path));
    const InputOptions own = readings_.value(path);
    reading.voxel_size = own.voxel_size;
    reading.stored_voxels = own.stored_voxels;
    if (readings_.contains(path) || is_signal_file(path)) {
        reading.sample_rate = own.sample_rate;
        reading.columns = own.columns;
        reading.axes =
            (reading.axes + own.axes).find_first_of("td") != std::string::npos ? own.axes : reading.axes;
    } else if (kind_of_file(path, reading.axes) != InputKind::Volume &&
               (reading.names_depth() || (!study.is_open() && kind_of_file(path, {}) == InputKind::Volume))) {
        reading.axes.clear();
    }
    document.set_reading(reading);
}

void Workbench::open_data_set(const QStringList& sources, const LabelOptions& labels) {
    if (InputOptions reading = document.state().reading; sources != study.sources()) {
        reading.sample_rate = 0;  // These were for other files.
        reading.voxel_size.clear();
        reading.stored_voxels.clear();
        document.set_reading(reading);
    }
    emit messages.error({});
    wants_first_row_ = true;
    study.open(sources, labels);
    view.set_tab(TabId::DataSet);
}

void Workbench::follow_sample(const QString& file) {
    update_study();
    if (document.fit_to(study.sample()) && document.kind() == study.kind()) {
        recompute(live_);
    }
    // If its steps are refused, there will be no first row to bring up their controls.
    const bool is_one_row = !file.isEmpty() && study.sample().axes.front().length == 1;
    if (is_one_row && document.kind() != study.kind() &&
        (std::exchange(wants_first_row_, false) || view.tab() == TabId::DataSet)) {
        library.open({file});
    }
}

void Workbench::update_study() {
    try {
        study.follow(document, library.options());
    } catch (const Refusal& refusal) {
        // Only the steps for the current kind of input have controls to show it beside.
        const bool in_view = study.kind() == document.kind();
        emit messages.settings_error(in_view ? Error::from(refusal) : Error{sentence(refusal.what())});
    }
}

void Workbench::open_row(const std::shared_ptr<const DataSet>& data, Index row) {
    row_reader_.start(
        [=, this, options = study.options()](const Job& /*job*/, const TaskRunner::Deliver& deliver) {
            deliver([this, path = RowImages(*data, options).file(data->description.source(row))] {
                library.open({path});
            });
        });
}

void Workbench::with_sample_of(const QString& folder, const std::function<void(const Signature&)>& use) {
    row_reader_.start(
        [=, this, options = library.options()](const Job& job, const TaskRunner::Deliver& deliver) {
            deliver([=, this, sample = sample_of_folder({folder}, options, {}, job).signature] {
                messages.attempt([&] { use(sample); });
            });
        });
}

Request Workbench::request() const {
    return document.request(library.current()->signature, library.current()->options.masks());
}

void Workbench::run() {
    emit messages.error({});
    recompute(true);
}

void Workbench::stop() {
    preview.stop();
    const TaskRunner* const spared = timing() ? &exporting : nullptr;
    for (TaskRunner* const runner : runners()) {
        if (runner != spared) {
            runner->stop();
        }
    }
    emit messages.status(preview.outdated() ? "Stopped. Press Run to compute these settings." : "Stopped");
}

void Workbench::set_live(bool live) {
    live_ = live;
    if (live && preview.outdated()) {
        run();
    }
}

void Workbench::recompute(bool now) {
    if (!library.current()) {
        return;
    }
    emit messages.settings_error({});
    emit messages.status({});
    if (now && study.is_open()) {
        update_study();  // Settings that do not fit the image on screen may still fit the data set.
    }
    try {
        const Request request = this->request();
        const Outline outline(request, library.current()->signature);
        emit messages.forecast(QString("Output %1, with about %2 of memory")
                                   .arg(qt(format_shape(outline.signatures.back().shape(), " × ")),
                                        qt(format_bytes(outline.bytes))));
        if (now && library.is_stale() && !library.runner().busy()) {
            library.open(
                {library.current()->path});  // That gives the result, or says again why there is none.
        } else if (now && !library.is_stale()) {
            preview.order({{request,
                            library.current(),
                            {view.settings().batch_index, view.settings().channel, view.visible}}});
            return;
        }
    } catch (const Refusal& refusal) {
        emit messages.forecast({});
        emit messages.settings_error(Error::from(refusal));
    }
    preview.order({});
}

}  // namespace scatterscope::ui
