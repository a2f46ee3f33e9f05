#include "ui/document/study.h"

#include "ui/document/folder_sample.h"
#include "ui/document/input_files.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

bool names_a_table(const QString& path) {
    return ending_of(native(path)) == ".csv" || is_feature_table(native(path));
}

}  // namespace

QStringList concerns_in(const FeatureReport& report) {
    QStringList concerns;
    std::ranges::transform(report.notes, std::back_inserter(concerns), sentence);
    if (!report.skipped.empty()) {
        concerns += QString("Skipped %1. %2")
                        .arg(counted(std::ssize(report.skipped), "file"), sentence(report.skipped.front()));
    }
    return concerns;
}

std::pair<std::vector<Path>, bool> signal_paths_of(const DataSet& data) {
    const Index position = position_of(StepRole::Transform, data.steps);
    const Step& step = data.steps[position];
    // Resizing or pooling first may leave each recording at another rate.
    const double rate =
        position_of(StepRole::Geometry, data.steps) < position ? 0 : data.description.sample_rate();
    std::vector<Path> paths = step.definition->paths(step.settings, data.description.shape[1]);
    for (Path& path : paths) {
        std::ranges::for_each(path.wavelets,
                              [rate](Wavelet& wavelet) { wavelet.frequency *= rate > 0 ? rate : 1; });
    }
    return {std::move(paths), rate > 0};
}

Study::Study() {
    connect(&runner, &TaskRunner::failed, this, [this](const Error& error) {
        problem_ = error;
        emit changed();
    });
    connect(&runner, &TaskRunner::busy_changed, this, &Study::changed);
    reload_delay_.setSingleShot(true);
    reload_delay_.setInterval(300);  // Spreadsheets save in several steps.
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &reload_delay_, qOverload<>(&QTimer::start));
    connect(&reload_delay_, &QTimer::timeout, this, [this] { open(sources_, labels_); });
}

bool Study::is_data_set(const QString& path) {
    std::error_code ignored;
    return (is_directory(native(path), ignored) && !is_series_folder(path)) || names_a_table(path);
}

bool Study::is_table() const {
    return sources_.size() == 1 && names_a_table(sources_.front());
}

void Study::open(const QStringList& sources, const LabelOptions& labels) {
    runner.stop();
    labels_ = labels;
    reload_delay_.stop();
    std::ranges::for_each(watcher_.files(), [this](const QString& file) { watcher_.removePath(file); });
    if (is_file(qt(labels.table))) {
        watcher_.addPath(qt(labels.table));
    }
    sources_ = sources;
    sample_ = {};
    sampled_with_.reset();
    wanted_ = {};
    findings_ = {};
    problem_ = {};
    forget_trials();
    emit reopened();
    emit changed();
}

void Study::set_reduction(Reduction reduction) {
    if (std::exchange(reduction_, reduction) != reduction && !wanted_.inputs.empty()) {
        forget_trials();
        wanted_ = wanted_with(wanted_.request, wanted_.options);
        compute();
    }
}

void Study::want_surrogate(bool wanted) {
    wants_surrogate_ = wanted;
    if (!wanted || wanted_.inputs.empty() || is_table() || findings_.surrogate) {
        return;
    }
    if (runner.busy() || outdated_) {
        compute();
    } else {
        runner.start([this, wanted = wanted_](const Job& job, const TaskRunner::Deliver& deliver) {
            compute_surrogate(wanted, job, deliver);
        });
    }
}

void Study::take_sample(const InputOptions& options) {
    wanted_.inputs.clear();
    outdated_ = true;
    runner.start([this, sources = sources_, options, labels = labels_.table](
                     const Job& job, const TaskRunner::Deliver& deliver) {
        deliver([this, options, sample = sample_of_folder(sources, options, labels, job)] {
            sample_ = sample.signature;
            sampled_with_ = options;
            emit sampled(sample.file);
        });
    });
}

