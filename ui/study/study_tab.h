#pragma once

#include "ui/document/document.h"
#include "ui/document/study.h"
#include "ui/explorer/outcome_view.h"

class QAction;
class QComboBox;
class QLineEdit;
class QPushButton;
class QTabWidget;

namespace scatterscope::ui {

class ChartView;
class DiskView;
class HeatMap;
class PlainLabel;
class RemedyButtons;
class RowImages;

/// What a score assumes, with each sentence on a new line.
QString notes_of(const Score& score);

/// The first two principal components, with the image that is pointed at.
class ComponentTab : public OutcomeView {
public:
    ComponentTab(const Viewing& viewing, Study& study);

private:
    void refresh(const MapSet& maps) override;
    void show_image(Index row);
    void open_image(Index row);

    Study& study_;
    ChartView* plot_;
    PictureCard* card_;
    Study::Findings shown_;
    Index pointed_ = -1;
    std::shared_ptr<RowImages> images_;  ///< Only the reader's worker touches it.
    TaskRunner reader_;
};

/// The score with its confusion matrix, and the paths that part two groups.
class ScoreTab : public OutcomeView {
public:
    ScoreTab(const Viewing& viewing, const Study& study);

private:
    [[nodiscard]] QWidget* make_disks();
    void refresh(const MapSet& maps) override;
    void show_separation(const DataSet& rows, const std::vector<double>& gaps);

    const Study& study_;
    PlainLabel* accuracy_;
    HeatMap* confusion_;
    std::array<QComboBox*, 2> groups_;
    QComboBox* channel_;
    std::array<DiskView*, 2> disks_;
    ColourBar* bar_;
    PlainLabel* caption_;
    std::vector<std::string> names_;  ///< Of a channel's columns.
    std::vector<double> gaps_;
};

/// Accuracy against time, for the values of one setting after another.
class SweepTab : public OutcomeView {
public:
    SweepTab(const Viewing& viewing, Document& document, Study& study);

private:
    void refresh(const MapSet& maps) override;

    Document& document_;
    Study& study_;
    QComboBox* key_;
    QLineEdit* values_;
    QPushButton* start_;
    ChartView* chart_;
    PlainLabel* note_;
    std::vector<Trial> shown_;
};

/// The open data set, or the ways to open one.
class StudyTab : public QWidget, public Tab {
public:
    StudyTab(const Viewing& viewing, Document& document, Study& study);

    /// A button for each is shown while none is open.
    void offer(const QList<QAction*>& ways_to_open);

private:
    void show_state();

    const Study& study_;
    QWidget* invitation_;
    PlainLabel* facts_;
    PlainLabel* problem_;
    RemedyButtons* remedies_;
    QComboBox* reduction_;
    QTabWidget* tabs_;
};

}  // namespace scatterscope::ui
