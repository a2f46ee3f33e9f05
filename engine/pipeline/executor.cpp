#include "engine/pipeline/executor.h"

#include <algorithm>
#include <cmath>

#include "engine/core/timing.h"

namespace scatterscope {
namespace {

/// The view's own values if they are dense in `layout`, or else those of a copy that is left in `storage`.
const void* dense_values(const TensorView& view, const Shape& shape, DType dtype, Layout layout,
                         Tensor& storage) {
    if (!std::ranges::equal(view.shape, shape) || view.dtype != dtype) {
        throw std::logic_error("a view is not of the shape and type that its request needs");
    }
    if (view.is_arranged_as(dense_strides(shape, layout))) {
        return view.start;
    }
    storage = copy_of(view, layout);
    return storage.data();
}

bool same_plans(const Outline& a, const Outline& b) {
    return a.backend == b.backend && a.layout == b.layout &&
           std::ranges::equal(a.links, b.links, {}, &Outline::Link::planned, &Outline::Link::planned);
}

/// Of two that have the same plans.
bool same_arrays(const Outline& a, const Outline& b) {
    return a.batch == b.batch &&
           std::ranges::equal(a.links, b.links, {}, &Outline::Link::key, &Outline::Link::key) &&
           std::ranges::equal(a.links, b.links, {}, &Outline::Link::tiling, &Outline::Link::tiling);
}

}  // namespace

Computation::Computation(std::unique_ptr<const Pipeline> planned, Outline checked)
    : outline(std::move(checked)),
      pipeline(std::move(planned)),
      runner((outline.links.empty() ? host_runner : outline.backend->runner)(*pipeline, outline.batch)) {}

Request without_idle_mask(Request request, const Input& input) {
    const auto has_holes = [&]<class T>(T) {
        const Tensor dense = copy_of(input.values);
        return !std::ranges::all_of(dense.values<T>(), [](T value) { return std::isfinite(value); });
    };
    if (request.masked && !with_type(input.values.dtype, has_holes)) {
        require_maskable(request);
        request.steps = honouring_mask(request, trace(request.steps, input.signature));
        request.masked = false;
    }
    return request;
}

Result Executor::compute(const Request& request, const Input& input, const Job& job,
                         const TensorView* output_gradient) {
    const Stopwatch stopwatch;
    Outline outline(without_idle_mask(request, input), input.signature);
    Result result{.request = request,
                  .signature = outline.signatures[output_gradient != nullptr ? 0 : request.steps.size()]};
    // Set-up takes about as long as one item. That of a tile, a signal or a volume is nothing beside the
    // whole.
    const bool is_mostly_running = input.signature.is_signal() || input.signature.is_volume();
    const auto is_new = [&](const Outline::Link& link) {
        return !link.tiling && !is_mostly_running && cache_.lacks(link);
    };
    const double setting_up =
        std::ranges::any_of(outline.links, is_new) ? 1 / (1 + static_cast<double>(outline.batch.count)) : 0;
    try {
        prepare(std::move(outline), request.memory_limit, job.part(0, setting_up));
        result.setup_ms = stopwatch.elapsed_ms();
        run(input.values, output_gradient, job.part(setting_up, 1), result);
    } catch (const Cancelled&) {
        throw;
    } catch (...) {
        // Memory has run out or a device has failed, so nothing is held on to.
        latest_.reset();
        cache_ = {};
        throw;
    }
    result.compute_ms = stopwatch.elapsed_ms() - result.setup_ms;
    if (request.layout != Layout::ChannelsFirst) {
        result.values = copy_of(result.values);
        result.indices = request.indices ? copy_of(result.indices) : Tensor();
    }
    return result;
}

void Executor::prepare(Outline outline, double memory_limit, const Job& job) {
    // Earlier plans only save their set-up, and the caller needs room too, as for its next input.
    constexpr double most_spare_bytes = 64e6;
    const double spare_bytes = std::min(most_spare_bytes, (memory_limit - outline.bytes) / 2);
    if (latest_ && !same_plans(latest_->outline, outline)) {
        latest_.reset();
    }
    std::unique_ptr<const Pipeline> pipeline = cache_.pipeline(outline, job, spare_bytes);
    if (latest_ && same_arrays(latest_->outline, outline)) {
        latest_->outline = std::move(outline);
    } else if (latest_ && latest_->runner->adopt(*pipeline, outline.batch)) {
        // As for the parts of one image.
        latest_->outline = std::move(outline);
        latest_->pipeline = std::move(pipeline);
    } else {
        latest_.reset();
        latest_ = std::make_unique<Computation>(std::move(pipeline), std::move(outline));
    }
}

void Executor::run(const TensorView& input, const TensorView* output_gradient, const Job& job,
                   Result& result) const {
    const Request& request = result.request;
    const Shape input_shape = latest_->outline.signatures.front().shape();
    const Shape output_shape = latest_->outline.signatures.back().shape();
    Tensor gathered;
    const void* const values = dense_values(input, input_shape, request.dtype, request.layout, gathered);
    double done = 0;
    if (output_gradient == nullptr || request.indices) {
        done = output_gradient == nullptr ? 1 : 0.3;
        result.values = Tensor(output_shape, request.dtype, request.layout);
        result.indices =
            request.indices ? Tensor(latest_->outline.indices, DType::Int64, request.layout) : Tensor();
        latest_->runner->forward({values, result.values.data(), static_cast<Index*>(result.indices.data())},
                                 job.part(0, done), nullptr);
    }
    if (output_gradient != nullptr) {
        Tensor gathered_gradient;
        result.values = Tensor(input_shape, request.dtype, request.layout);
        latest_->runner->backward(
            {values,
             dense_values(*output_gradient, output_shape, request.dtype, request.layout, gathered_gradient),
             result.values.data()},
            job.part(done, 1), nullptr);
    }
}

}  // namespace scatterscope
