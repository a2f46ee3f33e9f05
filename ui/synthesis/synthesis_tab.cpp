#include "ui/synthesis/synthesis_tab.h"

namespace scatterscope::ui {
namespace {

QSpinBox* make_count(const QString& name, const QString& help, int least, int most, int value) {
    auto* const box = named(name, new QSpinBox);
    box->setAccessibleName(help);
    box->setToolTip(help);
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    box->setFixedWidth(box->sizeHint().width());  // Room for its largest number.
    return box;
}

Chart loss_chart(const SynthesisFrame& frame) {
    constexpr Index most_points = 300;
    const Synthesis& synthesis = frame.synthesis();
    Chart chart{.kind = Chart::Kind::Curves,
                .keys = {"Iteration"},
                .values = {"Relative loss", true},
                .series = {{.name = "loss", .style = Chart::Style::Trace}},
                .has_legend = false};
    const Index stride = ceil_div(std::ssize(synthesis.losses), most_points);
    for (Index at = 0; at <= synthesis.iterations(); ++at) {
        if (at % stride == 0 || at == synthesis.iterations()) {
            chart.series.front().points.push_back(
                {static_cast<double>(at), synthesis.losses[at] / frame.report.white_noise_loss,
                 QString("Iteration %1: loss %2").arg(at).arg(brief(synthesis.losses[at]))});
        }
    }
    return chart;
}

}  // namespace

SynthesisTab::SynthesisTab(const Viewing& viewing, TaskRunner& synthesizing, Camera& camera)
    : OutcomeView(viewing, "Synthesis"),
      Tab(TabId::Synthesis, "S&ynthesis", Subject::Result, Pages),
      synthesizing_(synthesizing),
      camera_(camera),
      live_(synthesizing_),
      seed_(make_count("seed", "The seed of the noise", 0, std::numeric_limits<int>::max(), 0)),
      iterations_(
          make_count("iterations", "The number of iterations", 1, most_iterations, default_iterations)),
      switches_(widget_of(row_of({}))) {
    pause_->setMinimumWidth(pause_->sizeHint().width());
    refusal_->hide();
    iterations_->setSingleStep(50);
    auto* const reseed = named("reseed", new QPushButton("Reseed"), "Start again from other noise");
    switches_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* const figure = new FigureWidget;
    QHBoxLayout* const pictures = row_of({{cards_[0], 1}, {cards_[1], 1}, {cards_[2], 1}});
    figure->setLayout(column_of({{pictures, 2}, {losses_, 1}, state_}, QMargins(0, 4, 0, 4)));
    figure->add_part("Original", {cards_[0]});
    figure->add_part("Difference", {cards_[2]});
    figure->add_part("Loss", {losses_, state_});
    state_->setContentsMargins(4, 0, 4, 0);
    setLayout(column_of({row_of({pause_, reseed, new QLabel("  Seed"), seed_, new QLabel("  Iterations"),
                                 iterations_, nullptr, export_}),
                         switches_,
                         refusal_,
                         {figure, 1}},
                        QMargins(4, 0, 4, 0)));

    connect(pause_, &QPushButton::clicked, this,
            [this] { synthesizing_.busy() ? synthesizing_.stop() : go_on(); });
    connect(reseed, &QPushButton::clicked, seed_, &QSpinBox::stepUp);
    seed_->setWrapping(true);
    for (const QSpinBox* const box : {seed_, iterations_}) {
        connect(box, &QSpinBox::valueChanged, this, &SynthesisTab::restart);
    }
    connect(&live_, &LiveSynthesis::frame_changed, this, &SynthesisTab::show_frame);
    connect(&synthesizing_, &TaskRunner::busy_changed, this, &SynthesisTab::show_state);
    connect(&synthesizing_, &TaskRunner::failed, this, [this](const Error& error) {
        refusal_->show_text(error.message);
        live_.clear();
    });
    // The result that is on its way needs the cores, and will start this again.
    connect(&preview, &Preview::outdated_changed, this, [this] {
        if (preview.outdated()) {
            synthesizing_.stop();
        }
    });
}

void SynthesisTab::set_export_menu(QMenu* menu) {
    export_->setMenu(menu);
}

void SynthesisTab::refresh(const MapSet& maps) {
    const bool was_running = std::exchange(hidden_while_running_, false);
    if (outcome_ != preview.outcome() || page_ != maps.view().batch_index) {
        outcome_ = preview.outcome();
        page_ = maps.view().batch_index;
        list_switches();
        restart();
    } else if (was_running) {
        go_on();
    }
}

void SynthesisTab::hideEvent(QHideEvent* event) {
    OutcomeView::hideEvent(event);
    hidden_while_running_ = hidden_while_running_ || synthesizing_.busy();
    synthesizing_.stop();
    invalidate();
}

void SynthesisTab::list_switches() {
    std::set<Index> orders;
    std::set<Index> scales;
    for (const Path& path : outcome_->result.signature.paths) {
        orders.insert(path.order());
        for (const Wavelet& wavelet : path.wavelets) {
            scales.insert(wavelet.j);
        }
    }
    auto& row = dynamic_cast<QHBoxLayout&>(*switches_->layout());
    while (const std::unique_ptr<QLayoutItem> item{row.takeAt(0)}) {
        delete item->widget();
    }
    const auto add = [&](const QString& title, const std::set<Index>& all, std::set<Index>& omitted,
                         const std::function<QString(Index)>& label) {
        std::erase_if(omitted, [&](Index number) { return !all.contains(number); });
        row.addWidget(new QLabel(all.empty() ? "" : title + "s"));
        for (const Index number : all) {
            QCheckBox* const box = make_switch(title.toLower() + QString::number(number), label(number),
                                               "Switch it off to see what it carries");
            box->setChecked(!omitted.contains(number));
            row.addWidget(box);
            connect(box, &QCheckBox::clicked, this, [this, &omitted, number](bool matched) {
                matched ? void(omitted.erase(number)) : void(omitted.insert(number));
                restart();
            });
        }
        row.addSpacing(2 * fontMetrics().height());
    };
    const bool covariance = transform_of(outcome_->result.request.steps).lists_moments();
    add(covariance ? "Statistic" : "Order", orders, omission_.orders, [covariance](Index order) {
        return covariance ? QStringList{"mean", "P00, S1", "C01", "C11"}[order] : QString::number(order);
    });
    add("Scale", scales, omission_.scales, [](Index scale) { return QString("j%1").arg(scale); });
    row.addStretch();
}

void SynthesisTab::restart() {
    if (outcome_) {
        refusal_->show_text({});
        goal_ = iterations_->value();
        live_.start(outcome_, page_, omission_, seed_->value(), goal_);
    }
}

void SynthesisTab::go_on() {
    if (!live_.started()) {
        restart();
        return;
    }
    goal_ += live_.frame()->synthesis().iterations() >= goal_ ? iterations_->value() : 0;
    live_.resume(goal_);
}

void SynthesisTab::show_frame() {
    const SynthesisFrame* const frame = live_.frame().get();
    if (frame != nullptr && frame->original.scene.size != cards_[0]->exhibit().scene.size) {
        camera_.fit();
    }
    const std::array parts{&SynthesisFrame::original, &SynthesisFrame::result, &SynthesisFrame::difference};
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->show_exhibit(frame != nullptr ? frame->*parts[index] : Exhibit{}, &camera_);
    }
    show_state();
}

void SynthesisTab::show_state() {
    constexpr double least_chart_ms = 150;  // Drawing it takes longer than the pictures.
    const bool running = synthesizing_.busy();
    const SynthesisFrame* const frame = live_.frame().get();
    pause_->setText(running ? "Pause" : "Continue");
    export_->setEnabled(frame != nullptr);
    if (!running || frame == nullptr || since_chart_.elapsed_ms() > least_chart_ms) {
        losses_->show_chart(frame != nullptr ? loss_chart(*frame) : Chart{});
        since_chart_ = {};
    }
    if (frame == nullptr || !live_.started()) {
        state_->setText(running ? "Starting…" : "");
        return;
    }
    const Synthesis& synthesis = frame->synthesis();
    state_->setText(QString("%1. The loss is %2 of white noise's.%3")
                        .arg(running ? QString("Iteration %1 of %2").arg(synthesis.iterations()).arg(goal_)
                                     : sentence(synthesis.ending_in_words()),
                             brief(synthesis.losses.back() / frame->report.white_noise_loss, 2),
                             frame->report.texture || running
                                 ? ""
                                 : " For a new texture, use Covariance or a global average."));
}

}  // namespace scatterscope::ui
