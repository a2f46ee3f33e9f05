#pragma once

#include "ui/explorer/page.h"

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
class RowImages;

/// What a score assumes, with each sentence on a new line.
QString notes_of(const Score& score);

/// The first two principal components, with the image that is pointed at.
class ComponentPage : public Page {
public:
    explicit ComponentPage(Workbench& workbench);

private:
    void refresh(const MapSet& maps) override;
    void show_image(Index row);
    void open_image(Index row);

    ChartView* plot_;
    PictureCard* card_;
    Study::Findings shown_;
    Index pointed_ = -1;
    std::shared_ptr<RowImages> images_;  ///< Only the reader's worker touches it.
    TaskRunner reader_;
};

/// The score with its confusion matrix, and the paths that part two groups.
class ScorePage : public Page {
public:
    explicit ScorePage(Workbench& workbench);

private:
    [[nodiscard]] QWidget* make_disks();
    void refresh(const MapSet& maps) override;
    void show_separation(const DataSet& rows, const std::vector<double>& gaps);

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
class SweepPage : public Page {
public:
    explicit SweepPage(Workbench& workbench);

private:
    void refresh(const MapSet& maps) override;

    QComboBox* key_;
    QLineEdit* values_;
    QPushButton* start_;
    ChartView* chart_;
    PlainLabel* note_;
    std::vector<Trial> shown_;
};

/// The open data set, or the ways to open one.
class StudyPage : public QWidget {
public:
    explicit StudyPage(Workbench& bench);

    /// A button for each is shown while none is open.
    void offer(const QList<QAction*>& ways_to_open);

private:
    void show_state();

    Workbench& bench_;
    QWidget* invitation_;
    PlainLabel* facts_;
    PlainLabel* problem_;
    QComboBox* reduction_;
    QTabWidget* tabs_;
};

}  // namespace scatterscope::ui
