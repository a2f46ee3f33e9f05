#include "ui/document/prediction.h"

#include "ui/document/input_files.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {

Prediction::Prediction(const Document& document) : document_(document) {
    connect(&runner, &TaskRunner::failed, this, [this](const Error& error) {
        problem_ = error.message;
        emit changed();
    });
    connect(&runner, &TaskRunner::busy_changed, this, &Prediction::changed);
    connect(&document, &Document::edited, this, [this](const Document::State& before) {
        if (before.reading != document_.state().reading) {
            ask_about(inputs_);
        }
    });
}

void Prediction::train(const Trainer& trainer, const QStringList& inputs,
                       const std::shared_ptr<const Score>& score) {
    file_.clear();
    score_ = score ? std::optional(std::weak_ptr(score)) : std::nullopt;
    load(
        [trainer](const Job& job) {
            Trained trained = trainer(job);
            trained.model.reading = kept(trained.model.reading);
            const QString path = store_model(trained.model, job);
            return std::pair(std::move(trained), path);
        },
        inputs);
}

void Prediction::open(const QString& path, const QStringList& inputs) {
    file_ = path;
    score_.reset();
    load([path](const Job& /*job*/) { return std::pair(Trained{Model::read(native(path))}, path); }, inputs);
}

void Prediction::load(const Loader& loader, const QStringList& inputs) {
    saved_ = model_ = nullptr;
    training_report_ = {};
    ask_about(inputs);
    runner.start([this, loader](const Job& job, const TaskRunner::Deliver& deliver) {
        auto [trained, path] = loader(job);
        deliver([this, model = std::make_shared<const Model>(std::move(trained.model)),
                 report = trained.trial.report, file = path] {
            saved_ = model;
            training_report_ = report;
            file_ = file;
            ask_about(inputs_);
        });
    });
}

void Prediction::ask_about(const QStringList& inputs) {
    inputs_ = inputs;
    answers_ = nullptr;
    problem_.clear();
    if (saved_) {
        Model own = *saved_;
        std::ranges::for_each(reading(),
                              [&](const auto& option) { own.reading.set(option.first, option.second); });
        model_ = std::make_shared<const Model>(std::move(own));
    }
    if (model_ && !inputs.empty()) {
        runner.start([this, paths = native_list(inputs), model = model_, request = where()](
                         const Job& job, const TaskRunner::Deliver& deliver) {
            deliver([this, answers = std::make_shared<const Predictions>(
                               Predictor{*model, request}.predict(paths, job))] {
                answers_ = answers;
                emit changed();
            });
        });
    }
    emit changed();
}

Request Prediction::where() const {
    const Document::State& state = document_.state();
    return {.backend = state.backend, .threads = state.threads, .device = state.device};
}

/// The window's mask is of the image on screen. A model cannot do without its colour, its sample rate or its
/// voxels.
Prediction::Reading Prediction::reading() const {
    Reading given =
        options_for_kind(saved_ ? kind_of(saved_->steps) : InputKind::Image, document_.state().reading)
            .given();
    std::erase_if(given, [this](const auto& option) {
        return option.first.ends_with("mask") ||
               (option.first == "colour" && saved_ && saved_->shape[0] > 1) ||
               (option.first == "voxel_size" && !saved_->reading.voxel_size.empty()) ||
               (option.first == "sample_rate" && saved_->reading.sample_rate > 0);
    });
    return given;
}

}  // namespace scatterscope::ui
