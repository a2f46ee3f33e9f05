#include "engine/synthesis/synthesizer.h"

#include <fmt/format.h>

#include <limits>

#include "engine/core/text.h"
#include "engine/render/colour_map.h"
#include "engine/synthesis/lbfgs.h"
#include "engine/synthesis/starting_noise.h"

namespace scatterscope {
namespace {

/// What the pipeline cannot see stays as it started, so a reconstruction starts from faint noise.
constexpr double reconstruction_noise = 0.25;

/// After so many, the effect of the noise is found anew.
constexpr Index iterations_of_a_round = 10;

struct NotFinite : std::exception {};

Shape shape_for(const SynthesisTarget& target, const Shape& size) {
    require_synthesizable(target.request, size, target.options);
    Shape shape = target.components.front().shape();
    shape[0] = 1;
    const Index axes = std::ssize(shape) - 2;
    if (std::ssize(size) == axes) {
        std::ranges::copy(size, shape.begin() + 2);
    } else if (!size.empty() && std::ranges::min(size) == std::ranges::max(size) && size.size() < 3) {
        std::fill(shape.begin() + 2, shape.end(), size.front());
    } else if (!size.empty()) {
        throw Refusal(wording.option("size") +
                      std::array{" of a signal is one number, its samples",
                                 " of an image is one number, or its rows and columns",
                                 " of a volume is one number, or its depth, rows and columns"}
                          .at(axes - 1));
    }
    return shape;
}

Outline outline_for(const SynthesisTarget& target, const Shape& shape, Index kept_images) {
    Outline outline(target.request, shape);
    const Index variables = element_count(shape);
    if (variables > std::numeric_limits<int>::max() / 2) {
        throw Refusal("synthesis makes images of up to 2^30 values; lower the size");
    }
    if (outline.signatures.back().shape() != target.distance.target.shape()) {
        throw Refusal("at this size, the steps give an output of another shape than the input's");
    }
    // The images are held twice while they are written.
    const auto image_bytes = static_cast<double>((2 * kept_images + 4) * dtype_bytes(target.request.dtype));
    require_memory(
        (target.options.noise ? 2 : 1) * outline.bytes +
            2 * static_cast<double>(target.distance.target.bytes().size()) +
            static_cast<double>(variables) * (lbfgs_bytes_per_variable + 3 * sizeof(double) + image_bytes),
        target.request.memory_limit, "this synthesis", "lower the size or the count");
    return outline;
}

/// Gaps are all that is free when they are filled, and all that is not when noise is removed.
Shape free_values(const SynthesisTarget& target, const Shape& shape) {
    const Tensor data = target.options.repairs()
                            ? target.basis.to_components(target.data).converted(DType::Float64)
                            : Tensor();
    Shape free;
    for (Index at = 0; at < element_count(shape); ++at) {
        if (!target.options.repairs() || std::isnan(data.values<double>()[at]) == target.options.fill_gaps) {
            free.push_back(at);
        }
    }
    return free;
}

double unit_of(const SynthesisTarget& target, Index channel) {
    return target.kind == SynthesisKind::Reconstruction ? target.moments.deviation()
                                                        : target.moments.deviation(channel);
}

/// Of the first original, channel by channel.
Tensor within_range(Tensor image, const std::vector<Tensor>& originals) {
    const Tensor own = originals.front().converted(DType::Float64);
    for (Index channel = 0; channel < image.shape()[1]; ++channel) {
        const Index size = image.strides()[1];
        const auto [low, high] =
            std::ranges::minmax(own.values<double>().subspan(channel * own.strides()[1], own.strides()[1]));
        for (double& value : image.values<double>().subspan(channel * size, size)) {
            value = std::clamp(value, low, high);
        }
    }
    return image;
}

/// The peak is the original's range, so the figure is the same in any units.
double psnr_db(const Tensor& image, const Tensor& original) {
    double squares = 0;
    with_type(image.dtype(), [&]<class T>(T) {
        const T* value = image.values<T>().data();
        for (const double wanted : original.values<T>()) {
            const double error = *value++ - wanted;
            squares += error * error;
        }
    });
    const ValueRange range = plane_range(original, 0, original.plane_count());
    const double peak = range.high - range.low;
    constexpr double most_db = 300;  // JSON has no infinity.
    return std::min(10 * std::log10(peak * peak * static_cast<double>(image.size()) / squares), most_db);
}

}  // namespace

std::string Synthesis::ending_in_words() const {
    const std::string count = counted(iterations(), "iteration");
    return std::array{
        count, fmt::format("{}, after which no step lowered the loss", count),
        fmt::format("stopped after {}; the best image so far is kept", count),
        fmt::format("the loss stopped being finite after {}; the best image so far is kept", count)}
        .at(static_cast<std::size_t>(ending));
}

Synthesizer::Synthesizer(SynthesisTarget target, const Shape& size, Index kept_images, const Job& job)
    : target_(std::move(target)),
      shape_(shape_for(target_, size)),
      objective_(outline_for(target_, shape_, kept_images), target_.distance, job),
      free_(free_values(target_, shape_)),
      gaps_(target_.options.fill_gaps ? std::optional(Gaps(target_, free_)) : std::nullopt),
      white_noise_loss_(loss_of(
          with_moments(white_noise(shape_, 0), target_.moments, 1).converted(target_.request.dtype), job)) {}

Synthesis Synthesizer::start(std::uint32_t seed, const Job& job) {
    const Tensor image = starting_image(seed, job).converted(target_.request.dtype);
    Synthesis synthesis{.seed = seed, .evaluations = 1};
    if (gaps_) {
        synthesis.start = std::make_shared<const Tensor>(copy_of(image));
    }
    accept(synthesis, image, 0);
    correct_for_noise(synthesis, job);
    synthesis.losses = {loss_of(image, job)};
    if (!std::isfinite(synthesis.losses.front())) {
        throw Refusal(
            target_.options.noise
                ? "the statistics are not finite once more noise is added, so its effect cannot be found"
                : "the loss is not finite even at the start; scale the input's values nearer to 1");
    }
    return synthesis;
}

Tensor Synthesizer::starting_image(std::uint32_t seed, const Job& job) const {
    if (target_.kind == SynthesisKind::Reconstruction) {
        return with_moments(white_noise(shape_, seed), target_.moments, reconstruction_noise);
    }
    if (const std::optional<NoiseModel>& noise = target_.options.noise) {
        const std::vector<double> means = noise->means(target_.given);
        Tensor image = target_.data.converted(DType::Float64);
        for (Index at = 0; double& value : image.values<double>()) {
            value -= means[at++ / image.strides()[1]];
        }
        return image;
    }
    Tensor noise = with_moments(spectral_noise(target_.components, target_.periodic, shape_, seed, job),
                                target_.moments, 1);
    if (transform_of(target_.request.steps).scatters_volumes) {
        // Their coefficients cannot tell a peak from a pit, so the start must.
        return with_histograms(std::move(noise), target_.components, job);
    }
    noise = gaps_ ? gaps_->start(target_, noise, job) : std::move(noise);
    return target_.takes_any_value ? std::move(noise) : within_range(std::move(noise), target_.originals);
}

void Synthesizer::correct_for_noise(const Synthesis& synthesis, const Job& job) {
    if (target_.options.noise && corrected_for_ != synthesis.image) {
        // The factor keeps the rounds of one seed apart from those of the next.
        const std::uint32_t seed =
            (synthesis.seed + 1) * 1'000'003U + static_cast<std::uint32_t>(synthesis.iterations());
        objective_.aim_at(correction_.corrected(target_, *synthesis.image, seed, job.quiet()));
        corrected_for_ = synthesis.image;
    }
}

void Synthesizer::improve(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe) {
    if (synthesis.iterations() > 0) {
        synthesis.resumed_at.push_back(synthesis.iterations());
    }
    synthesis.ending = Ending::Stopped;  // As an observer's copy would have ended.
    try {
        // A line search that fails by rounding often succeeds once the optimiser has forgotten its pairs.
        for (Index before = -1;
             before < synthesis.iterations() && synthesis.iterations() < iterations && !free_.empty();) {
            before = synthesis.iterations();
            correct_for_noise(synthesis, job);
            descend(synthesis, iterations, job, observe);
        }
        synthesis.ending = synthesis.iterations() < iterations ? Ending::Stalled : Ending::Finished;
    } catch (const NotFinite&) {
        synthesis.ending = Ending::NotFinite;
    } catch (const Cancelled&) {
        synthesis.ending = Ending::Stopped;
    }
}

double Synthesizer::loss_of(const Tensor& components, const Job& job) {
    return objective_.evaluate(components, job.quiet()) * target_.loss_unit();
}

void Synthesizer::accept(Synthesis& synthesis, const Tensor& components, double loss) const {
    Tensor image = target_.basis.to_channels(components);
    if (target_.kind == SynthesisKind::Filled) {
        // The way through the components and back would round them.
        with_type(image.dtype(), [&]<class T>(T) {
            std::ranges::transform(image.values<T>(), target_.data.values<T>(), image.values<T>().begin(),
                                   [](T made, T given) { return std::isnan(given) ? made : given; });
        });
    }
    synthesis.image = std::make_shared<const Tensor>(std::move(image));
    synthesis.losses.push_back(loss);
    // Scattering drops a signal's phase, so its samples say nothing of how alike two are.
    if (target_.kind == SynthesisKind::Reconstruction && shape_.size() > 3 && target_.originals.size() == 1 &&
        target_.originals.front().shape() == shape_) {
        synthesis.psnr_db = psnr_db(*synthesis.image, target_.originals.front());
    }
}

/// The optimiser's variables are in units of the deviation, so its first step suits data in any units.
void Synthesizer::descend(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe) {
    Tensor trial = target_.basis.to_components(*synthesis.image);
    std::vector<double> units(free_.size());
    std::vector<double> start(free_.size());
    with_type(trial.dtype(), [&]<class T>(T) {
        for (std::size_t at = 0; at < free_.size(); ++at) {
            units[at] = unit_of(target_, free_[at] / trial.strides()[1]);
            start[at] = trial.values<T>()[free_[at]] / units[at];
        }
    });
    // A corrected target has a loss of its own, which the first evaluation finds.
    std::optional<double> least =
        target_.options.noise ? std::nullopt : std::optional(synthesis.losses.back());
    double loss = 0;
    const auto evaluate = [&](std::span<const double> point, std::span<double> gradient) {
        double checksum = 0;
        with_type(trial.dtype(), [&]<class T>(T) {
            const std::span<T> values = trial.values<T>();
            for (std::size_t at = 0; at < free_.size(); ++at) {
                checksum += values[free_[at]] = static_cast<T>(point[at] * units[at]);
            }
            loss = loss_of(trial, job);
            const std::span<const T> slopes = objective_.gradient<T>();
            for (std::size_t at = 0; at < free_.size(); ++at) {
                gradient[at] = slopes[free_[at]] * units[at];
                if (gaps_) {
                    const double drift = point[at] - synthesis.start->values<T>()[free_[at]] / units[at];
                    loss += gaps_->restraint(at) * drift * drift;
                    gradient[at] += 2 * gaps_->restraint(at) * drift;
                }
                checksum += gradient[at];
            }
        });
        if (gaps_) {
            gaps_->keep_known_channels(gradient);
        }
        ++synthesis.evaluations;
        if (!std::isfinite(loss + checksum)) {
            throw NotFinite();
        }
        least = least.value_or(loss);
        return loss / target_.loss_unit();
    };
    minimise(start, evaluate, [&] {
        if (loss >= std::exchange(least, loss)) {
            return false;
        }
        accept(synthesis, trial, loss);
        if (observe) {
            observe(synthesis);
        }
        job.report(fraction_done(synthesis.iterations(), iterations));
        return synthesis.iterations() < iterations &&
               (!target_.options.noise || synthesis.iterations() % iterations_of_a_round != 0);
    });
}

}  // namespace scatterscope
