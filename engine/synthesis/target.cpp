#include "engine/synthesis/target.h"

#include <fmt/format.h>

#include "engine/io/input.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

Index sizing_steps(const Request& request) {
    return request.steps.size() > 1 && starts_with_resize(request.steps) ? 1 : 0;
}

SynthesisKind kind_of(const Request& whole, const SynthesisOptions& options) {
    require_synthesizable(whole, {}, options);
    if (options.repairs()) {
        return options.noise ? SynthesisKind::Denoised : SynthesisKind::Filled;
    }
    return transform_of(whole.steps).global ? SynthesisKind::Texture : SynthesisKind::Reconstruction;
}

bool is_within_limit(const Step& crossed, const Shape& components) {
    try {
        trace({crossed}, components);
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

bool starts_pointwise(const Request& request) {
    return position_of(StepRole::Pointwise, request.steps) < position_of(StepRole::Transform, request.steps);
}

/// Colours stay together only if the covariance crosses them. With more channels, that is too slow to be the
/// default.
Request with_colours_together(Request request, Index channels, const Shape& components) {
    constexpr Index most_colours = 4;
    for (Step& step : request.steps) {
        if (!step.traits().lists_moments()) {
            continue;
        }
        if (components[1] == 1 && channels > 1) {
            step.settings.set("cross", "false");  // It is a grey image that was saved in colour.
        } else if (step.settings.get<std::string>("cross") == "auto" && channels > 1 &&
                   channels <= most_colours) {
            step =
                is_within_limit(step.with("cross", "true"), components) ? step.with("cross", "true") : step;
        }
    }
    return request;
}

/// The steps after any sizing, as they apply to the image that is being made.
Request matched_part(const Request& whole, SynthesisKind kind, bool has_holes) {
    Request request = whole.part(sizing_steps(whole), std::ssize(whole.steps));
    request.masked = kind == SynthesisKind::Denoised && has_holes;
    request.backward = true;
    request.layout = Layout::ChannelsFirst;
    for (Step& step : request.steps) {
        if ((step.traits().lists_moments() || step.traits().scatters_volumes) &&
            kind == SynthesisKind::Texture) {
            step.settings.set("border", "periodic");  // A new texture is, whatever its target.
        }
    }
    return request;
}

bool has_gaps(const Tensor& images) {
    return with_type(images.dtype(), [&]<class T>(T) {
        return std::ranges::any_of(images.values<T>(), [](T value) { return !std::isfinite(value); });
    });
}

/// `original` is `given` after the sizing. It loses each pixel that draws noticeably on a hole.
Tensor with_holes(const Tensor& original, const Tensor& given, Request sizing, const Job& job) {
    Tensor data = copy_of(original);
    Tensor missing = copy_of(given);
    sizing.masked = false;
    with_type(given.dtype(), [&]<class T>(T) {
        std::ranges::for_each(missing.values<T>(), [](T& value) { value = std::isfinite(value) ? 0 : 1; });
        missing = Executor().compute(sizing, missing, job).values;
        std::ranges::transform(data.values<T>(), missing.values<T>(), data.values<T>().begin(),
                               [](T value, T share) { return std::abs(share) < 0.05 ? value : T(NAN); });
    });
    return data;
}

template <class Function>
std::vector<Tensor> each_of(const std::vector<Tensor>& images, const Function& function) {
    std::vector<Tensor> results;
    std::ranges::transform(images, std::back_inserter(results), function);
    return results;
}

std::vector<Tensor> sized(const Request& whole, const std::vector<Tensor>& inputs, const Job& job) {
    Executor executor;
    return each_of(inputs, [&](const Tensor& input) {
        if (input.shape()[1] != inputs.front().shape()[1]) {
            throw Refusal(fmt::format("the inputs have {} and {} channels", inputs.front().shape()[1],
                                      input.shape()[1]),
                          one_channel());
        }
        trace(whole.steps, input.shape());
        return executor.compute(whole.part(0, sizing_steps(whole)), input, job).values;
    });
}

void require_varying(const std::vector<Tensor>& originals) {
    const ChannelMoments moments(originals);
    double brightness = 0;
    for (const double mean : moments.means) {
        brightness = std::max(brightness, std::abs(mean));
    }
    if (!std::isfinite(brightness + moments.deviation())) {
        throw Refusal("the input has NaN or infinity, which cannot be matched",
                      Remedy{"non_finite", {"mask"}});
    }
    // Resizing leaves its rounding on a constant.
    if (moments.deviation() <= (originals.front().dtype() == DType::Float32 ? 3e-7 : 1e-15) * brightness) {
        throw Refusal("the input is constant, so there is nothing to synthesize");
    }
}

/// Of the whole request, so that it honours a mask.
Result mean_output(const Request& whole, const std::vector<Tensor>& inputs, const ChannelBasis& basis,
                   const Job& job) {
    Executor executor;
    Result mean;
    double count = 0;
    for (const Tensor& input : inputs) {
        Result result = executor.compute(whole, basis.to_components(input), job);
        Shape shape = result.values.shape();
        count += static_cast<double>(std::exchange(shape[0], 1));
        if (&input == &inputs.front()) {
            mean = {.values = Tensor(shape, DType::Float64), .signature = std::move(result.signature)};
            std::ranges::fill(mean.values.values<double>(), 0.0);
        } else if (shape != mean.values.shape()) {
            throw Refusal(fmt::format(
                "the inputs give {} and {}, which have no mean; start with a resize step for one size",
                format_shape(mean.values.shape()), format_shape(shape)));
        }
        with_type(whole.dtype, [&]<class T>(T) {
            const std::span<double> sums = mean.values.values<double>();
            for (std::size_t at = 0; const T value : result.values.values<T>()) {
                sums[at++ % sums.size()] += value;
            }
        });
    }
    for (double& value : mean.values.values<double>()) {
        value /= count;
        if (!std::isfinite(value)) {
            throw Refusal(whole.masked
                              ? "the input's statistics are not finite, as when its holes leave no pixel "
                                "for the largest wavelets; lower J"
                              : "the input's statistics are not finite, as when an image is constant, so "
                                "they cannot be matched");
        }
    }
    return mean;
}

MapMetric texture_metric(const Path& path, double target, double deviation) {
    if (path.power > 0) {
        // The power is divided out, so that each counts alike.
        const double floor = std::pow(1e-6 * deviation, path.power);
        return {.gain = static_cast<float>(1 / path.power),
                .floor = static_cast<float>(std::clamp(floor, 1e-37, 1e37))};
    }
    if (path.statistic.empty()) {
        // Means of moduli differ by orders of magnitude. The image's own mean may be zero or negative.
        return path.order() > 0 ? MapMetric{.floor = static_cast<float>(1e-6 * deviation)}
                                : MapMetric{.gain = static_cast<float>(1 / deviation)};
    }
    // The mean over the deviation has no bound, and would drown the rest in faint data on a bright
    // background.
    constexpr double largest_in_full = 10;
    return {.gain =
                path.order() > 0 ? 1 : static_cast<float>(std::min(1.0, largest_in_full / std::abs(target)))};
}

Distance distance_to(const Result& mean, const SynthesisTarget& target) {
    Distance distance;
    const std::vector<Path> paths =
        mean.signature.paths.empty() ? std::vector<Path>(1) : mean.signature.paths;
    const Index map_size = mean.values.strides()[1] / std::ssize(paths);
    distance.target = mean.values.converted(target.request.dtype);
    for (Index channel = 0; channel < mean.values.shape()[1]; ++channel) {
        for (const Path& path : paths) {
            const double first = mean.values.values<double>()[std::ssize(distance.metrics) * map_size];
            MapMetric& metric = distance.metrics.emplace_back();
            if (keeps_units(target.request.steps)) {
                metric = target.kind != SynthesisKind::Reconstruction
                             ? texture_metric(path, first, target.moments.deviation(channel))
                             : MapMetric{.gain = static_cast<float>(1 / target.moments.deviation())};
            }
            // A volume's S0 would be met with noise, at the high frequencies that no wavelet sees.
            const bool of_voxels = path.power > 0 && path.order() == 0;
            metric.gain = of_voxels || target.options.omission.covers(path) ? 0 : metric.gain;
        }
    }
    if (std::ranges::none_of(distance.metrics, &MapMetric::gain)) {
        throw Refusal("every path is switched off, so there is nothing to match");
    }
    return distance;
}

}  // namespace

bool Omission::covers(const Path& path) const {
    return orders.contains(path.order()) ||
           std::ranges::any_of(path.wavelets,
                               [this](const Wavelet& wavelet) { return scales.contains(wavelet.j); });
}

void require_synthesizable(const Request& request, const Shape& size, const SynthesisOptions& options) {
    if (request.steps.empty()) {
        throw Refusal(options.repairs()
                          ? "a step is needed whose statistics to match, such as covariance:J=5"
                          : "synthesis needs a step to match, such as scatter:J=2 or covariance:J=5");
    }
    if (const StepTraits transform = transform_of(request.steps);
        options.repairs() &&
        (!transform.global || transform.scatters_signals || transform.scatters_volumes)) {
        throw Refusal(
            fmt::format("{} needs the statistics of a whole image; use covariance or scatter:average=global",
                        options.noise ? "removing noise" : "filling gaps"));
    }
    if (options.noise && starts_pointwise(request)) {
        throw Refusal(
            "noise can take a value to where a step such as log has no slope; remove the noise without "
            "that step, and apply it to the estimate");
    }
    if (options.repairs() && !size.empty()) {
        throw Refusal(wording.option("size") + " is for a new texture, and this image keeps its own");
    }
    for (const Step& step : request.steps) {
        if (step.role() == StepRole::Rival) {
            throw Refusal(step.definition->name + " has no gradient of its output, which synthesis needs");
        }
    }
    if (!size.empty() && !transform_of(request.steps).global) {
        throw Refusal(wording.option("size") +
                      " needs scatter:average=global, scatter1d:average=global, scatter3d or covariance, "
                      "because local maps fix the size; start with a resize step to reconstruct at another");
    }
    request.require_backend();
    require_maskable(request);
}

void require_gaps(const Tensor& images) {
    if (!has_gaps(images)) {
        throw Refusal(fmt::format("the input has no gaps to fill; mark them with NaN, or with {}",
                                  wording.option("mask")));
    }
}

Signature sized_signature(const Request& whole, const Signature& input) {
    return trace(whole.steps, input)[sizing_steps(whole)];
}

SynthesisTarget::SynthesisTarget(const Request& whole, const std::vector<Tensor>& inputs,
                                 SynthesisOptions chosen, const Job& job)
    : options(std::move(chosen)),
      kind(kind_of(whole, options)),
      periodic(transform_of(whole.steps).periodic),
      takes_any_value(!starts_pointwise(whole)),
      sizing(whole.part(0, sizing_steps(whole))),
      originals(sized(whole, inputs, job.quiet())) {
    require_varying(originals);
    std::vector<Tensor> repaired;
    if (options.repairs()) {
        if (inputs.size() > 1 || inputs.front().shape()[0] > 1) {
            throw std::logic_error("images are repaired one at a time");
        }
        given = copy_of(inputs.front());
        data = with_holes(originals.front(), given, sizing, job.quiet());
        repaired.push_back(copy_of(data));
    }
    if (options.noise) {
        options.noise->require_plausible(given);
        const Interval draws{0, std::min(options.noise->draw_count(), NoiseCheck::most_draws)};
        noise_check = {data, draw_noise(0, draws, job), whole.threads, job};
    }
    const std::vector<Tensor>& known = options.repairs() ? repaired : originals;
    const Index channels = inputs.front().shape()[1];
    // A logarithm is of the channels themselves, and so is noise.
    if ((kind == SynthesisKind::Texture || kind == SynthesisKind::Filled) && takes_any_value &&
        channels > 1) {
        const ChannelMoments of_channels(known);
        if (!(of_channels.deviation() > 0)) {
            throw Refusal("too few of the input's pixels have all its channels");
        }
        basis = ChannelBasis(of_channels);
    }
    components = each_of(known, [this](const Tensor& images) { return basis.to_components(images); });
    moments = ChannelMoments(components);
    if (options.repairs()) {
        components.front() = Executor().compute(whole.part(0, 0), components.front(), job.quiet()).values;
    }
    Request measured = with_colours_together(whole, channels, components.front().shape());
    request = matched_part(measured, kind, has_gaps(inputs.front()));
    measured = options.repairs() ? measured.part(sizing_steps(whole), std::ssize(whole.steps)) : measured;
    distance =
        distance_to(mean_output(measured, options.repairs() ? repaired : inputs, basis, job.quiet()), *this);
}

Tensor SynthesisTarget::draw_noise(std::uint32_t seed, Interval numbers, const Job& job) const {
    Tensor noise = options.noise.value_or(NoiseModel()).draw(given, seed, numbers);
    Request plain = sizing;
    plain.masked = false;
    return plain.steps.empty() ? std::move(noise) : Executor().compute(plain, noise, job.quiet()).values;
}

}  // namespace scatterscope
