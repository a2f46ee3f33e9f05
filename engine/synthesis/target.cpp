#include "engine/synthesis/target.h"

#include <fmt/format.h>

#include "engine/io/input.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {
namespace {

Index sizing_steps(const Request& request) {
    return request.steps.size() > 1 && starts_with_resize(request.steps) ? 1 : 0;
}

Request matched_part(const Request& whole) {
    require_synthesizable(whole, {});
    Request request = whole.part(sizing_steps(whole), std::ssize(whole.steps));
    request.masked = false;
    request.backward = true;
    request.layout = Layout::ChannelsFirst;
    for (Step& step : request.steps) {
        if (step.traits().lists_moments()) {
            step.settings.set("border", "periodic");  // A new texture is, whatever its target.
        }
    }
    return request;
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

ChannelBasis basis_for(const std::vector<Tensor>& originals, bool texture) {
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
    return texture && moments.channels() > 1 ? ChannelBasis(moments) : ChannelBasis();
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
            throw Refusal(
                "the input's statistics are not finite, as when an image is constant, so they "
                "cannot be matched");
        }
    }
    return mean;
}

MapMetric texture_metric(const Path& path, double target, double deviation) {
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

}  // namespace

bool Omission::covers(const Path& path) const {
    return orders.contains(path.order()) ||
           std::ranges::any_of(path.wavelets,
                               [this](const Wavelet& wavelet) { return scales.contains(wavelet.j); });
}

void require_synthesizable(const Request& request, const Shape& size) {
    if (request.steps.empty()) {
        throw Refusal("synthesis needs a step to match, such as scatter:J=2 or covariance:J=5");
    }
    for (const Step& step : request.steps) {
        if (step.role() == StepRole::Rival) {
            throw Refusal(step.definition->name + " has no gradient of its output, which synthesis needs");
        }
    }
    if (!size.empty() && !transform_of(request.steps).global) {
        throw Refusal(wording.option("size") +
                      " needs scatter:average=global, scatter1d:average=global or covariance, because local "
                      "maps fix the "
                      "size; start with a resize step to reconstruct at another");
    }
    request.require_backend();
    require_maskable(request);
}

SynthesisTarget::SynthesisTarget(const Request& whole, const std::vector<Tensor>& inputs,
                                 const Omission& omission, const Job& job)
    : request(matched_part(whole)),
      texture(transform_of(whole.steps).global),
      periodic(transform_of(whole.steps).periodic),
      originals(sized(whole, inputs, job.quiet())),
      basis(basis_for(originals, texture)),
      components(each_of(originals, [this](const Tensor& images) { return basis.to_components(images); })),
      moments(components) {
    const Result mean = mean_output(whole, inputs, basis, job.quiet());
    const std::vector<Path> paths =
        mean.signature.paths.empty() ? std::vector<Path>(1) : mean.signature.paths;
    const Index map_size = mean.values.strides()[1] / std::ssize(paths);
    distance.target = mean.values.converted(whole.dtype);
    for (Index channel = 0; channel < moments.channels(); ++channel) {
        for (const Path& path : paths) {
            const double first = mean.values.values<double>()[std::ssize(distance.metrics) * map_size];
            MapMetric& metric = distance.metrics.emplace_back();
            if (keeps_units(whole.steps)) {
                metric = texture ? texture_metric(path, first, moments.deviation(channel))
                                 : MapMetric{.gain = static_cast<float>(1 / moments.deviation())};
            }
            metric.gain = omission.covers(path) ? 0 : metric.gain;
        }
    }
    if (std::ranges::none_of(distance.metrics, &MapMetric::gain)) {
        throw Refusal("every path is switched off, so there is nothing to match");
    }
}

}  // namespace scatterscope
