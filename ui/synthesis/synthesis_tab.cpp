#include "ui/synthesis/synthesis_tab.h"

#include "ui/controls/images.h"

namespace scatterscope::ui {
namespace {

QSpinBox* make_count(const QString& name, const QString& help, int least, int most, int value) {
    auto* const box = named(name, new QSpinBox, help);
    box->setAccessibleName(help);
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

/// What stands in for a frame while an image cannot be repaired.
Exhibit data_exhibit(const MapSet& maps) {
    constexpr Index longest_side = 1024;
    const Tensor& values = maps.outcome().image->values;
    const Index planes = shown_planes(values);
    const ColourScale levels{
        display_range(plane_range(values, maps.view().batch_index * maps.channel_count(), planes)),
        ColourMap::Grey};
    const Index step = ceil_div(std::max(values.rows(), values.columns()), longest_side);
    Exhibit exhibit{"Data: " + maps.image_name(),
                    Scene::of(to_image(image_picture(values, maps.view().batch_index, levels, step))),
                    Legend::of_scale(levels)};
    exhibit.scene.missing = maps.missing();
    return exhibit;
}

/// A signal's scale stands for several wavelets, of either order.
QString bands_of_scale(const Signature& signature, Index scale) {
    std::set<double> frequencies;
    for (const Path& path : signature.paths) {
        if (path.order() > 0 && path.wavelets.back().j == scale) {
            frequencies.insert(path.wavelets.back().frequency);
        }
    }
    const bool in_hertz = signature.sample_rate() > 0;
    return QString("The wavelets from %1 to %2. ")
        .arg(frequency_in_words(*frequencies.begin(), in_hertz),
             frequency_in_words(*frequencies.rbegin(), in_hertz));
}

}  // namespace

SynthesisTab::SynthesisTab(const Viewing& viewing, Document& document, TaskRunner& synthesizing,
                           Camera& camera)
    : OutcomeView(viewing, "Synthesis"),
      Tab(TabId::Synthesis, "S&ynthesis", Subject::Result, Pages),
      document_(document),
      synthesizing_(synthesizing),
      camera_(camera),
      live_(synthesizing_),
      seed_(make_count("seed", "The seed of the noise", 0, std::numeric_limits<int>::max(), 0)),
      iterations_(
          make_count("iterations", "The number of iterations", 1, most_iterations, default_iterations)),
      switches_(widget_of(row_of({}))),
      strips_{new StripView("original_waveform", camera, 8), new StripView("original_bands", camera, 14),
              new StripView("result_waveform", camera, 8), new StripView("result_bands", camera, 14)} {
    pause_->setMinimumWidth(pause_->sizeHint().width());
    refusal_->hide();
    cautions_->hide();
    spectra_->hide();
    iterations_->setSingleStep(50);
    auto* const reseed = named("reseed", new QPushButton("Reseed"), "Start again from other noise");
    switches_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* const figure = new FigureWidget;
    displays_.image = widget_of(row_of({{cards_[0], 1}, {cards_[1], 1}, {cards_[2], 1}}));
    QWidget* const original = widget_of(column_of({{strips_[0], 2}, {strips_[1], 4}}, {}, 0));
    displays_.signal =
        widget_of(row_of({{original, 1}, {column_of({{strips_[2], 2}, {strips_[3], 4}}, {}, 0), 1}}, {}, 0));
    auto* const cursor = new SliceCursor(camera, this);
    slices_ = {new SliceCard("original_slices", *cursor), new SliceCard("result_slices", *cursor)};
    displays_.volume = widget_of(column_of({{slices_[0], 1}, {slices_[1], 1}}, QMargins(), 0));
    displays_.signal->hide();
    displays_.volume->hide();
    connect(cursor, &SliceCursor::pointed, &view, &View::readout);
    for (const StripView* const strip : strips_) {
        connect(strip, &StripView::pointed, this,
                [this](Index /*row*/, const QString& text) { emit view.readout(text); });
    }
    with_losses_ = column_of(
        {{displays_.image, 6}, {displays_.signal, 9}, {displays_.volume, 7}, {losses_, 3}, {spectra_, 4}},
        QMargins());
    figure->setLayout(column_of({{with_losses_, 1}, cautions_, state_}, QMargins(0, 4, 0, 4)));
    figure->add_part("Original", {cards_[0], original, slices_[0]});
    figure->add_part("Difference", {cards_[2]});
    figure->add_part("Loss", {losses_});
    figure->add_part("Progress", {state_});
    figure->add_part("Spectra", {spectra_});
    state_->setContentsMargins(4, 0, 4, 0);
    cautions_->setContentsMargins(4, 0, 4, 0);
    setLayout(column_of({goal_bar_,
                         row_of({pause_, reseed, new QLabel("  Seed"), seed_, new QLabel("  Iterations"),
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
    connect(goal_bar_, &GoalBar::changed, this, &SynthesisTab::follow_goal);
    connect(&live_, &LiveSynthesis::frame_changed, this, &SynthesisTab::show_frame);
    connect(&synthesizing_, &TaskRunner::busy_changed, this, &SynthesisTab::show_state);
    connect(&synthesizing_, &TaskRunner::failed, this, [this](const Error& error) {
        refusal_->show_text(error.message);
        show_data_alone();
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

Tab::Controls SynthesisTab::controls() const {
    const Outcome* const outcome = preview.outcome().get();
    return outcome != nullptr && (outcome->kind() != InputKind::Image || repairs() ||
                                  outcome->image->values.shape()[1] != 3)
               ? Pages | Channels
               : Pages;
}

bool SynthesisTab::set_drawing(bool drawing) {
    const bool of_gaps = goal().kind == SynthesisGoal::Kind::FillGaps;
    drawing_ = drawing;
    camera_.brush = drawing && of_gaps;
    return of_gaps && isVisible();
}

SynthesisGoal SynthesisTab::goal() const {
    return document_.kind() != InputKind::Image ? SynthesisGoal() : goal_bar_->goal();
}

void SynthesisTab::follow_goal() {
    const SynthesisGoal::Kind kind = goal().kind;
    if (std::exchange(kind_, kind) != kind) {
        const QSignalBlocker quiet(iterations_);
        iterations_->setValue(kind == SynthesisGoal::Kind::RemoveNoise ? default_denoising_iterations
                                                                       : default_iterations);
        set_drawing(drawing_);
        synthesizing_.stop();
        live_.clear();
    }
    // Local maps cannot repair anything. The new result will start it.
    const auto is_global = [](const Document::Entry& entry) {
        return entry.enabled && entry.step.role() == StepRole::Transform && entry.step.traits().global;
    };
    if (repairs() && std::ranges::none_of(document_.entries(), is_global)) {
        document_.switch_on("covariance");
        return;
    }
    outcome_.reset();
    invalidate();
}

void SynthesisTab::refresh(const MapSet& maps) {
    const bool was_running = std::exchange(hidden_while_running_, false);
    const bool other_channel = controls().testFlag(Channels) && seen_as_.channel != maps.view().channel;
    if (outcome_ != preview.outcome() || seen_as_.batch_index != maps.view().batch_index || other_channel) {
        if (outcome_ && outcome_->kind() != maps.kind()) {
            omission_ = {};
            live_.clear();
        }
        outcome_ = preview.outcome();
        seen_as_ = maps.view();
        goal_bar_->setVisible(maps.kind() == InputKind::Image);
        for (const InputKind kind : input_kinds) {
            displays_[kind]->setVisible(kind == maps.kind());
        }
        // Two rows of slices need all the height.
        with_losses_->setDirection(maps.kind() == InputKind::Volume ? QBoxLayout::LeftToRight
                                                                    : QBoxLayout::TopToBottom);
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
    for (const Index scale : outcome_->is_signal() ? scales : std::set<Index>()) {
        QWidget* const box = switches_->findChild<QCheckBox*>("scale" + QString::number(scale));
        box->setToolTip(bands_of_scale(outcome_->signatures.back(), scale) + box->toolTip());
    }
}

void SynthesisTab::restart() {
    if (!outcome_) {
        return;
    }
    refusal_->show_text({});
    last_iteration_ = iterations_->value();
    if (goal().lacks_noise()) {
        synthesizing_.stop();
        show_data_alone();
    } else {
        live_.start(outcome_, seen_as_, goal(), omission_, seed_->value(), last_iteration_);
    }
}

void SynthesisTab::show_data_alone() {
    live_.clear();
    if (repairs() && outcome_) {
        cards_[0]->show_exhibit(data_exhibit({outcome_, seen_as_}));
    }
}

void SynthesisTab::go_on() {
    if (!live_.started()) {
        restart();
        return;
    }
    last_iteration_ += live_.frame()->synthesis().iterations() >= last_iteration_ ? iterations_->value() : 0;
    live_.resume(last_iteration_);
}

void SynthesisTab::show_frame() {
    const SynthesisFrame* const frame = live_.frame().get();
    const std::vector<Strip> strips =
        frame != nullptr && !frame->strips.empty() ? frame->strips : std::vector<Strip>(strips_.size());
    if (frame != nullptr && (frame->original.scene.size != cards_[0]->exhibit().scene.size ||
                             strips[0].recording.length != strips_[0]->strip().recording.length)) {
        camera_.fit();
    }
    for (std::size_t index = 0; index < strips_.size(); ++index) {
        strips_[index]->show_strip(strips[index]);
    }
    for (std::size_t index = 0; index < slices_.size(); ++index) {
        slices_[index]->show_slices(frame != nullptr ? frame->slices[index] : SlicedVolume());
    }
    const std::array parts{&SynthesisFrame::original, &SynthesisFrame::result, &SynthesisFrame::difference};
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->show_exhibit(frame != nullptr ? frame->*parts[index] : Exhibit{}, &camera_);
    }
    const bool denoises = goal().kind == SynthesisGoal::Kind::RemoveNoise;
    cards_[2]->setVisible(goal().kind != SynthesisGoal::Kind::FillGaps);
    losses_->setVisible(!denoises);
    spectra_->setVisible(denoises);
    QStringList cautions;
    for (const std::string& caution :
         frame != nullptr ? frame->report.cautions : std::vector<std::string>()) {
        cautions += sentence(caution) + ".";
    }
    cautions_->show_text(cautions.join(' '));
    show_state();
}

void SynthesisTab::show_state() {
    constexpr double least_chart_ms = 150;  // Drawing it takes longer than the pictures.
    const bool running = synthesizing_.busy();
    const SynthesisFrame* const frame = live_.frame().get();
    pause_->setText(running ? "Pause" : "Continue");
    export_->setEnabled(frame != nullptr && !frame->lacks_gaps);
    pause_->setEnabled(!goal().lacks_noise());
    if (!running || frame == nullptr || since_chart_.elapsed_ms() > least_chart_ms) {
        const bool denoises = goal().kind == SynthesisGoal::Kind::RemoveNoise;
        const Chart invitation{
            .placeholder =
                goal().lacks_noise()
                    ? "Describe the noise above: type its standard deviation, or load samples of it."
                    : ""};
        losses_->show_chart(frame != nullptr && !denoises && !frame->lacks_gaps ? loss_chart(*frame)
                                                                                : Chart{});
        spectra_->show_chart(frame != nullptr && denoises ? frame->spectra : invitation);
        since_chart_ = {};
    }
    if (frame == nullptr || !live_.started()) {
        state_->setText(running ? "Starting…" : "");
        return;
    }
    state_->setText(state_in_words(*frame));
}

QString SynthesisTab::state_in_words(const SynthesisFrame& frame) const {
    const Synthesis& synthesis = frame.synthesis();
    const SynthesisReport& report = frame.report;
    if (frame.lacks_gaps) {
        return "This image has no gaps. Press Draw gaps and drag over what is to be replaced, or load a "
               "mask.";
    }
    QString words =
        (synthesizing_.busy() ? QString("Iteration %1 of %2").arg(synthesis.iterations()).arg(last_iteration_)
                              : sentence(synthesis.ending_in_words())) +
        ".";
    if (const std::optional<NoiseModel>& noise = report.options.noise) {
        words += QString(" It uses %1. Little is removed where the field is the stronger.")
                     .arg(qt(noise->in_words()));
    } else {
        words += QString(" The loss is %1 of white noise's.")
                     .arg(brief(synthesis.losses.back() / report.white_noise_loss, 2));
    }
    if (report.kind == SynthesisKind::Reconstruction) {
        words += ForEachKind<const char*>{" For a new texture, set Scattering ▸ More ▸ Average to global.",
                                          " For a new texture, use Covariance or a global average.",
                                          " For a new texture, tick Scattering."}[frame.kind()];
    }
    if (report.options.repairs() && outcome_ &&
        report.original.map_size() != outcome_->image->signature.map_size()) {
        words += QString(" The result has %1 pixels; untick Resize to keep the image's own.")
                     .arg(qt(format_shape(report.original.lengths(Axis::Role::Space), " × ")));
    }
    return words;
}

}  // namespace scatterscope::ui
