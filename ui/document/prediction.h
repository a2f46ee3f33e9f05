#pragma once

#include "engine/models/prediction.h"
#include "engine/models/training.h"
#include "ui/document/document.h"
#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// The model in use, the images that it is asked about, and its answers.
class Prediction : public QObject {
    Q_OBJECT

public:
    explicit Prediction(const Document& document);

    using Trainer = std::function<Trained(const Job&)>;

    /// Each replaces the model, and asks the new one about `inputs`.
    void train(const Trainer& trainer, const QStringList& inputs,
               const std::shared_ptr<const Score>& score = {});
    void open(const QString& path, const QStringList& inputs);

    /// Files and folders.
    void ask_about(const QStringList& inputs);

    /// It has the `reading` options. Null until it has been trained or read.
    [[nodiscard]] const std::shared_ptr<const Model>& model() const { return model_; }
    /// A model that was trained here has one among the user's unsaved files.
    [[nodiscard]] const QString& file() const { return file_; }
    [[nodiscard]] const QStringList& inputs() const { return inputs_; }
    [[nodiscard]] const std::shared_ptr<const Predictions>& answers() const { return answers_; }
    [[nodiscard]] const FeatureReport& training_report() const { return training_report_; }
    [[nodiscard]] const QString& problem() const { return problem_; }

    /// Whether it was trained from a data set's score, and whether from another one than `score`.
    [[nodiscard]] bool is_of_data_set() const { return score_.has_value(); }
    [[nodiscard]] bool is_outdated_by(const std::shared_ptr<const Score>& score) const {
        return score && score_ && score_->lock() != score;
    }

    /// The window's back end, device and threads.
    [[nodiscard]] Request where() const;

    /// The keys and values of the window's reading options that take the place of the model's own.
    using Reading = std::vector<std::pair<std::string, std::string>>;
    [[nodiscard]] Reading reading() const;

    TaskRunner runner;

signals:
    void changed();

private:
    using Loader = std::function<std::pair<Trained, QString>(const Job&)>;
    void load(const Loader& loader, const QStringList& inputs);

    const Document& document_;
    std::shared_ptr<const Model> saved_;  ///< As its file has it.
    std::shared_ptr<const Model> model_;
    std::optional<std::weak_ptr<const Score>> score_;
    QString file_;
    QStringList inputs_;
    std::shared_ptr<const Predictions> answers_;
    FeatureReport training_report_;
    QString problem_;
};

}  // namespace scatterscope::ui
