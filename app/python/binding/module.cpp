#include <fmt/ranges.h>

#include "app/python/binding/binding.h"
#include "engine/backends/cuda/cuda_backend.h"
#include "engine/core/installation.h"
#include "engine/pipeline/request.h"

namespace scatterscope::python {

Tensor tensor_of(const InputArray& array) {
    if (array.size() == 0) {
        throw Refusal("the array has no values");
    }
    Tensor tensor({array.shape_ptr(), array.shape_ptr() + array.ndim()},
                  array.dtype() == nb::dtype<double>() ? DType::Float64 : DType::Float32);
    std::ranges::copy(std::span(static_cast<const std::byte*>(array.data()), array.nbytes()),
                      tensor.bytes().begin());
    return tensor;
}

NumpyArray array_of(Tensor tensor) {
    auto owner = std::make_unique<Tensor>(std::move(tensor));
    Tensor& held = *owner;
    return array_owning(std::move(owner), held.data(), held.shape(), held.dtype());
}

nb::str decoded(const std::string& text) {
    return nb::steal<nb::str>(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

nb::list decoded(const Texts& texts) {
    nb::list list;
    for (const std::string& text : texts) {
        list.append(decoded(text));
    }
    return list;
}

namespace {

void translate(const std::exception_ptr& thrown, void* refusal) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Refusal& error) {
        PyErr_SetObject(static_cast<PyObject*>(refusal), decoded(error.what()).ptr());
    } catch (const std::invalid_argument& error) {  // An operator's form of it.
        PyErr_SetObject(static_cast<PyObject*>(refusal), decoded(error.what()).ptr());
    }
}

/// The output's shape and its paths.
std::tuple<Shape, Texts> trace_steps(const Texts& steps, const Shape& input) {
    element_count(input);  // It refuses a shape that would overflow.
    const Signature output = trace(parse_steps(steps), input).back();
    Texts names;
    std::ranges::transform(output.paths, std::back_inserter(names), &Path::name);
    return {output.shape(), names};
}

void bind(nb::module_& module) {
    nb::set_leak_warnings(false);  // A daemon thread keeps its objects past the interpreter's end.
    nb::object refusal = nb::module_::import_("scatterscope._errors").attr("Refusal");
    nb::register_exception_translator(translate, refusal.release().ptr());

    wording.advice = [](const std::string& key, const Texts& values) {
        const bool is_switch = values.front() == "true" || values.front() == "false";
        return is_switch ? fmt::format("pass {}={}", key, values.front() == "true" ? "True" : "False")
                         : fmt::format("pass {}=\"{}\"", key, fmt::join(values, "\" or \""));
    };
    module.attr("version") = std::string(program_version);
    module.def("available_threads", available_threads);
    module.def("memory_limit", default_memory_limit);
    module.def("check_steps", [](const Texts& steps) { require_maps(parse_steps(steps)); });
    module.def("migrated_step", migrated_step);
    module.def("check_backend", [](const std::string& backend, int device, bool float64) {
        const Request request{
            .backend = backend, .dtype = float64 ? DType::Float64 : DType::Float32, .device = device};
        without_gil([&] { request.require_backend(); });
    });
    module.def("prefer_cuda_libraries", cuda::prefer_libraries);
    module.def("trace", trace_steps);
    module.def("warnings",
               [](const Texts& steps, const Shape& shape, const std::filesystem::path& filled_file) {
                   Signature input(shape);
                   input.filled_file = filled_file;
                   return decoded(trace(parse_steps(steps), input).back().warnings);
               });
    bind_operator(module);
    bind_cascade(module);
    bind_tasks(module);
    bind_files(module);
    bind_models(module);
    bind_profile(module);
    bind_synthesis(module);
}

}  // namespace
}  // namespace scatterscope::python

NB_MODULE(_engine, module) {
    scatterscope::python::bind(module);
}
