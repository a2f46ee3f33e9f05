#include "ui/study/study_tab.h"

#include <QFileInfo>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString facts_of(const Study& study) {
    QStringList names;
    std::ranges::transform(study.sources().mid(0, 3), std::back_inserter(names),
                           [](const QString& path) { return QFileInfo(path).fileName(); });
    QString facts = names.join(", ") + (study.sources().size() > names.size() ? " and more" : "");
    if (const std::shared_ptr<const DataSet>& data = study.findings().data) {
        facts += QString(": %1 in %2, with %3 each.")
                     .arg(counted(data->rows(), "image"), counted(std::ssize(data->classes), "group"),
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
    if (!study.problem().message.isEmpty() || !study.findings().data) {
        return study.problem().message;
    }
    const FeatureReport report = study.findings().data->description.report();
    QStringList concerns;
    std::ranges::transform(report.notes, std::back_inserter(concerns), sentence);
    if (!report.skipped.empty()) {
        concerns += QString("Skipped %1. %2")
                        .arg(counted(std::ssize(report.skipped), "file"), sentence(report.skipped.front()));
    }
    return concerns.join('\n');
}

}  // namespace

StudyTab::StudyTab(const Viewing& viewing, Document& document, Study& study)
    : Tab(TabId::DataSet, "&Data set", Subject::Groups),
      study_(study),
      remedies_(new RemedyButtons(document)),
      reduction_(
          make_choice("reduce", "What each image's features are",
                      {"Mean of each map", "Logarithm of the means", "Isotropic summaries", "Whole maps"})) {
    setObjectName("Data set");
    for (QWidget* const each :
         std::initializer_list<QWidget*>{new ComponentTab(viewing, study), new ScoreTab(viewing, study),
                                         new SweepTab(viewing, document, study)}) {
        tabs_->addTab(each, each->objectName());
    }
    setLayout(column_of({row_of({{facts_, 1}, reduction_}),
                         problem_,
                         {remedies_, 0, Qt::AlignLeft},
                         {tabs_, 1},
                         {invitation_, 1}},
                        QMargins(4, 2, 4, 4)));
    connect(reduction_, &QComboBox::activated, this,
            [&document](int index) { document.apply("reduce", reduction_names.at(index)); });
    connect(&study, &Study::changed, this, &StudyTab::show_state);
    show_state();
}

void StudyTab::offer(const QList<QAction*>& ways_to_open) {
    auto* const buttons = row_of({nullptr});
    for (const QAction* const action : ways_to_open) {
        auto* const button = new QPushButton(action->text().remove('&'));
        button->setToolTip(action->toolTip());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
    }
    buttons->addStretch(1);
    auto* const words = new PlainLabel(
        PlainLabel::Tone::Normal,
        "Open or drop a data set, to see how its groups differ and which settings tell them apart.");
    words->setAlignment(Qt::AlignCenter);
    invitation_->setLayout(column_of({nullptr, words, buttons, nullptr}));
}

void StudyTab::show_state() {
    const Study& study = study_;
    remedies_->offer(study.problem().remedy);
    invitation_->setVisible(!study.is_open());
    tabs_->setVisible(study.is_open());
    facts_->show_text(study.is_open() ? facts_of(study) : QString());
    problem_->show_text(concerns_of(study));
    reduction_->setVisible(study.is_open() && !study.is_table());
    reduction_->setCurrentIndex(static_cast<int>(study.reduction()));
}

}  // namespace scatterscope::ui
