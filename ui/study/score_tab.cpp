#include <QSplitter>

#include "ui/document/text.h"
#include "ui/study/study_tab.h"

namespace scatterscope::ui {
namespace {

Grid confusion_of(const Score& score, const QStringList& classes, qsizetype selected, InputKind kind) {
    Grid grid{worded_for(kind, "Confusion matrix, in images"), "True class", "Predicted class", classes,
              classes};
    for (qsizetype truth = 0; truth < classes.size(); ++truth) {
        for (qsizetype guess = 0; guess < classes.size(); ++guess) {
            const Index count = score.confusion[truth][guess];
            grid.values.push_back(static_cast<double>(count));
            grid.cells.push_back(
                {QString::number(count),
                 count == 0 ? QString()
                            : QString("%1 of %2 taken for %3")
                                  .arg(counted(count, noun_for(kind)), classes[truth], classes[guess]),
                 std::ssize(grid.cells)});
        }
    }
    grid.scale = {{0, std::ranges::max(grid.values)}};
    grid.spells_values = true;
    grid.selected = selected;
    return grid;
}

QString accuracy_of(const Study& study) {
    const Study::Findings& found = study.findings();
    if (!found.score) {
        return !found.no_score.isEmpty()
                   ? "There is no score. " + found.no_score + "."
                   : QString(study.runner.busy() ? "Scoring…" : "There is no score yet.");
    }
    return worded_for(study.kind(), "A linear classifier on held-out images: ") + qt(found.score->text()) +
           "." + notes_of(*found.score);
}

}  // namespace

QString notes_of(const Score& score) {
    QString notes;
    for (const std::string& note : score.notes) {
        notes += "\n" + sentence(note) + ".";
    }
    return notes;
}

ScoreTab::ScoreTab(const Viewing& viewing, Study& study)
    : OutcomeView(viewing, "Score", {}, Shows::OtherState), study_(study) {
    auto* const splitter = new QSplitter;
    splitter->addWidget(confusion_);
    splitter->addWidget(widget_of(column_of(
        {row_of({{caption_, 1}, all_mistakes_}), {gallery_, 1}, below_gallery_}, QMargins(8, 0, 0, 0))));
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({400, 500});
    found_ = splitter;
    heading_->addWidget(accuracy_, 1);
    setLayout(column_of({heading_, {found_, 1}, {unlabelled_, 1}}));
    layout()->setAlignment(Qt::AlignTop);
    connect(&study_, &Study::changed, this, &ScoreTab::invalidate);
    connect(confusion_, &HeatMap::clicked, this,
            [this](qsizetype cell) { show_cell(cell == cell_ ? -1 : cell); });
    connect(all_mistakes_, &QPushButton::clicked, this, [this] { show_cell(-1); });
    connect(gallery_, &Gallery::activated, this, [this](const QModelIndex& item) {
        emit study_.row_wanted(shown_.data, rows_[item.row()]);
        view.set_tab(TabId::Coefficients);
    });
}

void ScoreTab::offer(const ModelActions& actions) {
    next_step_ = named("next_step", emphasised(button_for(actions.train, "Label new images ▸")));
    heading_->addWidget(next_step_, 0, Qt::AlignTop);
    auto* const hint =
        new PlainLabel(PlainLabel::Tone::Quiet, "Click a cell of the matrix to see its images.");
    below_gallery_->addWidget(hint, 1);
    below_gallery_->addWidget(button_for(actions.export_held_out, "Export predictions…"));
    unlabelled_->setLayout(invitation(
        "These images have no labels yet. Are their labels in a spreadsheet, or are they all good examples?",
        {emphasised(button_for(actions.labels, "Choose the spreadsheet…")),
         button_for(actions.train, "Find anomalies in other images ▸")}));
    worded_ = QList<QObject*>{next_step_, hint} + unlabelled_->children();
    worded_.removeIf(std::not_fn(&QObject::isWidgetType));
}

void ScoreTab::refresh_state() {
    const Study::Findings& found = study_.findings();
    const bool unlabelled = found.source && !found.source->label_table && found.data->classes.size() == 1;
    accuracy_->show_text(unlabelled ? QString() : accuracy_of(study_));
    unlabelled_->setVisible(unlabelled);
    reword(worded_, study_.kind());
    found_->setVisible(found.score != nullptr);
    next_step_->setVisible(found.score && found.source);
    if (found.score != shown_.score) {
        shown_ = {.data = found.data, .score = found.score};
        show_cell(-1);
    }
}

void ScoreTab::show_cell(qsizetype cell) {
    cell_ = cell;
    rows_.clear();
    if (!shown_.score) {
        gallery_->show_items({}, 0, {});
        return;
    }
    const DataSet& rows = *shown_.data;
    const Score& score = *shown_.score;
    const QStringList classes = qt_list(rows.classes);
    confusion_->show_grid(confusion_of(score, classes, cell, study_.kind()));
    all_mistakes_->setVisible(cell >= 0);
    rows_ =
        cell < 0 ? score.mistakes(rows) : score.taken_for(rows, cell / classes.size(), cell % classes.size());
    const QString mistakes = rows_.empty() ? worded_for(study_.kind(), "No image was mistaken.")
                                           : counted(std::ssize(rows_), "mistake") +
                                                 ", the most confident first. Those are often wrong labels.";
    caption_->setText(cell < 0 ? mistakes
                               : QString("%1 of %2, taken for %3.")
                                     .arg(counted(std::ssize(rows_), noun_for(study_.kind())),
                                          classes[cell / classes.size()], classes[cell % classes.size()]));
    gallery_->show_items(
        std::make_shared<RowImages>(rows, study_.options()), std::ssize(rows_), [this, classes](Index item) {
            const Index row = rows_[item];
            const QString& label = classes[shown_.data->label_of[row]];
            const QString guess =
                QString("%1 %2%").arg(classes[shown_.score->predicted[row]],
                                      QString::number(100 * shown_.score->confidence(row), 'f', 0));
            return Gallery::Item{
                shown_.data->description.source(row),
                label + "\n→ " + guess + "\n" + qt(shown_.data->description.files[row]).section('/', -1),
                QString("%1\nLabelled %2, and taken for %3.\nA double click opens it.")
                    .arg(qt(shown_.data->description.files[row]), label, guess)};
        });
}

}  // namespace scatterscope::ui
