#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/api/arguments.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/pipeline/plan_cache.h"

namespace scatterscope {
namespace {

using Mask = std::span<const std::uint8_t>;

/// One of a call's arrays.
struct Array {
    const char* name;
    std::span<const std::byte> bytes;
    Index count;         ///< Of values.
    const Shape& image;  ///< The shape that one image has in it.
    bool written;
};

template <class T>
Array array_of(const char* name, std::span<T> values, const Shape& image) {
    return {name, std::as_bytes(values), std::ssize(values), image, !std::is_const_v<T>};
}

Shape with_batch(Index batch, Shape image) {
    image.insert(image.begin(), batch);
    return image;
}

Shape without_batch(const Shape& shape) {
    return {shape.begin() + (shape.empty() ? 0 : 1), shape.end()};
}

/// The batch that the first array, the input, holds. Refuses unless the others agree and none is overwritten.
Index checked_batch(std::span<const Array> arrays, std::span<const std::byte> workspace) {
    const Array& input = arrays.front();
    const Index batch = input.count / element_count(input.image);
    if (input.count % element_count(input.image) != 0) {
        throw Refusal(fmt::format("the input has {} values, which is not a whole number of {} images",
                                  input.count, format_shape(input.image)));
    }
    for (const Array& array : arrays) {
        if (const Shape shape = with_batch(batch, array.image); array.count != element_count(shape)) {
            throw Refusal(fmt::format("the {} has {} values, but {} takes {}", array.name, array.count,
                                      format_shape(shape), element_count(shape)));
        }
        if (overlap(array.bytes, workspace)) {
            throw Refusal(fmt::format("the {} overlaps the workspace", array.name));
        }
        for (const Array& other : arrays) {
            if (array.written && &other != &array && overlap(array.bytes, other.bytes)) {
                throw Refusal(fmt::format("the {} overlaps the {}", array.name, other.name));
            }
        }
    }
    return batch;
}

/// A kernel that is given the wrong memory spoils the GPU for the whole process, and a thread crashes.
void require_places(std::span<const Array> arrays, const Call& call, int device) {
    const auto require = [&](const char* name, std::span<const std::byte> bytes) {
        const cuda::Place place = cuda::place_of(bytes.data(), device);
        if (call.on_device && place == cuda::Place::Pageable) {
            throw Refusal(fmt::format("on_device is set, but the {} is in host memory", name));
        }
        if (call.on_device && place == cuda::Place::OtherDevice) {
            throw Refusal(fmt::format("the {} is not on device {}, but on another", name, device));
        }
        if (!call.on_device && (place == cuda::Place::Device || place == cuda::Place::OtherDevice)) {
            throw Refusal(fmt::format("the {} is on a GPU; set on_device", name));
        }
    };
    for (const Array& array : arrays) {
        require(array.name, array.bytes);
    }
    if (call.on_device && !call.workspace.empty()) {
        require("workspace", call.workspace);
    }
}

/// All of an operator that does not depend on its type.
class AnyOperator {
public:
    AnyOperator(const std::vector<std::string>& steps, const Shape& image, const Options& options,
                DType dtype, bool masked, const std::atomic<bool>* stop)
        : request_(checked_request(steps, image, options, dtype, masked)),
          outline_(request_, with_batch(1, image)) {
        image_shape = image;
        output_shape = without_batch(outline_.signatures.back().shape());
        indices_shape = without_batch(outline_.indices);
        // The limit was held against a forward pass. A backward pass is checked when it is asked for.
        Request both = request_;
        both.memory_limit = std::numeric_limits<double>::infinity();
        both.backward = has_backward_ = std::ranges::all_of(
            outline_.links, [](const auto& link) { return link.implementation->has_backward; });
        const cuda::CurrentDeviceGuard guard(*outline_.backend);
        pipeline_ = PlanCache().pipeline(Outline(both, with_batch(1, image)), Job(stop, {}));
    }

    [[nodiscard]] std::vector<std::string> paths() const { return path_names(outline_); }

    [[nodiscard]] std::size_t workspace_bytes(Pass pass, Index batch) const {
        if (batch < 0) {
            throw Refusal(fmt::format("the batch must not be negative, but is {}", batch));
        }
        for (const Signature& signature : outline_.signatures) {
            element_count(with_batch(batch, signature.shape()));  // It refuses a batch that would overflow.
        }
        require_pass(pass, false);
        const cuda::CurrentDeviceGuard guard(*outline_.backend);
        const Index bytes = batch > 0 ? pipeline_->workspace_bytes(pass, items(batch), request_.threads) : 0;
        return bytes > 0 ? bytes + Workspace::alignment : 0;  // Its start need not be aligned.
    }

