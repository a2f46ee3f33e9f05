#pragma once

#include <QButtonGroup>
#include <QLineEdit>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {

/// What the Synthesis tab is to do with the image.
struct SynthesisGoal {
    enum class Kind : std::uint8_t { NewImage, FillGaps, RemoveNoise };

    [[nodiscard]] bool lacks_noise() const {
        return kind == Kind::RemoveNoise && noise_sigma.isEmpty() && noise_files.isEmpty();
    }

    Kind kind = Kind::NewImage;
    QString noise_sigma;  ///< As it was typed. It and the files exclude each other.
    QStringList noise_files;
};

/// Chooses a goal, and has the controls that it needs.
class GoalBar : public QWidget {
    Q_OBJECT

public:
    GoalBar();

    [[nodiscard]] const SynthesisGoal& goal() const { return goal_; }
    void choose(SynthesisGoal::Kind kind);
    void use_noise_samples(const QStringList& files);

    /// Gives a button to the commands that load a mask, draw on it and clear it, and that which loads samples
    /// of the noise.
    void offer(QAction* load_mask, QAction* draw_mask, QAction* clear_mask, QAction* load_noise);

signals:
    void changed();

private:
    void show_goal();

    SynthesisGoal goal_;
    QButtonGroup* kinds_ = new QButtonGroup(this);
    QLineEdit* sigma_;
    PlainLabel* files_ = named("noise_files", new PlainLabel(PlainLabel::Tone::Quiet));
    QWidget* for_gaps_;
    QWidget* for_noise_;
};

}  // namespace scatterscope::ui
