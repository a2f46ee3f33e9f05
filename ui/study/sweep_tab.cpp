#include <QComboBox>

#include "engine/core/text.h"
#include "ui/document/text.h"
#include "ui/study/study_tab.h"

namespace scatterscope::ui {
namespace {

constexpr int usual_values_role = Qt::UserRole + 1;

struct Setting {
    const char* title;
    const char* key;
    const char* values;
};

constexpr std::array<Setting, 6> settings{{{"Scales J", "J", "1, 2, 3, 4"},
                                           {"Angles L", "L", "2, 4, 6, 8"},
                                           {"Size", "size", "16, 32, 64"},
                                           {"Interpolation", "resize.mode", "nearest, linear, cubic, area"},
                                           {"Pooling mode", "pool.mode", "max, avg"},
                                           {"Pooled size", "pool.size", "1, 2, 4"}}};

constexpr std::array<Setting, 5> signal_settings{{{"Octaves J", "J", "5, 6, 7, 8"},
                                                  {"Per octave Q", "Q", "1, 4, 8, 12"},
                                                  {"Order", "order", "1, 2"},
                                                  {"Pooling mode", "pool.mode", "max, avg"},
                                                  {"Pooled frames", "pool.size", "1, 2, 4"}}};

constexpr std::array<Setting, 5> volume_settings{{{"Scales J", "J", "0, 1, 2, 3"},
                                                  {"Degrees L", "L", "1, 2, 3, 4"},
                                                  {"Powers", "powers", "1, 2, 1x2, 0.5x1x2"},
                                                  {"Order", "order", "1, 2"},
                                                  {"Finest width", "sigma", "1, 1.5, 2"}}};

std::span<const Setting> settings_for(InputKind kind) {
    return ForEachKind<std::span<const Setting>>{signal_settings, settings, volume_settings}[kind];
}

Chart chart_of(const std::vector<Trial>& trials, InputKind kind) {
    Chart chart{.kind = Chart::Kind::Curves,
                .keys = {worded_for(kind, "Time an image (ms), on a log scale"), true},
                .values = {"Accuracy (%)"},
                .placeholder = "Choose a setting and its values, and press Sweep."};
    Chart::Series best{"Best trade-offs", {}, Chart::Style::Mark};
    for (qsizetype id = 0; id < std::ssize(trials); ++id) {
        const Trial& trial = trials[id];
        if (!trial.score) {
            continue;
        }
        const double percent = 100 * trial.score->accuracy;
        const double spread = 100 * trial.score->spread;
        Chart::Point point{.key = trial.ms_per_image, .value = percent, .id = id};
        chart.values.label =
            QString("Accuracy (%), where chance is %1").arg(100 * trial.score->chance, 0, 'f', 1);
        point.tip = worded_for(kind, "%1: %2\nFrom %3, at %4 an image")
                        .arg(qt_list(trial.steps).join(' '), qt(trial.score->text()),
                             counted(trial.features, "feature"), duration(trial.ms_per_image));
        if (is_best_trade_off(trial, trials)) {
            best.points.push_back(point);
        }
        point.spread = {percent - spread, percent + spread};
        point.label = QString("%1, balanced %2%")
                          .arg(qt(trial.swept).section('.', 1))
                          .arg(100 * trial.score->balanced_accuracy, 0, 'f', 1);
        Chart::Series& series = chart.series_named(qt(trial.swept).section('=', 0, 0));
        series.style = Chart::Style::Dots;
        series.points.push_back(std::move(point));
    }
    if (!best.points.empty()) {
        chart.series.push_back(std::move(best));
    }
    return chart;
}

}  // namespace

SweepTab::SweepTab(const Viewing& viewing, Document& document, Study& study)
    : OutcomeView(viewing, "Sweep settings", {}, Shows::OtherState), document_(document), study_(study) {
    list_settings();
    values_->setAccessibleName("Its values, between commas");
    values_->setToolTip(values_->accessibleName());
    setLayout(column_of({row_of({key_, values_, start_, nullptr}), {chart_, 1}, note_}));
    connect(key_, &QComboBox::activated, this,
            [this](int index) { values_->setText(key_->itemData(index, usual_values_role).toString()); });
    connect(values_, &QLineEdit::returnPressed, start_, &QPushButton::click);
    connect(start_, &QPushButton::clicked, this, [this] {
        messages.attempt([this] {
            study_.sweep(
                Sweep::parse(
                    QString("%1=%2").arg(key_->currentData().toString(), values_->text()).toStdString()),
                document_);
        });
    });
    connect(chart_, &ChartView::clicked, this, [this](qsizetype id) {
        const Trial trial = shown_[id];
        if (messages.attempt([&] { document_.set_steps(parse_steps(trial.steps)); })) {
            emit messages.status("Took " + qt_list(trial.steps).join(' '));
        }
    });
    connect(&study_, &Study::changed, this, &SweepTab::invalidate);
}

void SweepTab::list_settings() {
    kind_ = study_.kind();
    key_->clear();
    for (const Setting& setting : settings_for(kind_)) {
        key_->addItem(setting.title, setting.key);
        key_->setItemData(key_->count() - 1, setting.values, usual_values_role);
    }
    values_->setText(settings_for(kind_).front().values);
}

void SweepTab::refresh_state() {
    if (kind_ != study_.kind()) {
        list_settings();
    }
    shown_ = study_.trials();
    start_->setEnabled(!study_.is_table());
    chart_->show_chart(chart_of(shown_, study_.kind()));
    QString note =
        "Each sweep starts from the current settings, and adds to the chart. Click a point to take its "
        "settings.";
    if (const auto skipped =
            std::ranges::find(shown_, false, [](const Trial& trial) { return trial.score.has_value(); });
        skipped != shown_.end()) {
        note += QString("\n%1 was skipped. %2.").arg(qt(skipped->swept), sentence(skipped->skipped));
    }
    for (const Trial& trial : shown_) {
        if (trial.score) {
            note += notes_of(*trial.score);
            break;
        }
    }
    note_->setText(study_.is_table()
                       ? worded_for(study_.kind(),
                                    "A sweep needs the images themselves. Open their folder, not a table.")
                       : note);
}

}  // namespace scatterscope::ui