    void forward(std::vector<Array> arrays, Mask mask, Plan::Forward pointers, const Call& call) const {
        pointers.mask = add_mask(mask, arrays);
        run(Pass::Forward, arrays, arrays.size() > (mask.empty() ? 2 : 3), !mask.empty(), call,
            [&](auto& runs, const auto&... rest) { runs.forward(pointers, rest...); });
    }

    void backward(std::vector<Array> arrays, Mask mask, Plan::Backward pointers, const Call& call) const {
        pointers.mask = add_mask(mask, arrays);
        run(Pass::Backward, arrays, false, !mask.empty(), call,
            [&](auto& runs, const auto&... rest) { runs.backward(pointers, rest...); });
    }

    Shape image_shape;
    Shape output_shape;
    Shape indices_shape;

private:
    /// A runner that is kept for the next call of its kind.
    struct Idle {
        Index batch = 0;
        bool indices = false;
        bool masked = false;
        std::unique_ptr<Runner> runner;
    };

    static Request checked_request(const std::vector<std::string>& steps, const Shape& image,
                                   const Options& options, DType dtype, bool masked) {
        Request request = request_for(steps, options);
        request.dtype = dtype;
        request.masked = masked;
        if (request.steps.empty()) {
            throw Refusal("an Operator needs at least one step, such as scatter:J=2");
        }
        for (const Step& step : request.steps) {
            if (step.role() == StepRole::Rival) {
                throw Refusal(step.definition->name +
                              " is there to be timed against; use it with scatterscope-cli bench");
            }
        }
        require_shape(image, 3, "the image shape must be [C,N], [C,H,W] or [C,D,H,W]");
        return request;
    }

    [[nodiscard]] const void* add_mask(Mask mask, std::vector<Array>& arrays) const {
        if (mask.empty()) {
            return nullptr;
        }
        if (!request_.masked) {
            throw Refusal("this operator takes no mask; make one with Operator::masked");
        }
        return arrays.emplace_back(array_of("mask", mask, image_shape)).bytes.data();
    }

    [[nodiscard]] Index items(Index batch) const { return batch * outline_.batch.count; }

    /// Refuses what cannot run, as the command line would.
    [[nodiscard]] Outline outline_for(Pass pass, bool indices, Index batch) const {
        Request request = request_;
        request.backward = pass == Pass::Backward;
        request.indices = indices;
        return {request, with_batch(batch, image_shape)};
    }

    void require_pass(Pass pass, bool indices) const {
        if ((pass == Pass::Backward && !has_backward_) || (indices && indices_shape.empty())) {
            std::ignore = outline_for(pass, indices, 1);
        }
    }

    /// `invoke` is given the pipeline or a runner, and the arguments that follow the arrays.
    template <class Invoke>
    void run(Pass pass, std::span<const Array> arrays, bool indices, bool masked, const Call& call,
             const Invoke& invoke) const {
        const bool has_devices = !outline_.backend->devices.empty();
        require_pass(pass, indices);
        if (call.on_device && !has_devices) {
            throw Refusal(fmt::format("on_device needs the cuda back end, not {}", request_.backend));
        }
        const Index batch = checked_batch(arrays, call.workspace);
        const Job job(call.stop, {});
        if (batch == 0) {
            return;
        }
        const cuda::CurrentDeviceGuard guard(*outline_.backend);
        if (has_devices) {
            require_places(arrays, call, request_.device);
        }
        if (call.on_device || (!has_devices && !call.workspace.empty())) {
            invoke(*pipeline_, Context{items(batch), request_.threads, lent_workspace(pass, batch, call), job,
                                       call.stream});
            return;
        }
        // A thread that finds none idle makes its own, and the last to finish leaves its own behind.
        Idle own = exchange_idle(pass, {});
        if (own.batch != batch || own.indices != indices || own.masked != masked) {
            own = {};
            Batch sizes = outline_for(pass, indices, batch).batch;
            sizes.mask_bytes = masked ? sizes.input_bytes / dtype_bytes(request_.dtype) : 0;
            own = {batch, indices, masked, outline_.backend->runner(*pipeline_, sizes)};
        }
        invoke(*own.runner, job, nullptr);
        exchange_idle(pass, std::move(own));
    }

