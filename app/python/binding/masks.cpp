#include "app/python/binding/binding.h"
#include "engine/pipeline/executor.h"

namespace scatterscope::python {
namespace {

/// NaN marks a missing pixel. With a gradient, it is a backward pass.
NumpyArray compute(Executor& executor, const Texts& steps, const Input& input,
                   const std::optional<Input>& output_gradient, const std::string& backend, int device,
                   int threads) {
    const Tensor images = tensor_of(input);
    const Tensor gradient = output_gradient ? tensor_of(*output_gradient) : Tensor();
    const TensorView view = gradient;
    Request request{.backend = backend,
                    .threads = threads,
                    .dtype = images.dtype(),
                    .backward = output_gradient.has_value(),
                    .device = device,
                    .masked = true};
    request.steps = parse_steps(steps);
    Tensor result;
    interruptibly([&](const std::atomic<bool>* stop) {
        result = executor.compute(request, images, {stop, {}}, request.backward ? &view : nullptr).values;
    });
    return array_of(std::move(result));
}

}  // namespace

void bind_masks(nb::module_& module) {
    nb::class_<Executor>(module, "MaskedExecutor")
        .def(nb::init<>())
        .def("compute", compute, nb::arg(), nb::arg().noconvert(), nb::arg().noconvert().none(), nb::arg(),
             nb::arg(), nb::arg());
}

}  // namespace scatterscope::python