void Study::follow(const Document& document, const InputOptions& chosen) {
    if (is_open() && !is_table() && sampled_with_ != chosen) {
        take_sample(chosen);
        return;
    }
    const Request request = document.request_for_folder(sample_);
    const InputOptions options = options_for_kind(kind_of(sample_), chosen);
    const bool begun = !wanted_.inputs.empty();
    const bool whole = !outdated_ && (findings_.score || !findings_.no_score.isEmpty());
    const bool same = is_table() || (request == wanted_.request && options == wanted_.options);
    if (!is_open() || (begun && same && (whole || runner.busy()))) {
        return;
    }
    if (options != trial_options_) {
        forget_trials();
    }
    wanted_ = wanted_with(request, options);
    compute();
}

FeatureRequest Study::wanted_with(const Request& request, const InputOptions& options) const {
    // Logarithms and summaries are of scattering. Other steps may have their own logarithms.
    const bool fits = (transform_of(request.steps).scatters() && keeps_units(request.steps)) ||
                      reduction_ == Reduction::None;
    FeatureRequest wanted{.options = options, .reduction = fits ? reduction() : Reduction::Mean};
    wanted.request = request;
    wanted.labels = labels_;
    wanted.inputs = native_list(sources_);
    return wanted;
}

void Study::compute() {
    outdated_ = true;
    problem_ = {};
    const bool table = is_table();
    runner.start([this, wanted = wanted_, table, surrogate = wants_surrogate_ && !table](
                     const Job& job, const TaskRunner::Deliver& deliver) {
        const auto publish = [&](const std::function<void()>& keep) {
            deliver([this, keep] {
                keep();
                emit changed();
            });
        };
        const Job reading = job.part(0, 0.6);
        const auto source = table ? nullptr : std::make_shared<const FeatureSource>(wanted, reading);
        const auto data = std::make_shared<const DataSet>(
            table ? DataSet::read(wanted.inputs.front(), wanted.request.memory_limit, reading)
                  : DataSet::compute(*source, reading));
        publish([this, source, data, projection = std::make_shared<const Projection>(*data, job)] {
            findings_ = {.data = data, .projection = projection, .source = source};
            outdated_ = false;
        });
        try {
            publish(
                [this, score = std::make_shared<const Score>(*data, default_folds, wanted.request,
                                                             job.part(0.6, 1))] { findings_.score = score; });
        } catch (const Refusal& refusal) {
            publish([this, reason = sentence(refusal.what())] { findings_.no_score = reason; });
        }
        if (surrogate) {
            compute_surrogate(wanted, job, deliver);
        }
    });
    emit changed();
}

void Study::compute_surrogate(const FeatureRequest& wanted, const Job& job,
                              const TaskRunner::Deliver& deliver) {
    deliver([this, surrogate = std::make_shared<const DataSet>(DataSet::compute(wanted, job, true))] {
        findings_.surrogate = surrogate;
        emit changed();
    });
}

void Study::sweep(const Sweep& sweep, const Document& document) {
    if (!is_open() || is_table()) {
        throw Refusal("a sweep needs the images themselves; open a folder or stacks");
    }
    const InputOptions options = options_for_kind(kind_of(sample_), document.state().reading);
    const FeatureRequest wanted = wanted_with(document.request_for_folder(sample_), options);
    if (std::exchange(trial_options_, options) != options) {
        forget_trials();
    }
    std::erase_if(trials_, [](const Trial& earlier) { return !earlier.score; });
    sweeping.start([this, wanted, sweep](const Job& job, const TaskRunner::Deliver& deliver) {
        run_trials(wanted, {sweep}, {}, job, [&](Trial trial) {
            deliver([this, trial = std::move(trial)] {
                std::erase_if(trials_, [&](const Trial& earlier) { return earlier.steps == trial.steps; });
                trials_.push_back(trial);
                emit changed();
            });
        });
    });
}

void Study::forget_trials() {
    sweeping.stop();
    trials_.clear();
}

}  // namespace scatterscope::ui
