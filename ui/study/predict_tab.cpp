#include "ui/study/predict_tab.h"

#include <numeric>

#include "ui/controls/images.h"
#include "ui/document/step_words.h"
#include "ui/explorer/signal_strips.h"
#include "ui/explorer/volume_slices.h"
#include "ui/study/map_overlay.h"

namespace scatterscope::ui {
namespace {

QString share_of(double share) {
    return QString::number(100 * share, 'f', 0) + "%";
}

QString model_in_words(const Prediction& prediction) {
    const Model& model = *prediction.model();
    QStringList steps;
    std::ranges::transform(model.steps, std::back_inserter(steps),
                           [](const Step& step) { return step_in_words(step); });
    const QString name =
        QString("%1, on %2,")
            .arg(is_made(prediction.file()) ? "The model" : QFileInfo(prediction.file()).fileName(),
                 steps.empty() ? "plain pixels" : steps.join(" → "));
    if (model.classes.empty()) {
        return name + " finds anomalies. A score over 1 is unlike anything in its good examples.";
    }
    const QString classes = name + " knows " + counted(std::ssize(model.classes), "class");
    if (!model.score.contains("accuracy") || !model.score["accuracy"].is_number()) {
        return classes + " that were painted.";
    }
    return classes + ". It was right on " +
           QString::number(100 * model.score["accuracy"].get<double>(), 'f', 1) +
           worded_for(kind_of(model.steps), "% of held-out images.");
}

QString progress_in_words(const Prediction& prediction) {
    if (prediction.runner.busy()) {
        return prediction.model() ? " Predicting…" : "Preparing the model…";
    }
    if (const auto& answers = prediction.answers()) {
        const auto unusual = std::ranges::count_if(answers->rows, &Predictions::Row::is_unusual);
        const QString images =
            "\n" + counted(std::ssize(answers->rows), noun_for(kind_of(prediction.model()->steps))) +
            (answers->rows.size() > 1 ? ", the most doubtful first." : ".");
        return images + (unusual > 0
                             ? QString(" Red marks the %1 unlike those that it learnt from.").arg(unusual)
                             : "");
    }
    return {};
}

QString concerns_in_words(const Prediction& prediction, const Study& study) {
    QStringList concerns(prediction.problem().isEmpty() ? 0 : 1, prediction.problem());
    if (prediction.model() && prediction.is_outdated_by(study.findings().score)) {
        concerns +=
            "The data set's labels or settings have changed since this model was trained. Model ▸ Train a "
            "model makes a new one.";
    }
    concerns +=
        concerns_in(prediction.answers() ? prediction.answers()->report : prediction.training_report());
    return concerns.join('\n');
}

/// The likeliest few classes, or the anomaly score.
QStringList answer_in_words(const Model& model, std::span<const float> answer) {
    constexpr std::size_t most_named = 3;
    if (model.classes.empty()) {
        return {(answer.back() > 1 ? "unusual, " : "usual, ") + QString::number(answer.back(), 'f', 2)};
    }
    std::vector<std::size_t> order(model.classes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t label) { return std::pair(-answer[label], label); });
    QStringList words;
    for (const std::size_t label : std::span(order).first(std::min(most_named, order.size()))) {
        words += qt(model.classes[label]) + " " + share_of(answer[label]);
    }
    return words;
}

struct Shown {
    Exhibit exhibit;
    bool can_be_mapped = false;
    Strip waveform;       ///< Of a recording, in place of the exhibit's scene.
    SlicedVolume slices;  ///< Likewise, of a volume.
};

Shown shown_of(const Model& model, const Request& where, const std::filesystem::path& file, Index page,
               bool mapped, const Job& job) {
    Image image = Predictor{model, where}.read(file);
    if (image.is_signal()) {
        return {.waveform = waveform_strip(LoadedImage::of(std::move(image), qt(file), {}), page, 0)};
    }
    if (kind_of(image.shape()) == InputKind::Volume) {
        return {.slices =
                    input_slices(LoadedImage::of(std::move(image), qt(file), {}), {.batch_index = page})};
    }
    const Tensor& values = image.values;
    page = std::min(page, values.shape()[0] - 1);
    const bool larger = values.rows() >= model.size[0] && values.columns() >= model.size[1] &&
                        values.rows() * values.columns() >= 2 * model.size[0] * model.size[1];
    Shown shown{{.scene = Scene::of(page_image(values, page))}, model.of_patches || larger};
    if (mapped && shown.can_be_mapped) {
        PatchMaker maker(model, where);
        QList<QColor> colours(std::ssize(model.classes));
        std::ranges::generate(colours, [label = 0]() mutable { return class_colour(label++); });
        lay_over(shown.exhibit, map_places(model, maker, values, page, job), qt_list(model.classes), colours);
    }
    return shown;
}

}  // namespace

