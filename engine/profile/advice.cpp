#include "engine/profile/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "engine/backends/cpu/fft/factorisation.h"
#include "engine/backends/cpu/scatter/bundles/bundle_tables.h"
#include "engine/core/text.h"
#include "engine/pipeline/request.h"
#include "engine/profile/stages.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope {
namespace {

/// Each prime, with its power.
std::map<Index, std::size_t> prime_factors(Index number) {
    std::map<Index, std::size_t> factors;
    for (Index factor = 2; factor * factor <= number; ++factor) {
        for (; number % factor == 0; number /= factor) {
            ++factors[factor];
        }
    }
    if (number > 1) {
        ++factors[number];
    }
    return factors;
}

double fft_cost(Index length) {
    return cpu::Factorisation::cheapest(length).cost;
}

class Adviser {
public:
    explicit Adviser(const Run& run)
        : run_(run),
          steps_(parse_steps(run.workload.steps)),
          signatures_(trace(steps_, run.workload.shape)),
          transform_(position_of(StepRole::Transform, steps_)) {}

    std::vector<Advice> all() && {
        if (position_of(StepRole::Rival, steps_) < std::ssize(steps_)) {
            return {};
        }
        on_slow_sides();
        on_a_small_batch();
        on_set_up();
        on_gpu_copies();
        on_layout();
        return std::move(advice_);
    }

private:
    [[nodiscard]] bool scatters_images() const { return transform_of(steps_).scatters_images(); }
    [[nodiscard]] Shape plane() const { return signatures_[transform_].lengths(Axis::Role::Space); }

    /// The length of the transform's FFTs along a side. Zero if it refuses that side.
    [[nodiscard]] Index padded(Index side) const {
        try {
            if (scatters_images()) {
                return scatter_geometry(steps_[transform_].settings, {1, 1, side, side}).rows.padded;
            }
            trace({steps_[transform_]}, {1, 1, side, side});
            return side;
        } catch (const Refusal&) {
            return 0;
        }
    }

    /// Advice that was given already keeps its first reason.
    void add(Advice advice) {
        if (std::ranges::count(advice_, advice.change, &Advice::change) == 0) {
            advice_.push_back(std::move(advice));
        }
    }

    void add_batch(const std::string& reason, Index batch) {
        Workload work = run_.workload;
        work.shape[0] = batch;
        add({reason, fmt::format("a batch of {}", batch), "", work, run_.target});
    }

    void add_scatter_key(const std::string& reason, const std::string& key, const std::string& value,
                         const std::string& effect) {
        Workload work = run_.workload;
        work.steps[transform_] = steps_[transform_].with(key, value).text();
        add({reason, key + "=" + value, effect, work, run_.target});
    }

    /// The best side up to an eighth larger, so that no detail is lost, and its time over this side's. Each
    /// unit of an FFT's modelled cost takes `share_for_cost` of the work, and all of that grows with the
    /// area.
    [[nodiscard]] std::pair<Index, double> better_side(Index own, double share_for_cost) const {
        constexpr Index large_prime = 13;
        constexpr Index most_tried = 128;
        const Index length = padded(own);
        std::pair<Index, double> best(own, 1);
        if (prime_factors(length).rbegin()->first < large_prime) {
            return best;
        }
        for (Index side = own + 1; side <= own + std::min(own / 8, most_tried); ++side) {
            if (const Index other = padded(side); other > 0) {
                const double ratio = fraction_done(other, length) *
                                     (1 + share_for_cost * (fft_cost(other) - fft_cost(length)));
                best = ratio < best.second ? std::pair(side, ratio) : best;
            }
        }
        return best;
    }

    void on_slow_sides() {
        const bool resized =
            transform_ == 1 && starts_with_resize(steps_) && steps_[0].settings.get<Index>("dims") == 2;
        if (transform_ == std::ssize(steps_) || (transform_ > 0 && !resized) ||
            steps_[transform_].traits().tiled || plane().size() != 2) {
            return;
        }
        double fft_ms = 0;
        double work_ms = 0;
        for (const Stage& stage : run_.stages) {
            fft_ms += stage.key.name.find("FFT") != std::string::npos ? stage.ms : 0;
            work_ms += stage.key.is_work() ? stage.ms : 0;
        }
        Shape sides = plane();
        const Shape lengths{padded(sides[0]), padded(sides[1])};
        if (fft_ms <= 0 || std::ranges::min(lengths) < 2) {
            return;
        }
        const double share_for_cost = fft_ms / work_ms / (fft_cost(lengths[0]) + fft_cost(lengths[1]));
        double gain = 1;
        std::vector<std::string> causes;
        for (Index& side : sides) {
            const auto [better, ratio] = better_side(side, share_for_cost);
            const std::string cause =
                fmt::format("a side of {} needs FFTs of {}, where {} needs {}", side,
                            factorised(padded(side)), better, factorised(padded(better)));
            if (better != side && std::ranges::count(causes, cause) == 0) {
                causes.push_back(cause);
            }
            side = better;
            gain *= ratio;
        }
        if (gain > 0.87) {
            return;
        }
        Workload work = run_.workload;
        if (resized) {
            work.steps[0] = steps_[0]
                                .with("scale", {})
                                .with("size", sides[0] == sides[1] ? Shape{sides[0]} : sides)
                                .text();
        } else {
            std::ranges::copy(sides, work.shape.end() - 2);
        }
        add({fmt::format("An FFT is slow when its length has a large prime factor: {}. So the larger image "
                         "should be faster.",
                         fmt::join(causes, ", and ")),
             format_shape(sides, "×"), "the image has another size", work, run_.target});
    }

