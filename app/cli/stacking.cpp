#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/cli/commands.h"
#include "engine/io/long_signals.h"
#include "engine/io/npy.h"

namespace scatterscope::cli {
namespace {

Tensor join(std::vector<Tensor> parts) {
    if (parts.size() == 1) {
        return std::move(parts.front());
    }
    Shape shape = parts.front().shape();
    shape[0] = 0;
    for (const Tensor& part : parts) {
        shape[0] += part.shape()[0];
    }
    Tensor whole(shape, parts.front().dtype());
    auto next = whole.bytes().begin();
    // The whole takes memory only as it is written, so giving back the parts keeps the peak near its size.
    constexpr Index release_bytes = 8'000'000;
    auto released = next;
    for (Tensor& part : parts) {
        next = std::ranges::copy(part.bytes(), next).out;
        part = {};
        if (next - released > release_bytes) {
            os::release_freed_memory();
            released = next;
        }
    }
    return whole;
}

/// The gradient of the stacked output, handed out input by input.
class GradientFeed {
public:
    GradientFeed(const std::filesystem::path& path, const Request& request)
        : whole_(read_npy(path, request.dtype, request.memory_limit)) {}

    [[nodiscard]] double bytes() const { return static_cast<double>(whole_.bytes().size()); }

    /// The view lasts until the next call.
    TensorView next(const Shape& output, bool last) {
        const Index start = std::exchange(taken_, taken_ + output[0]);
        Shape expected = shape_ = output;
        expected[0] = last || whole_.shape().empty() ? taken_ : std::max(taken_, whole_.shape()[0]);
        if (whole_.shape() != expected) {
            throw Refusal(fmt::format("--grad is {}, but it must be shaped as the output, {}",
                                      format_shape(whole_.shape()), format_shape(expected)));
        }
        return {&whole_.bytes()[start * whole_.strides()[0] * dtype_bytes(whole_.dtype())], whole_.dtype(),
                shape_, whole_.strides()};
    }

private:
    Tensor whole_;
    Shape shape_;
    Index taken_ = 0;
};

/// `held_bytes` are the gradient and the earlier results, which count against the limit too.
Result compute_one(Request request, const Input& input, GradientFeed* gradients, bool last, double held_bytes,
                   Executor& executor, const Job& job) {
    const Outline outline(without_idle_mask(request, input), input.signature);
    std::optional<TensorView> gradient;
    if (gradients != nullptr) {
        gradient = gradients->next(outline.signatures.back().shape(), last);
        // The outline counts this input's share of the gradient.
        held_bytes -= static_cast<double>(outline.batch.count * outline.batch.output_bytes);
    }
    require_memory(outline.bytes + held_bytes, request.memory_limit, "this job, with the results before it,",
                   "give fewer inputs at a time");
    request.memory_limit -= held_bytes;
    return executor.compute(request, input, job, gradient ? &*gradient : nullptr);
}

}  // namespace

Result compute_stacked(const Request& request, Provenance& provenance, const Job& job) {
    request.require_backend();
    require_maps(request.steps, true);
    require_maskable(request);
    if (request.backward && ends_in_network(request.steps)) {
        throw Refusal(
            "--grad does not apply to a network, whose backward pass starts from its own loss; time it with "
            "bench --backward");
    }
    const auto gradients =
        request.backward ? std::make_unique<GradientFeed>(provenance.output_gradient, request) : nullptr;
    const auto count = static_cast<double>(provenance.inputs.size());
    Executor executor;
    Result result;
    std::vector<Tensor> values;
    std::vector<Tensor> indices;
    double bytes = 0;
    double first_rate = 0;
    for (const std::filesystem::path& path : provenance.inputs) {
        job.check();
        const Image input = open_input(path, provenance.options, request);
        const std::string first_file = provenance.inputs.front().string();
        first_rate = values.empty() ? input.sample_rate : first_rate;
        require_one_rate(first_rate, first_file, input.sample_rate, path.string());
        provenance.voxels = values.empty() ? input.voxels : provenance.voxels;
        require_one_voxel_size(provenance.voxels, first_file, input.voxels, path.string());
        const auto done = static_cast<double>(values.size());
        try {
            const Job part = job.part(done / count, (done + 1) / count);
            result = input.unread ? compute_unread(request, input, executor, part)
                                  : compute_one(request, {input.values, input.signature()}, gradients.get(),
                                                done + 1 == count,
                                                bytes + (gradients ? gradients->bytes() : 0), executor, part);
        } catch (const Refusal& refusal) {
            throw count > 1 ? about_file(path, refusal) : refusal;
        }
        std::ranges::for_each(result.signature.warnings, say_error);
        bytes += static_cast<double>(result.values.bytes().size() + result.indices.bytes().size());
        // While they are joined, one result exists twice.
        require_memory(bytes / (done + 1) * (count > 1 ? count + 1 : 1), request.memory_limit,
                       "the stacked result", "give fewer inputs at a time");
        const auto stack = [&](Tensor& next, std::vector<Tensor>& all) {
            all.push_back(std::move(next));
            require_stackable(all.back().shape(), path, all.front().shape(), provenance.inputs.front());
        };
        stack(result.values, values);
        if (request.indices) {
            stack(result.indices, indices);
        }
    }
    result.request = request;
    result.values = join(std::move(values));
    result.signature.axes.front().length = result.values.shape().front();
    result.indices = request.indices ? join(std::move(indices)) : Tensor();
    return result;
}

}  // namespace scatterscope::cli
