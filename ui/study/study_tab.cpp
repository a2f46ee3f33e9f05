#include "ui/study/study_tab.h"

#include <QListView>
#include <QStandardItemModel>
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString facts_of(const Study& study) {
    const QStringList names = file_names(study.sources().mid(0, 3));
    QString facts = names.join(", ") + (study.sources().size() > names.size() ? " and more" : "");
    if (const std::filesystem::path& table = study.labels().table; !table.empty()) {
        facts += ", labelled by " + qt(table.filename());
    }
    if (const std::shared_ptr<const DataSet>& data = study.findings().data) {
        facts +=
            QString(": %1%2, with %3 each.")
                .arg(counted(data->rows(), noun_for(study.kind())),
                     data->classes.size() > 1 ? " in " + counted(std::ssize(data->classes), "class") : "",
                     counted(data->columns(), "feature"));
    } else {
        facts += ".";
    }
    if (study.is_table()) {
        return facts + " A table does not follow the settings.";
    }
    if (study.outdated() && study.problem().message.isEmpty()) {
        facts += study.runner.busy() ? " Computing…" : " Stopped. Press Run to compute these settings.";
    }
    return facts;
}

QString concerns_of(const Study& study) {
    if (study.problem().remedy.key == "label_column" && study.labels().label_column.empty()) {
        return "Which column holds the labels? Choose it above.";
    }
    if (!study.problem().message.isEmpty() || !study.findings().data) {
        return study.problem().message;
    }
    return concerns_in(study.findings().data->description.report()).join('\n');
}

}  // namespace

StudyTab::StudyTab(const Viewing& viewing, Document& document, Study& study)
    : Tab(TabId::DataSet, "&Data set", Subject::Classes),
      study_(study),
      score_(new ScoreTab(viewing, study)),
      remedies_(new RemedyButtons(document)),
      reduction_(make_choice("reduce", "What the features of each are")) {
    setObjectName("Data set");
    for (QWidget* const each : std::initializer_list<QWidget*>{score_, new ComponentTab(viewing, study),
                                                               new DifferenceTab(viewing, study),
                                                               new SweepTab(viewing, document, study)}) {
        tabs_->addTab(each, each->objectName());
    }
    setLayout(column_of({row_of({{facts_, 1}, labels_button_, reduction_}),
                         columns_,
                         problem_,
                         {remedies_, 0, Qt::AlignLeft},
                         {tabs_, 1},
                         {invitation_, 1}},
                        QMargins(4, 2, 4, 4)));
    connect(reduction_, &QComboBox::activated, this,
            [&document](int index) { document.apply("reduce", reduction_names.at(index)); });
    auto* const forget = named("forget_labels", new QPushButton("Use subfolders"),
                               "Take the labels from the subfolders' names again");
    columns_->setLayout(row_of({new QLabel("Label column:"), label_column_,
                                new QLabel("  Hold out together:"), group_column_, forget, nullptr},
                               QMargins(), 6));
    for (QComboBox* const box : {label_column_, group_column_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(12);
        connect(box, &QComboBox::activated, this, &StudyTab::choose_columns);
    }
    connect(forget, &QPushButton::clicked, this, [this] { study_.open(study_.sources()); });
    connect(&study, &Study::changed, this, &StudyTab::show_state);
    show_state();
}

QString StudyTab::manual_page() const {
    constexpr std::array sections{"#the-score-and-the-mistakes", "#two-populations-with-a-mask",
                                  "#choosing-settings", "#choosing-settings"};
    return QString("data-sets.md") + (study_.is_open() ? sections.at(tabs_->currentIndex()) : "");
}

void StudyTab::offer(const QList<QAction*>& ways_to_open) {
    QList<QPushButton*> buttons;
    std::ranges::transform(ways_to_open, std::back_inserter(buttons),
                           [](QAction* action) { return button_for(action); });
    invitation_->setLayout(invitation(
        "Open or drop a folder of images, recordings or volumes, to see how well its classes can be told "
        "apart.\nTheir labels may be subfolders, or in a spreadsheet.",
        buttons));
}

void StudyTab::offer(const ModelActions& actions) {
    labels_button_->setLayout(row_of({button_for(actions.labels, "Spreadsheet of labels…")}, QMargins()));
    score_->offer(actions);
}

/// Until the table has been read, the columns are those that its refusal offers, or else those that were
/// there.
void StudyTab::show_columns() {
    const auto& source = study_.findings().source;
    const LabelTable* const table = source ? source->label_table.get() : nullptr;
    const Remedy& remedy = study_.problem().remedy;
    columns_->setVisible(!study_.labels().table.empty());
    if (table == nullptr && !remedy.key.ends_with("_column")) {
        return;
    }
    const QStringList columns = qt_list(table != nullptr ? table->columns : remedy.values);
    const LabelOptions& chosen = table != nullptr ? table->chosen : study_.labels();
    replace_items(*label_column_, QStringList{table != nullptr ? "(automatic)" : "(choose one)"} + columns);
    replace_items(*group_column_, QStringList{"(nothing)"} + columns);
    label_column_->setCurrentIndex(static_cast<int>(columns.indexOf(qt(chosen.label_column))) + 1);
    group_column_->setCurrentIndex(static_cast<int>(columns.indexOf(qt(chosen.group_column))) + 1);
}

void StudyTab::choose_columns() {
    const auto chosen = [](const QComboBox& box) {
        return box.currentIndex() > 0 ? box.currentText().toStdString() : "";
    };
    // The one other column of a table is taken for its labels, until it is chosen for its groups.
    const bool same = label_column_->currentIndex() == group_column_->currentIndex();
    study_.open(study_.sources(),
                {study_.labels().table, same ? "" : chosen(*label_column_), chosen(*group_column_)});
}

void StudyTab::show_state() {
    const Study& study = study_;
    remedies_->offer(study.problem().remedy);
    invitation_->setVisible(!study.is_open());
    tabs_->setVisible(study.is_open());
    facts_->show_text(study.is_open() ? facts_of(study) : QString());
    problem_->show_text(concerns_of(study));
    reduction_->setVisible(study.is_open() && !study.is_table());
    replace_items(
        *reduction_,
        worded_for(study.kind(), "Mean of each map,Logarithm of the means,Isotropic summaries,Whole maps")
            .split(','));
    const auto isotropic = static_cast<int>(Reduction::Isotropic);
    qobject_cast<QListView*>(reduction_->view())->setRowHidden(isotropic, study.kind() != InputKind::Image);
    qobject_cast<QStandardItemModel*>(reduction_->model())
        ->item(isotropic)
        ->setEnabled(study.kind() == InputKind::Image);
    reduction_->setCurrentIndex(static_cast<int>(study.reduction()));
    labels_button_->setVisible(!reduction_->isHidden());
    show_columns();
}

}  // namespace scatterscope::ui
