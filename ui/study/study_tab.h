#pragma once

#include <QAction>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

#include "ui/controls/common_widgets.h"
#include "ui/controls/remedy_buttons.h"
#include "ui/document/document.h"
#include "ui/document/row_images.h"
#include "ui/document/study.h"
#include "ui/explorer/outcome_view.h"
#include "ui/plots/chart_view.h"
#include "ui/study/gallery.h"
#include "ui/study/model_actions.h"
#include "ui/viewer/colour_bar.h"
#include "ui/viewer/disk_view.h"
#include "ui/viewer/heat_map.h"
#include "ui/viewer/picture_card.h"

namespace scatterscope::ui {

/// What a score assumes, with each sentence on a new line.
QString notes_of(const Score& score);

/// The first two principal components, with the image that is pointed at.
class ComponentTab : public OutcomeView {
public:
    ComponentTab(const Viewing& viewing, Study& study);

private:
    void refresh_state() override;
    void show_image(Index row);
    void open_image(Index row);

    Study& study_;
    ChartView* plot_ = new ChartView("components");
    PictureCard* card_ = new PictureCard("pointed");
    Study::Findings shown_;
    Index pointed_ = -1;
    std::shared_ptr<RowImages> images_;  ///< Only the reader's worker touches it.
    TaskRunner reader_;
};

/// The score, its confusion matrix and its mistakes, and the way on to new images.
class ScoreTab : public OutcomeView {
public:
    ScoreTab(const Viewing& viewing, Study& study);
    void offer(const ModelActions& actions);

private:
    void refresh_state() override;
    /// The images of a cell of the matrix or, for −1, all the mistakes.
    void show_cell(qsizetype cell);

    Study& study_;
    QHBoxLayout* heading_ = new QHBoxLayout;
    PlainLabel* accuracy_ = named("accuracy", new PlainLabel(PlainLabel::Tone::Strong));
    QPushButton* next_step_ = nullptr;
    QWidget* unlabelled_ = named("unlabelled", new QWidget);
    QWidget* found_ = nullptr;
    QList<QObject*> worded_;  ///< Those whose fixed texts speak of images.
    HeatMap* confusion_ = new HeatMap("confusion");
    PlainLabel* caption_ = named("mistakes_caption", new PlainLabel);
    QPushButton* all_mistakes_ = named("all_mistakes", new QPushButton("All mistakes"));
    Gallery* gallery_ = new Gallery("mistakes", 3);
    QHBoxLayout* below_gallery_ = new QHBoxLayout;
    Study::Findings shown_;
    qsizetype cell_ = -1;
    std::vector<Index> rows_;  ///< Of the gallery.
};

/// The paths that part two classes.
class DifferenceTab : public OutcomeView {
public:
    DifferenceTab(const Viewing& viewing, const Study& study);

private:
    [[nodiscard]] QWidget* make_disks();
    void refresh_state() override;
    void show_separation(const DataSet& rows, const std::vector<double>& gaps);
    void show_disks(const DataSet& rows, Index strongest, const ColourScale& scale);

    const Study& study_;
    PlainLabel* obstacle_ = new PlainLabel;
    std::array<QComboBox*, 2> classes_{make_choice("first_class", "The class to compare"),
                                       make_choice("second_class", "The class to compare it with")};
    QComboBox* channel_ = make_choice("score_channel", "The channel to compare");
    std::array<DiskView*, 2> disks_{new DiskView(1), new DiskView(2)};
    ColourBar* bar_ = new ColourBar;
    QWidget* for_images_ = new QWidget;
    HeatMap* bands_ = new HeatMap("separation_bands");  ///< Stands for the disks, for recordings and volumes.
    std::vector<Path> paths_;                           ///< Of its cells.
    PlainLabel* caption_ = named("separation", new PlainLabel(PlainLabel::Tone::Quiet));
    std::vector<std::string> names_;  ///< Of a channel's columns.
    std::vector<double> gaps_;
};

/// Accuracy against time, for the values of one setting after another.
class SweepTab : public OutcomeView {
public:
    SweepTab(const Viewing& viewing, Document& document, Study& study);

private:
    void refresh_state() override;

    void list_settings();

    Document& document_;
    Study& study_;
    QComboBox* key_ = make_choice("swept", "The setting to vary");
    QLineEdit* values_ = named("swept_values", new QLineEdit);
    QPushButton* start_ = named("start_sweep", new QPushButton("Sweep"));
    ChartView* chart_ = new ChartView("trials");
    PlainLabel* note_ = named("sweep_note", new PlainLabel(PlainLabel::Tone::Quiet));
    std::vector<Trial> shown_;
    InputKind kind_ = InputKind::Image;
};

/// The open data set, or the ways to open one.
class StudyTab : public QWidget, public Tab {
public:
    StudyTab(const Viewing& viewing, Document& document, Study& study);

    [[nodiscard]] QString manual_page() const override;

    /// A button for each is shown while none is open.
    void offer(const QList<QAction*>& ways_to_open);
    void offer(const ModelActions& actions);

private:
    void show_state();
    void show_columns();
    void choose_columns();

    Study& study_;
    ScoreTab* score_;
    QWidget* labels_button_ = new QWidget;
    QWidget* columns_ = new QWidget;
    QComboBox* label_column_ = make_choice("label_column", "The spreadsheet's column of labels");
    QComboBox* group_column_ = make_choice(
        "group_column",
        "A column such as the patient or the speaker. Its files are never both trained and tested on");
    QWidget* invitation_ = new QWidget;
    PlainLabel* facts_ = named("data_facts", new PlainLabel);
    PlainLabel* problem_ = named("data_problem", new PlainLabel(PlainLabel::Tone::Alert));
    RemedyButtons* remedies_;
    QComboBox* reduction_;
    QTabWidget* tabs_ = new QTabWidget;
};

}  // namespace scatterscope::ui
