#include "ui/profiler/benchmark_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include "engine/pipeline/catalogue.h"
#include "ui/controls/common_widgets.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

constexpr auto no_sweep = "nothing";

QString usual_values(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Switch) {
        return "false, true";
    }
    if (parameter.kind == Parameter::Kind::Real) {
        return "0.6, 0.8, 1";
    }
    QStringList values = qt_list(parameter.choices);
    for (int step = 0; parameter.kind == Parameter::Kind::Integer && step < 4 &&
                       parameter.minimum + step <= parameter.maximum;
         ++step) {
        values += brief(parameter.minimum + step);
    }
    if (values.empty()) {
        return parameter.key == "size" ? "64, 128, 256" : "1, 2, 3";
    }
    return values.join(", ");
}

}  // namespace

BenchmarkForm::BenchmarkForm(const Document& document, const ImageLibrary& library)
    : document_(document),
      library_(library),
      workload_(make_choice("workload", "What to time", {"This image and these settings"})),
      backward_(make_switch("backward", "Backward", "Time the backward pass too")),
      indices_(make_switch("indices", "Indices", "Have the last max pool compute its indices")),
      keep_(make_switch("keep", "Keep runs",
                        "Add to the runs so far, to compare different pipelines in one chart")),
      sweeps_{make_sweep_row("sweep"), make_sweep_row("second_sweep")} {
    for (const BenchmarkPreset& preset : benchmark_presets()) {
        workload_->addItem(qt(preset.title));
    }
    QHBoxLayout* const first = row_of({new QLabel("Time"), workload_, new QLabel("on")});
    for (const Backend& backend : backends()) {
        QCheckBox* const box = backends_.emplace_back(
            make_switch(qt(backend.name), qt(backend.name),
                        plain_tip(qt(backend.available() ? backend.description : backend.unavailable))));
        box->setChecked(backend.available());
        box->setEnabled(backend.available());
        first->addWidget(box);
    }
    first->addStretch(1);
    first->addWidget(backward_);
    first->addWidget(indices_);
    first->addWidget(keep_);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(first);
    layout->addLayout(row_of({new QLabel("Sweep"), sweeps_[0].key, sweeps_[0].values, new QLabel("and"),
                              sweeps_[1].key, sweeps_[1].values}));

    connect(&document, &Document::edited, this, &BenchmarkForm::list_sweep_keys);
    connect(&document, &Document::size_fitted, this, &BenchmarkForm::list_sweep_keys);
    connect(workload_, &QComboBox::activated, this, [this](int index) {
        findChild<QCheckBox*>("reference")->setChecked(index == 0);  // It would take minutes over a preset.
        list_sweep_keys();
    });
    list_sweep_keys();
    if (find_backend("cuda").available()) {
        sweeps_[0].key->setCurrentText("batch");  // So that one click shows where the GPU starts to win.
        suggest_values(sweeps_[0]);
    }
}

Benchmark BenchmarkForm::benchmark() const {
    Benchmark benchmark{.base = {.threads = document_.state().threads,
                                 .indices = indices_->isChecked(),
                                 .backward = backward_->isChecked(),
                                 .device = document_.state().device}};
    if (workload_->currentIndex() > 0) {
        benchmark.base_cases = benchmark_presets()[workload_->currentIndex() - 1].base_cases;
    } else if (const auto& image = library_.current()) {
        benchmark.input = {image, &image->values};
        benchmark.base_cases = {{image->values.shape(), document_.request(image->values.shape()).steps}};
    }
    if (benchmark.base_cases.empty() || benchmark.base_cases.front().steps.empty()) {
        throw Refusal("there is nothing to time; open an image and tick a step, or choose a preset");
    }
    for (const SweepRow& row : sweeps_) {
        if (row.key->currentIndex() > 0) {
            benchmark.sweeps.push_back(
                Sweep::parse((row.key->currentText() + "=" + row.values->text()).toStdString()));
        }
    }
    Sweep& chosen = benchmark.sweeps.emplace_back(Sweep{"backend"});
    for (const QCheckBox* const box : backends_) {
        if (box->isChecked()) {
            chosen.values.push_back(box->objectName().toStdString());
        }
    }
    if (chosen.values.empty()) {
        throw Refusal("tick at least one back end");
    }
    return benchmark;
}

bool BenchmarkForm::keeps_earlier_runs() const {
    return keep_->isChecked();
}

BenchmarkForm::SweepRow BenchmarkForm::make_sweep_row(const QString& name) {
    const SweepRow row{make_choice(name, "What to sweep. Batch and size are the input's, before any step."),
                       new QLineEdit};
    row.values->setObjectName(name + "_values");
    row.values->setAccessibleName("The values to sweep, with commas");
    connect(row.key, &QComboBox::activated, this, [this, row] { suggest_values(row); });
    connect(row.values, &QLineEdit::returnPressed, this, &BenchmarkForm::submitted);
    return row;
}

std::vector<Step> BenchmarkForm::steps() const {
    std::vector<Step> found;
    if (workload_->currentIndex() == 0) {
        for (const auto& [step, enabled] : document_.entries()) {
            if (enabled) {
                found.push_back(step);
            }
        }
        return found;
    }
    for (const Benchmark::BaseCase& base_case :
         benchmark_presets()[workload_->currentIndex() - 1].base_cases) {
        found.insert(found.end(), base_case.steps.begin(), base_case.steps.end());
    }
    return found;
}

void BenchmarkForm::list_sweep_keys() {
    QStringList keys = QStringList{no_sweep} + qt_list(sweep_keys(steps()));
    keys.removeOne("backend");
    for (const SweepRow& row : sweeps_) {
        replace_items(*row.key, keys);
        row.values->setEnabled(row.key->currentIndex() > 0);
    }
}

void BenchmarkForm::suggest_values(const SweepRow& row) const {
    QStringList threads;
    for (int count = 1; count < available_threads(); count *= 2) {
        threads += QString::number(count);
    }
    threads += QString::number(available_threads());
    QMap<QString, QString> usual{{"batch", "1, 4, 16"},
                                 {"size", "64, 128, 256, 512"},
                                 {"threads", threads.join(", ")},
                                 {"layout", "nchw, nhwc"}};
    for (const Step& step : steps()) {
        for (const Parameter& parameter : step.definition->parameters) {
            usual[qt(step.definition->name + "." + parameter.key)] = usual_values(parameter);
        }
    }
    row.values->setText(usual.value(row.key->currentText()));
    row.values->setEnabled(row.key->currentIndex() > 0);
}

}  // namespace scatterscope::ui