PredictTab::PredictTab(const Viewing& viewing, const Prediction& prediction, const Study& study,
                       Camera& camera)
    : OutcomeView(viewing, "Predict", {}, Shows::OtherState),
      Tab(TabId::Predict, "P&redict", Subject::Answers),
      prediction_(prediction),
      study_(study),
      camera_(camera),
      slices_(new SliceCard("predicted_slices", *new SliceCursor(camera, this))) {
    auto* const sliced = new FigureWidget;
    sliced->setLayout(column_of({slices_}, QMargins()));
    found_->addWidget(widget_of(column_of({{gallery_, 1}, below_gallery_}, QMargins())));
    found_->addWidget(
        widget_of(column_of({{card_, 1}, {waveform_, 1}, {sliced, 1}, below_card_}, QMargins(8, 0, 0, 0))));
    waveform_->hide();
    sliced->hide();
    found_->setChildrenCollapsible(false);
    found_->setSizes({450, 450});
    setLayout(
        column_of({row_of({{facts_, 1}, save_}), concerns_, {no_model_, 1}, {no_inputs_, 1}, {found_, 1}},
                  QMargins(4, 2, 4, 4)));
    layout()->setAlignment(Qt::AlignTop);
    connect(&prediction, &Prediction::changed, this, &PredictTab::invalidate);
    connect(&study, &Study::changed, this, &PredictTab::invalidate);
    connect(overlay_, &QCheckBox::clicked, this, &PredictTab::show_image);
    connect(gallery_, &Gallery::chosen, this, [this](Index item) {
        chosen_ = order_[item];
        camera_.fit();
        show_image();
    });
}

void PredictTab::offer(const ModelActions& actions) {
    save_->setLayout(row_of({button_for(actions.save)}, QMargins()));
    no_model_->setLayout(
        invitation("There is no model yet. Train one from the score of a data set, or in Paint.\nOr open one "
                   "that was saved.",
                   {button_for(actions.open), button_for(actions.learn_good_examples)}));
    no_inputs_->setLayout(
        invitation("Drop new images or a folder here.",
                   {emphasised(button_for(actions.choose_folder)), button_for(actions.choose_images)}));
    below_gallery_->addWidget(button_for(actions.choose_folder, "Folder…"));
    QPushButton* const choose_files = button_for(actions.choose_images, "Images…");
    below_gallery_->addWidget(choose_files);
    worded_ = no_inputs_->children() + QList<QObject*>{choose_files};
    worded_.removeIf(std::not_fn(&QObject::isWidgetType));
    below_gallery_->addStretch(1);
    below_gallery_->addWidget(emphasised(button_for(actions.export_answers, "Export as CSV…")));
    below_card_->setLayout(row_of({{overlay_, 1}, button_for(actions.export_map)}, QMargins()));
}

QString PredictTab::manual_page() const {
    return model_ && model_->classes.empty() ? "models.md#anomalies" : "models.md";
}

/// A model of whole maps has no answer for a larger image, which can still be mapped.
std::filesystem::path PredictTab::shown_file() const {
    if (answers_) {
        return answers_->folder / answers_->rows[chosen_].source.file;
    }
    const QStringList& inputs = prediction_.inputs();
    return model_ && !prediction_.runner.busy() && inputs.size() == 1 && is_file(inputs.front())
               ? native(inputs.front())
               : "";
}

