// Reading images, and the parts of `features` that Dask spreads over its workers.

#include <fmt/format.h>
#include <nanobind/stl/array.h>

#include <algorithm>

#include "app/python/binding/binding.h"
#include "engine/core/text.h"
#include "engine/features/feature_table.h"

namespace scatterscope::python {
namespace {

namespace fs = std::filesystem;
using NumpyArray = nb::ndarray<nb::numpy>;

template <class Enum, std::size_t Count>
Enum chosen(const char* argument, const std::string& name, const std::array<const char*, Count>& names) {
    if (const std::optional value = value_named<Enum>(name, names)) {
        return *value;
    }
    throw Refusal(fmt::format("{} must be {}, not '{}'", argument,
                              list_alternatives({names.begin(), names.end()}), name));
}

Reduction reduction_named(const std::string& name) {
    return chosen<Reduction>("reduce", name, reduction_names);
}

/// The array takes over `owner`, which holds `values`.
template <class Owner>
NumpyArray array_owning(std::unique_ptr<Owner> owner, void* values, const Shape& shape, DType dtype) {
    const std::vector<std::size_t> lengths(shape.begin(), shape.end());
    const nb::capsule keeper(owner.release(), [](void* held) noexcept { delete static_cast<Owner*>(held); });
    return {values, lengths.size(), lengths.data(),
            keeper, nullptr,        dtype == DType::Float64 ? nb::dtype<double>() : nb::dtype<float>()};
}

NumpyArray read(const fs::path& path, const InputOptions& options) {
    auto image = std::make_unique<Tensor>();
    without_gil([&] { *image = read_input(path, options); });
    Tensor& values = *image;
    return array_owning(std::move(image), values.data(), values.shape(), values.dtype());
}

/// As bytes, since a path object would drop the slash that ends an unreadable folder's name.
std::vector<nb::bytes> list(const fs::path& folder) {
    Texts files;
    interruptibly([&](const std::atomic<bool>* stop) { files = list_images(folder, Job(stop, {})); });
    std::vector<nb::bytes> names;
    std::ranges::transform(files, std::back_inserter(names),
                           [](const std::string& file) { return nb::bytes(file.data(), file.size()); });
    return names;
}

std::tuple<RowShape, NumpyArray> rows_of(const Input& maps, const Texts& steps,
                                         const std::string& reduction) {
    Result result{{.steps = parse_steps(steps)},
                  Tensor({maps.shape_ptr(), maps.shape_ptr() + maps.ndim()},
                         maps.dtype() == nb::dtype<double>() ? DType::Float64 : DType::Float32)};
    auto owner = std::make_unique<FeatureRows>();
    FeatureRows& rows = *owner;
    without_gil([&] {
        std::ranges::copy(std::span(static_cast<const std::byte*>(maps.data()), maps.nbytes()),
                          result.values.bytes().begin());
        rows = reduce(result, reduction_named(reduction));
    });
    return {rows.shape, array_owning(std::move(owner), rows.values.data(),
                                     {rows.count, std::ssize(rows.values) / rows.count}, DType::Float64)};
}

/// Each row's file and label, and the columns' names.
nb::tuple describe(const std::vector<std::tuple<fs::path, RowShape, Index>>& used,
                   const std::vector<fs::path>& skipped, const Texts& steps, const std::string& reduction) {
    TableDescription table{.skipped = {skipped.begin(), skipped.end()}};
    for (const auto& [file, shape, pages] : used) {
        table.add_rows(file, shape, pages);
    }
    table.require_rows();
    for_each_column(parse_steps(steps), reduction_named(reduction), table.shape,
                    [&](const std::string& name) { table.column_names.push_back(name); });
    return nb::make_tuple(decoded(table.files), decoded(table.labels), table.column_names);
}

InputOptions input_options(const std::string& colour, const std::string& non_finite, const std::string& axes,
                           bool float64) {
    return {chosen<Colour>("colour", colour, colour_names),
            chosen<NonFinite>("non_finite", non_finite, non_finite_names), axes, FitsRows::Flipped,
            float64 ? DType::Float64 : DType::Float32};
}

}  // namespace

void bind_files(nb::module_& module) {
    nb::class_<InputOptions>(module, "InputOptions").def(nb::new_(&input_options));
    module.def("read", read);
    module.def("list_images", list);
    module.def("check_reduction", [](const Texts& steps, const std::string& reduction) {
        require_reducible(parse_steps(steps), reduction_named(reduction));
    });
    module.def("reduce", rows_of);
    module.def("describe_table", describe);
}

}  // namespace scatterscope::python
