#pragma once

// `scatterscope._engine` is private to the package, which checks arguments and allocates results.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <functional>

#include "engine/io/input_options.h"
#include "engine/io/json.h"

namespace scatterscope::python {

namespace nb = nanobind;

using Texts = std::vector<std::string>;

// Python makes a copy where one is needed, so arguments of these types are never converted.
using InputArray = nb::ndarray<nb::ro, nb::c_contig>;
using OutputArray = nb::ndarray<nb::c_contig>;

using NumpyArray = nb::ndarray<nb::numpy>;

/// By the keys of `reading_parameters`, and "dtype". They are paths, since a mask's name may not be UTF-8.
using Reading = std::map<std::string, std::filesystem::path>;

InputOptions input_options(const Reading& reading);

/// A copy of an array on the host.
Tensor tensor_of(const InputArray& array);

/// The array takes over `owner`, which holds `values`.
template <class Owner>
NumpyArray array_owning(std::unique_ptr<Owner> owner, void* values, const Shape& shape, DType dtype) {
    const std::vector<std::size_t> lengths(shape.begin(), shape.end());
    const nb::capsule keeper(owner.release(), [](void* held) noexcept { delete static_cast<Owner*>(held); });
    return {values, lengths.size(), lengths.data(),
            keeper, nullptr,        dtype == DType::Float64 ? nb::dtype<double>() : nb::dtype<float>()};
}

NumpyArray array_of(Tensor tensor);

/// A file's name, or a message that holds one, may not be UTF-8.
nb::str decoded(const std::string& text);
nb::list decoded(const Texts& texts);

inline std::string json_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Lets other Python threads run meanwhile.
void without_gil(const std::function<void()>& action);

/// Takes the GIL back for a while, within `without_gil`.
void with_gil(const std::function<void()>& action);

/// Like `without_gil`, for long work, on a thread of its own. If a signal's handler raises, as Ctrl-C's does,
/// `stop` becomes true and that exception is passed on.
void interruptibly(const std::function<void(const std::atomic<bool>* stop)>& action);

void bind_operator(nb::module_& module);
void bind_cascade(nb::module_& module);
void bind_tasks(nb::module_& module);
void bind_files(nb::module_& module);
void bind_models(nb::module_& module);
void bind_profile(nb::module_& module);
void bind_synthesis(nb::module_& module);

}  // namespace scatterscope::python