    [[nodiscard]] Workspace lent_workspace(Pass pass, Index batch, const Call& call) const {
        if (const std::size_t needed = workspace_bytes(pass, batch); call.workspace.size() < needed) {
            throw Refusal(fmt::format("the workspace has {} bytes, but this call needs {}",
                                      call.workspace.size(), needed));
        }
        void* start = call.workspace.data();
        std::size_t size = call.workspace.size();
        std::align(Workspace::alignment, 0, start, size);
        return {start, static_cast<Index>(size)};
    }

    /// It never waits, because after a fork the lock's holder may no longer exist.
    Idle exchange_idle(Pass pass, Idle next) const {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        return lock ? std::exchange(idle_[static_cast<std::size_t>(pass)], std::move(next)) : Idle{};
    }

    Request request_;
    Outline outline_;  ///< Of a forward pass over one image.
    bool has_backward_;
    std::unique_ptr<const Pipeline> pipeline_;
    mutable std::mutex mutex_;
    mutable std::array<Idle, 2> idle_;  ///< By pass.
};

}  // namespace

template <class T>
class Operator<T>::State : public AnyOperator {
public:
    using AnyOperator::AnyOperator;
};

template <class T>
Operator<T>::Operator(const std::vector<std::string>& steps, const Shape& image_shape, const Options& options,
                      const std::atomic<bool>* stop)
    : state_(with_standard_errors([&] {
          return std::make_shared<const State>(steps, image_shape, options, dtype_of<T>(), false, stop);
      })) {}

template <class T>
Operator<T>::Operator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

template <class T>
Operator<T> Operator<T>::masked(const std::vector<std::string>& steps, const Shape& image_shape,
                                const Options& options, const std::atomic<bool>* stop) {
    return Operator(with_standard_errors([&] {
        return std::make_shared<const State>(steps, image_shape, options, dtype_of<T>(), true, stop);
    }));
}

template <class T>
Shape Operator<T>::output_shape() const {
    return state_->output_shape;
}

template <class T>
Shape Operator<T>::indices_shape() const {
    return state_->indices_shape;
}

template <class T>
std::vector<std::string> Operator<T>::paths() const {
    return state_->paths();
}

template <class T>
std::size_t Operator<T>::forward_workspace_bytes(Index batch) const {
    return with_standard_errors([&] { return state_->workspace_bytes(Pass::Forward, batch); });
}

template <class T>
std::size_t Operator<T>::backward_workspace_bytes(Index batch) const {
    return with_standard_errors([&] { return state_->workspace_bytes(Pass::Backward, batch); });
}

template <class T>
void Operator<T>::forward(std::span<const T> input, std::span<T> output, const Call& call) const {
    forward(input, Mask(), output, call);
}

template <class T>
void Operator<T>::forward(std::span<const T> input, Mask mask, std::span<T> output, const Call& call) const {
    const std::vector arrays{array_of("input", input, state_->image_shape),
                             array_of("output", output, state_->output_shape)};
    with_standard_errors([&] { state_->forward(arrays, mask, {input.data(), output.data()}, call); });
}

template <class T>
void Operator<T>::forward_with_indices(std::span<const T> input, std::span<T> output,
                                       std::span<Index> indices, const Call& call) const {
    const std::vector arrays{array_of("input", input, state_->image_shape),
                             array_of("output", output, state_->output_shape),
                             array_of("array of indices", indices, state_->indices_shape)};
    with_standard_errors(
        [&] { state_->forward(arrays, {}, {input.data(), output.data(), indices.data()}, call); });
}

template <class T>
void Operator<T>::backward(std::span<const T> input, std::span<const T> output_gradient,
                           std::span<T> input_gradient, const Call& call) const {
    backward(input, Mask(), output_gradient, input_gradient, call);
}

template <class T>
void Operator<T>::backward(std::span<const T> input, Mask mask, std::span<const T> output_gradient,
                           std::span<T> input_gradient, const Call& call) const {
    const std::vector arrays{array_of("input", input, state_->image_shape),
                             array_of("output gradient", output_gradient, state_->output_shape),
                             array_of("input gradient", input_gradient, state_->image_shape)};
    with_standard_errors([&] {
        state_->backward(arrays, mask, {input.data(), output_gradient.data(), input_gradient.data()}, call);
    });
}

template class Operator<float>;
template class Operator<double>;

}  // namespace scatterscope
