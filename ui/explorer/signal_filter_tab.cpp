#include "ui/explorer/signal_filter_tab.h"

#include <numbers>

#include <complex>
#include "engine/analysis/frequency_response.h"
#include "engine/steps/signal/scatter1d_step.h"
#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {
namespace {

QString filter_in_words(const SignalFilter& filter, Index number, const Axis& time) {
    const double spacing = time.placement.spacing;
    const double half_power_width = 2 * std::sqrt(std::numbers::ln2) * filter.sigma;
    const auto in_words = [&](double frequency) {
        return frequency_in_words(frequency / spacing, time.unit == "s");
    };
    return filter.xi > 0 ? QString("Wavelet n%1: %2, %3 wide")
                               .arg(number)
                               .arg(in_words(filter.xi), in_words(half_power_width))
                         : "Low-pass: up to " + in_words(half_power_width / 2);
}

Chart bank_chart(const std::vector<SignalFilter>& bank, Index order, const Axis& time) {
    constexpr int steps = 600;
    Chart chart{
        .title =
            QString("Order %1: %2 and the low-pass").arg(order).arg(counted(std::ssize(bank) - 1, "wavelet")),
        .kind = Chart::Kind::Curves,
        .keys = {frequency_label(order == 1 ? "Frequency" : "Modulation", time.unit == "s"), true},
        .values = {"Gain"},
        .has_legend = false};
    const double spacing = time.placement.spacing;
    const double lowest = bank.back().sigma / 2;
    const std::vector<FrequencyResponse> responses(bank.begin(), bank.end());
    for (Index number = 0; number < std::ssize(bank); ++number) {
        const FrequencyResponse& response = responses[number];
        const QString name = filter_in_words(bank[number], number, time);
        Chart::Series& series =
            chart.series.emplace_back(Chart::Series{.name = name,
                                                    .style = Chart::Style::Trace,
                                                    .colour = bank[number].xi > 0 ? 4 * (number % 2) : 1,
                                                    .marked = bank[number].xi == 0});
        for (std::size_t bin = 0; bin < response.gains.size(); ++bin) {
            if (const double frequency = response.first + response.spacing * static_cast<double>(bin);
                frequency >= lowest && frequency <= 0.5) {
                series.points.push_back(
                    {.key = frequency / spacing, .value = response.gains[bin], .tip = name, .id = number});
            }
        }
    }
    Chart::Series& sum = chart.series.emplace_back(
        Chart::Series{.name = "Sum of the squared gains", .style = Chart::Style::Trace, .colour = 6});
    for (int step = 0; step <= steps; ++step) {
        const double frequency = lowest * std::pow(0.5 / lowest, fraction_done(step, steps));
        double squares = 0;
        for (const FrequencyResponse& response : responses) {
            squares += std::pow(response.gain_at(frequency), 2);
        }
        sum.points.push_back({frequency / spacing, squares, sum.name + ": " + brief(squares)});
    }
    return chart;
}

Chart impulse_chart(const SignalFilter& filter, Index number, const Axis& time) {
    constexpr int steps = 500;
    const bool in_ms = time.unit == "s" && filter.duration() * time.placement.spacing < 0.3;
    const QString in_time = in_ms ? "Time (ms)" : "Time (s)";
    Chart chart{.title = filter_in_words(filter, number, time),
                .kind = Chart::Kind::Curves,
                .keys = {time.unit == "s" ? in_time : "Samples"},
                .values = {"Real part and modulus"},
                .series = {{.name = "real part", .style = Chart::Style::Trace, .marked = false},
                           {.name = "modulus", .style = Chart::Style::Trace, .colour = 2}},
                .has_legend = false};
    const double mean =
        filter.xi > 0 ? std::exp(-std::pow(filter.xi / filter.sigma, 2) / 2) : 0;  // A wavelet has none.
    for (int step = -steps; step <= steps; ++step) {
        const double samples = 3.5 * filter.duration() * step / steps;
        const std::complex<double> value =
            (std::polar(1.0, 2 * std::numbers::pi * filter.xi * samples) - mean) * filter.tap(samples) /
            filter.tap(0);
        const double key = samples * time.placement.spacing * (in_ms ? 1000 : 1);
        chart.series[0].points.push_back({key, value.real()});
        chart.series[1].points.push_back({key, std::abs(value)});
    }
    return chart;
}

}  // namespace

SignalFilterTab::SignalFilterTab(const Viewing& viewing, const Document& document)
    : OutcomeView(viewing, "Signal filters"),
      Tab(TabId::Filters, "&Filters", Subject::Filters),
      document_(document) {
    auto* const key = new PlainLabel(PlainLabel::Tone::Quiet,
                                     "Orange is the low-pass, and grey the sum of the squared gains, which "
                                     "dips where the filters leave a gap.");
    key->setIndent(4);
    auto* const figure = new FigureWidget;
    figure->setLayout(column_of(
        {{responses_[0], 1}, {row_of({{responses_[1], 1}, {filter_, 1}}, {}, 0), 1}, key}, QMargins(), 0));
    figure->add_part("Order 1", {responses_[0]});
    figure->add_part("Order 2", {responses_[1]});
    figure->add_part("One filter in time", {filter_});
    figure->add_part("Explanation", {key});
    setLayout(column_of({figure}, QMargins(0, 0, 4, 2)));
    for (std::size_t order = 0; order < responses_.size(); ++order) {
        connect(responses_[order], &ChartView::pointed, this,
                [this, order](qsizetype number) { show_filter(banks_[order], number); });
    }
    connect(&document, &Document::edited, this, &SignalFilterTab::invalidate);
    connect(&document, &Document::image_changed, this, &SignalFilterTab::invalidate);
}

void SignalFilterTab::refresh(const MapSet& /*maps*/) {
    std::vector<Step> steps;
    try {
        steps = document_.request(document_.input()).steps;
    } catch (const Refusal&) {
        return;  // The panel explains it, and the last filters stay.
    }
    banks_ = {};
    if (transform_of(steps).scatters_signals) {
        const Index position = position_of(StepRole::Transform, steps);
        time_ = trace(steps, document_.input())[position].columns();
        std::ranges::copy(signal_banks(steps[position].settings), banks_.begin());
        for (std::vector<SignalFilter>& bank : banks_) {
            bank.insert(bank.end(), &bank == banks_.data() || !bank.empty() ? 1 : 0,
                        signal_low_pass(steps[position].settings));
        }
    }
    responses_[1]->setVisible(!banks_[1].empty());
    filter_->setVisible(!banks_[0].empty());
    for (Index order = 0; order < 2; ++order) {
        responses_[order]->show_chart(banks_[order].empty()
                                          ? Chart{.placeholder = "Tick Scattering to see its filters."}
                                          : bank_chart(banks_[order], order + 1, time_));
    }
    if (!banks_[0].empty()) {
        const double wanted = view.settings().band * time_.placement.spacing;
        const auto nearest = std::ranges::min_element(
            banks_[0], {}, [wanted](const SignalFilter& each) { return std::abs(each.xi - wanted); });
        show_filter(banks_[0], wanted > 0 ? nearest - banks_[0].begin() : std::ssize(banks_[0]) / 3);
    }
}

void SignalFilterTab::show_filter(const std::vector<SignalFilter>& bank, Index number) {
    filter_->show_chart(impulse_chart(bank[number], number, time_));
}

}  // namespace scatterscope::ui
