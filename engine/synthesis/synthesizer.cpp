#include "engine/synthesis/synthesizer.h"

#include <fmt/format.h>

#include <limits>

#include "engine/core/text.h"
#include "engine/render/colour_map.h"
#include "engine/synthesis/lbfgs.h"
#include "engine/synthesis/noise.h"

namespace scatterscope {
namespace {

/// What the pipeline cannot see stays as it started, so a reconstruction starts from faint noise.
constexpr double reconstruction_noise = 0.25;

struct NotFinite : std::exception {};

Shape shape_for(const SynthesisTarget& target, const Shape& size) {
    require_synthesizable(target.request, size);
    Shape shape = target.components.front().shape();
    shape[0] = 1;
    const Index axes = std::min(std::ssize(size), std::ssize(shape) - 2);
    if (axes == 1 && size.front() != size.back()) {
        throw Refusal(wording.option("size") + " of a signal is one number, its samples");
    }
    std::copy(size.end() - axes, size.end(), shape.end() - axes);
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
    require_memory(outline.bytes + 2 * static_cast<double>(target.distance.target.bytes().size()) +
                       static_cast<double>(variables) * (lbfgs_bytes_per_variable + image_bytes),
                   target.request.memory_limit, "this synthesis", "lower the size or the count");
    return outline;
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
      white_noise_loss_(loss_of(
          with_moments(white_noise(shape_, 0), target_.moments, 1).converted(target_.request.dtype), job)) {}

Synthesis Synthesizer::start(std::uint32_t seed, const Job& job) {
    const Tensor noise =
        (target_.texture
             ? with_moments(spectral_noise(target_.components, target_.periodic, shape_, seed, job),
                            target_.moments, 1)
             : with_moments(white_noise(shape_, seed), target_.moments, reconstruction_noise))
            .converted(target_.request.dtype);
    const double loss = loss_of(noise, job);
    if (!std::isfinite(loss)) {
        throw Refusal("the loss is not finite even at the start; scale the input's values nearer to 1");
    }
    Synthesis synthesis{.seed = seed, .evaluations = 1};
    accept(synthesis, noise, loss);
    return synthesis;
}

void Synthesizer::improve(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe) {
    if (synthesis.iterations() > 0) {
        synthesis.resumed_at.push_back(synthesis.iterations());
    }
    synthesis.ending = Ending::Stopped;  // As an observer's copy would have ended.
    try {
        // A line search that fails by rounding often succeeds once the optimiser has forgotten its pairs.
        for (Index before = -1; before < synthesis.iterations() && synthesis.iterations() < iterations;) {
            before = synthesis.iterations();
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
    synthesis.image = std::make_shared<const Tensor>(target_.basis.to_channels(components));
    synthesis.losses.push_back(loss);
    // Scattering drops a signal's phase, so its samples say nothing of how alike two are.
    if (!target_.texture && shape_.size() > 3 && target_.originals.size() == 1 &&
        target_.originals.front().shape() == shape_) {
        synthesis.psnr_db = psnr_db(*synthesis.image, target_.originals.front());
    }
}

/// The optimiser's variables are in units of the deviation, so its first step suits data in any units.
void Synthesizer::descend(Synthesis& synthesis, Index iterations, const Job& job, const Observer& observe) {
    const double unit = target_.moments.deviation();
    Tensor trial = target_.basis.to_components(*synthesis.image);
    Tensor start = trial.converted(DType::Float64);
    for (double& value : start.values<double>()) {
        value /= unit;
    }
    double loss = 0;
    const auto evaluate = [&](std::span<const double> point, std::span<double> gradient) {
        double checksum = 0;
        with_type(trial.dtype(), [&]<class T>(T) {
            std::ranges::transform(point, trial.values<T>().begin(),
                                   [unit](double value) { return static_cast<T>(value * unit); });
            loss = loss_of(trial, job);
            std::ranges::transform(objective_.gradient<T>(), trial.values<T>(), gradient.begin(),
                                   [&](double slope, double value) {
                                       checksum += slope + value;
                                       return slope * unit;
                                   });
        });
        ++synthesis.evaluations;
        if (!std::isfinite(loss + checksum)) {
            throw NotFinite();
        }
        return loss / target_.loss_unit();
    };
    minimise(start.values<double>(), evaluate, [&] {
        if (loss >= synthesis.losses.back()) {
            return false;
        }
        accept(synthesis, trial, loss);
        if (observe) {
            observe(synthesis);
        }
        job.report(fraction_done(synthesis.iterations(), iterations));
        return synthesis.iterations() < iterations;
    });
}

Shape parse_size(std::string_view text) {
    const std::vector<Parameter> size{{.key = wording.option("size"),
                                       .kind = Parameter::Kind::AxisSizes,
                                       .minimum = 1,
                                       .maximum = 1 << 24}};
    Settings settings(size);
    settings.set_text(size.front().key, text);
    return settings.per_axis<Sizes>(size.front().key, 2);
}

}  // namespace scatterscope