    void on_a_small_batch() {
        const Shape& shape = run_.workload.shape;
        if (run_.target.backend == "cpu" && scatters_images() && !run_.workload.masked) {
            const Index lanes = cpu::float32::scatter_kernels().lanes / run_.workload.width();
            if (cpu::float32::BundleTables::fit(scatter_geometry(steps_[transform_].settings, plane())) &&
                2 * shape[0] * shape[1] <= lanes) {
                add_batch(fmt::format("Small images are computed {} planes at a time, and this batch has {}. "
                                      "Each image of a larger batch should take less time.",
                                      lanes, shape[0] * shape[1]),
                          lanes * run_.target.threads);
                return;
            }
        }
        // On a busy machine, threads idle while they wait for one that has no core.
        if (const double idle = share_of(run_, idle_stage);
            idle > 0.25 && run_.target.threads > 1 && !lacked_cores(run_) &&
            std::ranges::none_of(run_.stages, [](const Stage& stage) {
                return stage.key.step == "mask" || stage.key.name == name_of(Phase::LayoutCopy, phase_names);
            })) {
            add_batch(fmt::format("The {} threads are idle for {:.0f}% of a call, for lack of work to share. "
                                  "Each {} of a larger batch should take less time.",
                                  run_.target.threads, 100 * idle, run_.workload.noun()),
                      shape[0] * std::max(run_.target.threads, 8));
        }
    }

    void on_set_up() {
        constexpr double noticeable_ms = 100;
        constexpr Index large_area = 1'000'000;
        const double calls = run_.setup_ms / run_.median_ms();
        if (run_.setup_ms < noticeable_ms) {
            return;
        }
        const std::string fact =
            fmt::format("Set-up takes {}, as long as {:.1f} calls.", format_duration(run_.setup_ms), calls);
        if (scatters_images() && !steps_[transform_].traits().tiled && element_count(plane()) > large_area &&
            calls > 0.5) {
            add_scatter_key(fact + " Tiles need only the filters of one tile.", "tile", "auto",
                            "tiles move the maps slightly");
        } else if (calls > 3) {
            add_batch(fmt::format("{} Keep the plan between calls, or share it among more {}s.", fact,
                                  run_.workload.noun()),
                      run_.workload.shape[0] * static_cast<Index>(std::min(std::ceil(calls), 64.0)));
        }
    }

    void on_gpu_copies() {
        const double computing = run_.compute_ms() / run_.median_ms();
        if (!run_.on_gpu() || computing > 0.5) {
            return;
        }
        const std::string fact = fmt::format(
            "The GPU computes for only {:.0f}% of a call, and the rest is copying. Arrays that stay on the "
            "GPU need no copies.",
            100 * computing);
        if (const StepTraits transform = transform_of(steps_);
            transform.scatters() && !transform.global && transform_ + 1 == std::ssize(steps_) &&
            element_count(signatures_.back().shape()) > element_count(run_.workload.shape)) {
            add_scatter_key(fact + " Most of it is the maps, and their means are far smaller.", "average",
                            "global", "each map becomes its mean");
        } else {
            add_batch(fact + " In a large batch, copying overlaps with computing.",
                      8 * run_.workload.shape[0]);
        }
    }

    void on_layout() {
        if (const double share = share_of(run_, name_of(Phase::LayoutCopy, phase_names)); share > 0.1) {
            Target target = run_.target;
            target.layout = layout_names.front();
            add({fmt::format("Changing the layout takes {:.0f}% of a call, and nchw needs no change.",
                             100 * share),
                 target.layout, "", run_.workload, target});
        }
    }

    const Run& run_;
    std::vector<Step> steps_;
    std::vector<Signature> signatures_;
    Index transform_;  ///< Its position, or the number of steps.
    std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advice_on(const Run& run) {
    try {
        element_count(run.workload.shape);
        return run.timed() && !run.external ? Adviser(run).all() : std::vector<Advice>();
    } catch (const Refusal&) {
        return {};
    }
}

const Run* trial_of(const Advice& advice, const Run& run, const RunSet& run_set) {
    const Run* found = nullptr;
    for (const RunSet::Entry& entry : run_set.entries()) {
        const Run& other = *entry.run;
        if (other.workload == advice.workload && other.target == advice.target &&
            other.machine.processor == run.machine.processor &&
            (found == nullptr || found->started_us != run.started_us)) {
            found = &other;
        }
    }
    return found;
}

std::string outcome_of(const Run& trial, const Run& run) {
    if (!trial.timed()) {
        return fmt::format("It was tried as {}, and skipped: {}.", trial.number(), trial.skipped);
    }
    return fmt::format("It was tried as {}. {} Set-up takes {}, against {}.", trial.number(),
                       Ratio(trial, run).in_words(run.number()), format_duration(trial.setup_ms),
                       format_duration(run.setup_ms));
}

std::string factorised(Index length) {
    constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::vector<std::string> factors;
    for (const auto& [prime, power] : prime_factors(length)) {
        factors.push_back(fmt::format("{}{}{}", prime, power >= 10 ? raised.at(power / 10) : "",
                                      power > 1 ? raised.at(power % 10) : ""));
    }
    const std::string product = fmt::to_string(fmt::join(factors, "·"));
    const std::string whole = std::to_string(length);
    return product.empty() || product == whole ? whole : whole + " = " + product;
}

}  // namespace scatterscope