void PredictTab::refresh_state() {
    const std::shared_ptr<const Model> before = std::exchange(model_, prediction_.model());
    const bool busy = prediction_.runner.busy();
    if (model_ && (!before || before->steps != model_->steps || before->of_patches != model_->of_patches)) {
        // Steps that resize are for whole pictures, whatever their size.
        overlay_->setChecked(model_->of_patches || !starts_with_resize(model_->steps));
    }
    if (std::exchange(answers_, prediction_.answers()) != answers_) {
        show_answers();
    }
    facts_->setText((model_ ? model_in_words(prediction_) : QString()) + progress_in_words(prediction_));
    concerns_->show_text(concerns_in_words(prediction_, study_));
    reword(worded_, model_ ? kind_of(model_->steps) : InputKind::Image);
    save_->setVisible(model_ != nullptr);
    no_model_->setVisible(!model_ && !busy);
    no_inputs_->setVisible(model_ && !busy && shown_file().empty());
    found_->setVisible(!shown_file().empty());
    show_image();
}

void PredictTab::show_answers() {
    chosen_ = 0;
    camera_.fit();
    if (!answers_) {
        gallery_->show_items({}, 0, {});
        return;
    }
    found_->setSizes({answers_->rows.size() > 1 ? 450 : 1, 450});
    order_.resize(answers_->rows.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [this](Index row) {
        const std::vector<float>& answer = answers_->rows[row].answer;
        const bool by_anomaly = answers_->rows[row].is_unusual() || likeliest(answer) < 0;
        return std::pair(by_anomaly ? -answer.back() : answer[likeliest(answer)], row);
    });
    gallery_->show_items(
        std::make_shared<RowImages>(answers_->folder, reading_for(model_->steps, model_->reading)),
        std::ssize(order_), [answers = answers_, model = model_, order = order_](Index item) {
            const auto& [name, source, answer, unlike] = answers->rows[order[item]];
            const QStringList words = answer_in_words(*model, answer);
            return Gallery::Item{source, words.front() + "\n" + qt(name).section('/', -1),
                                 unlike.empty() ? qt(name) + "\n" + words.join(", ") : sentence(unlike),
                                 answers->rows[order[item]].is_unusual()};
        });
    gallery_->setCurrentIndex(gallery_->model()->index(0, 0));
}

void PredictTab::show_image() {
    const std::filesystem::path file = shown_file();
    if (file.empty()) {
        runner.stop();
        card_->show_exhibit({});
        return;
    }
    const Predictions::Row row =
        answers_ ? answers_->rows[chosen_] : Predictions::Row{file.filename().string()};
    in_background([file, page = row.source.page.value_or(0), model = model_, where = prediction_.where(),
                   mapped = overlay_->isChecked()](
                      const Job& job) { return shown_of(*model, where, file, page, mapped, job); },
                  [this, row, model = model_](Shown shown) {
                      // One label for a whole scene would say little beside its map.
                      const bool whole = !row.answer.empty() && shown.exhibit.key.empty();
                      shown.exhibit.title =
                          qt(row.name) + (whole ? ": " + answer_in_words(*model, row.answer).join(", ") : "");
                      shown.exhibit.details = whole && !row.unlike.empty() ? sentence(row.unlike) + "." : "";
                      card_->setVisible(shown.waveform.rows.empty() && !shown.slices.values);
                      slices_->parentWidget()->setVisible(shown.slices.values != nullptr);
                      shown.slices.title = shown.exhibit.title;
                      shown.slices.details = shown.exhibit.details;
                      slices_->show_slices(std::move(shown.slices));
                      waveform_->setVisible(!shown.waveform.rows.empty());
                      shown.waveform.title = shown.exhibit.title;
                      waveform_->show_strip(std::move(shown.waveform));
                      card_->show_exhibit(std::move(shown.exhibit), &camera_);
                      below_card_->setVisible(shown.can_be_mapped);
                  });
}

}  // namespace scatterscope::ui
