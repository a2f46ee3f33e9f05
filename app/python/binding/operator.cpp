#include <scatterscope/scatterscope.h>

#include <bit>
#include <variant>

#include "app/python/binding/binding.h"
#include "engine/api/arguments.h"
#include "engine/profile/counts.h"

namespace scatterscope::python {
namespace {

template <class T, class Array>
std::span<T> values_of(const Array& array) {
    if (array.dtype() != nb::dtype<std::remove_const_t<T>>()) {
        throw std::logic_error("an array of the wrong type reached the engine");
    }
    return {static_cast<T*>(array.data()), array.size()};
}

/// The public `Operator` of either type, on arrays that come through DLPack.
class PythonOperator {
public:
    using Scratch = std::optional<OutputArray>;
    using MaskArray = std::optional<InputArray>;

    PythonOperator(const Texts& steps, const Shape& image, bool float64, bool masked,
                   const std::string& backend, int device, int threads)
        : on_gpu_(backend == "cuda") {
        const Options options{.backend = backend, .device = device, .threads = threads};
        const DType dtype = float64 ? DType::Float64 : DType::Float32;
        run(!on_gpu_, [&](const std::atomic<bool>* stop) {
            with_type(dtype, [&]<class T>(T) {
                typed_ = std::make_shared<Typed>(masked ? Operator<T>::masked(steps, image, options, stop)
                                                        : Operator<T>(steps, image, options, stop));
            });
        });
        Request request = request_for(steps, options);
        request.dtype = dtype;
        request.masked = masked;
        Shape one = image;
        one.insert(one.begin(), 1);
        const Outline outline(request, one);
        const Shape output = outline.signatures.back().shape();
        output_shape = {output.begin() + 1, output.end()};
        one_image_bytes_ = outline.bytes;
        image_values_ = element_count(image);

        // A thread of its own costs a call about 0.1 ms, so only those that take some 50 ms or more get one.
        const double quick_flops = backend == "cpu" ? 4e9 * request.threads : 1e8;
        quick_batch_ = quick_flops / (counted_flops(request, one) + 1);
    }

    [[nodiscard]] std::size_t workspace_bytes(Index batch, bool backward) const {
        return std::visit(
            [&](const auto& typed) {
                return backward ? typed.backward_workspace_bytes(batch)
                                : typed.forward_workspace_bytes(batch);
            },
            *typed_);
    }

    /// An estimate of the host memory that it holds: its filters, and the workspaces of its latest calls.
    [[nodiscard]] double bytes() const {
        const std::size_t kept =
            on_gpu_ ? 0 : workspace_bytes(forward_batch_, false) + workspace_bytes(backward_batch_, true);
        return one_image_bytes_ + static_cast<double>(kept);
    }

    void forward(const InputArray& input, const OutputArray& output, const MaskArray& mask,
                 const Scratch& workspace, std::uintptr_t stream) {
        forward_batch_ =
            call(input, workspace, stream, [&]<class T>(const Operator<T>& typed, const Call& how) {
                typed.forward(values_of<const T>(input), bytes_of(mask), values_of<T>(output), how);
            });
    }

    void backward(const InputArray& input, const InputArray& output_gradient,
                  const OutputArray& input_gradient, const MaskArray& mask, const Scratch& workspace,
                  std::uintptr_t stream) {
        backward_batch_ =
            call(input, workspace, stream, [&]<class T>(const Operator<T>& typed, const Call& how) {
                typed.backward(values_of<const T>(input), bytes_of(mask), values_of<const T>(output_gradient),
                               values_of<T>(input_gradient), how);
            });
    }

    Shape output_shape;  ///< Of one image.

private:
    using Typed = std::variant<Operator<float>, Operator<double>>;

    static std::span<const std::uint8_t> bytes_of(const MaskArray& mask) {
        return mask ? values_of<const std::uint8_t>(*mask) : std::span<const std::uint8_t>();
    }

    /// Work for a GPU never counts as long, because a new thread would start CUDA on the first card too.
    static void run(bool is_long, const std::function<void(const std::atomic<bool>*)>& action) {
        if (is_long) {
            interruptibly(action);
        } else {
            without_gil([&] { action(nullptr); });
        }
    }

    /// Returns the batch.
    template <class Pass>
    [[nodiscard]] Index call(const InputArray& input, const Scratch& workspace, std::uintptr_t stream,
                             const Pass& pass) const {
        Call how{.on_device = input.device_type() != nb::device::cpu::value,
                 .stream = std::bit_cast<void*>(stream)};
        if (workspace) {
            how.workspace = std::as_writable_bytes(values_of<std::uint8_t>(*workspace));
        }
        const Index batch = static_cast<Index>(input.size()) / image_values_;
        run(!on_gpu_ && static_cast<double>(batch) > quick_batch_, [&](const std::atomic<bool>* stop) {
            how.stop = stop;
            std::visit([&](const auto& typed) { pass(typed, how); }, *typed_);
        });
        return batch;
    }

    bool on_gpu_;
    Index image_values_ = 0;
    double one_image_bytes_ = 0;
    double quick_batch_ = 0;
    Index forward_batch_ = 0;  ///< The GIL guards these two.
    Index backward_batch_ = 0;
    std::shared_ptr<const Typed> typed_;
};

}  // namespace

void bind_operator(nb::module_& module) {
    const auto array = nb::arg().noconvert();
    const auto workspace = nb::arg("workspace").noconvert().none() = nb::none();
    const auto mask = nb::arg("mask").noconvert().none() = nb::none();
    const auto stream = nb::arg("stream") = 0;
    nb::class_<PythonOperator>(module, "Operator")
        .def(nb::init<const Texts&, const Shape&, bool, bool, const std::string&, int, int>())
        .def_ro("output_shape", &PythonOperator::output_shape)
        .def_prop_ro("bytes", &PythonOperator::bytes)
        .def("workspace_bytes", &PythonOperator::workspace_bytes)
        .def("forward", &PythonOperator::forward, array, array, mask, workspace, stream)
        .def("backward", &PythonOperator::backward, array, array, array, mask, workspace, stream);
}

}  // namespace scatterscope::python
