#include "ui/profiler/benchmark_form.h"

#include "engine/pipeline/catalogue.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

BenchmarkForm::BenchmarkForm(const Document& document, const ImageLibrary& library)
    : document_(document), library_(library) {
    for (const BenchmarkPreset& preset : benchmark_presets()) {
        workload_->addItem(qt(preset.title));
    }
    workload_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    workload_->setMinimumContentsLength(18);
    workload_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    for (const int depth : {18, 50}) {
        rival_->addItem(QString("the front of ResNet-%1").arg(depth),
                        QString("net:model=resnet%1,stride=8").arg(depth));
        rival_->addItem(QString("all of ResNet-%1").arg(depth), QString("net:model=resnet%1").arg(depth));
    }
    for (const double seconds : {0.2, 1.0, 3.0, 10.0, 60.0}) {
        seconds_->addItem(brief(seconds) + " s each", seconds);
    }
    seconds_->setCurrentIndex(1);
    start_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    forecast_->setWordWrap(false);

    QHBoxLayout* const first =
        row_of({new QLabel("Time"), {workload_, 100}, beside_, rival_, new QLabel("on")});
    for (const Backend& backend : backends()) {
        QCheckBox* const box = backends_.emplace_back(
            make_switch(qt(backend.name), qt(backend.name),
                        plain_tip(qt(backend.available() ? backend.description : backend.unavailable))));
        box->setChecked(backend.available() && backend.name != "reference");  // It is slow by design.
        box->setEnabled(backend.available());
        first->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &BenchmarkForm::forecast);
    }
    first->addStretch(1);
    setLayout(column_of(
        {first, row_of({start_, seconds_, sweeps_->adder(), backward_, indices_, nullptr, forecast_}),
         sweeps_},
        QMargins()));

    connect(&document, &Document::edited, this, &BenchmarkForm::offer_sweeps);
    connect(&document, &Document::image_changed, this, &BenchmarkForm::offer_sweeps);
    connect(workload_, &QComboBox::currentIndexChanged, this, [this](int index) {
        // They were chosen for other work, and a preset is a standard one.
        sweeps_->clear();
        rival_->setCurrentIndex(0);
        rival_->setEnabled(index == 0);
        offer_sweeps();
    });
    connect(rival_, &QComboBox::currentIndexChanged, this, &BenchmarkForm::forecast);
    connect(sweeps_, &SweepEditor::edited, this, &BenchmarkForm::forecast);
    connect(sweeps_, &SweepEditor::submitted, this, &BenchmarkForm::submitted);
    offer_sweeps();
}

void BenchmarkForm::set_start_action(QAction* action) {
    start_->setDefaultAction(action);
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
        benchmark.base.masked = image->options.masks();
        benchmark.base_cases = {
            {image->values.shape(), document_.request(image->signature, benchmark.base.masked).steps}};
    }
    if (benchmark.base_cases.empty() || benchmark.base_cases.front().steps.empty()) {
        throw Refusal("there is nothing to time; open an image and tick a step, or choose a preset");
    }
    if (rival_->currentIndex() > 0 && document_.kind() == InputKind::Image) {
        benchmark.add_rival(parse_step(rival_->currentData().toString().toStdString()));
    }
    sweeps_->add_to(benchmark);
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

double BenchmarkForm::seconds() const {
    return seconds_->currentData().toDouble();
}

void BenchmarkForm::offer_sweeps() {
    std::vector<Step> steps;
    if (workload_->currentIndex() == 0) {
        for (const auto& [step, enabled] : document_.entries()) {
            if (enabled) {
                steps.push_back(step);
            }
        }
    } else {
        for (const Benchmark::BaseCase& base_case :
             benchmark_presets()[workload_->currentIndex() - 1].base_cases) {
            steps.insert(steps.end(), base_case.steps.begin(), base_case.steps.end());
        }
    }
    const InputKind kind = workload_->currentIndex() == 0 ? document_.kind() : kind_of(steps);
    workload_->setItemText(0, worded_for(document_.kind(), "This image and these settings"));
    beside_->setVisible(kind == InputKind::Image);
    rival_->setVisible(kind == InputKind::Image);
    sweeps_->offer(steps, kind);
    forecast();
}

void BenchmarkForm::forecast() {
    try {
        forecast_->setText("The next benchmark has " + counted(std::ssize(benchmark().cases()), "run"));
    } catch (const Refusal&) {
        forecast_->clear();  // Starting it gives the reason.
    }
}

}  // namespace scatterscope::ui
