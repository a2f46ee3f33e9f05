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

/// With the reader's warning, which is usually empty.
std::tuple<NumpyArray, nb::str> read(const fs::path& path, const InputOptions& options) {
    auto owner = std::make_unique<Image>();
    Image& image = *owner;
    without_gil([&] { image = read_image(path, options); });
    return {array_owning(std::move(owner), image.values.data(), image.values.shape(), image.values.dtype()),
            decoded(image.warning)};
}

/// Gathers what Dask's workers found, as `features` gathers its own rows.
class FolderTable {
public:
    FolderTable(const fs::path& folder, const Texts& steps, const std::string& reduction, double log_floor,
                const InputOptions& options)
        : wanted_{.folder = folder, .options = options}, table_{.settings = {{"log_floor", log_floor}}} {
        // Not in the braces above, where GCC 12 frees a nested member twice if a later one throws.
        wanted_.request.steps = parse_steps(steps);
        wanted_.reduction = reduction_named(reduction);
        require_reducible(wanted_.request.steps, wanted_.reduction, log_floor);
        interruptibly([&](const std::atomic<bool>* stop) {
            Listing listing = list_images(folder, {stop, {}});
            table_.usual = survey(wanted_, listing.images, {stop, {}});
            table_.passed_over = listing.passed_over;
            images_ = std::move(listing.images);
        });
    }

    /// Not paths, since one would drop the slash that ends an unreadable folder's name.
    [[nodiscard]] std::vector<nb::bytes> images() const {
        std::vector<nb::bytes> names;
        std::ranges::transform(images_, std::back_inserter(names),
                               [](const std::string& file) { return nb::bytes(file.data(), file.size()); });
        return names;
    }

    bool add_rows(std::size_t image, const RowShape& shape, Index pages, Index floored,
                  const fs::path& warning) {
        const bool taken = table_.add_rows(images_.at(image), shape, pages);
        table_.floored += taken ? floored : 0;
        if (!warning.empty()) {
            table_.warnings.push_back(warning);
        }
        return taken;
    }

    void skip(const fs::path& reason) { table_.skipped.push_back(reason); }

    /// Each row's file and label, the columns' names, the files skipped, and notes for the user.
    [[nodiscard]] nb::tuple describe() const {
        table_.require_rows();
        Texts columns;
        for_each_column(wanted_.request.steps, wanted_.reduction, table_.shape,
                        [&](const std::string& name) { columns.push_back(name); });
        return nb::make_tuple(decoded(table_.files), decoded(table_.labels), columns, decoded(table_.skipped),
                              decoded(table_.report().notes));
    }

private:
    FeatureRequest wanted_;
    TableDescription table_;
    Texts images_;
};

std::tuple<RowShape, NumpyArray> rows_of(const Input& maps, const Texts& steps, const std::string& reduction,
                                         double log_floor) {
    Result result{{.steps = parse_steps(steps)},
                  Tensor({maps.shape_ptr(), maps.shape_ptr() + maps.ndim()},
                         maps.dtype() == nb::dtype<double>() ? DType::Float64 : DType::Float32)};
    auto owner = std::make_unique<FeatureRows>();
    FeatureRows& rows = *owner;
    without_gil([&] {
        std::ranges::copy(std::span(static_cast<const std::byte*>(maps.data()), maps.nbytes()),
                          result.values.bytes().begin());
        rows = reduce(result, reduction_named(reduction), log_floor);
    });
    return {rows.shape, array_owning(std::move(owner), rows.values.data(),
                                     {rows.count, std::ssize(rows.values) / rows.count}, DType::Float64)};
}

InputOptions input_options(const std::string& colour, const std::string& non_finite, const std::string& axes,
                           const std::string& fits_rows, bool float64) {
    return {chosen<Colour>("colour", colour, colour_names),
            chosen<NonFinite>("non_finite", non_finite, non_finite_names), axes,
            chosen<FitsRows>("fits_rows", fits_rows, fits_rows_names),
            float64 ? DType::Float64 : DType::Float32};
}

}  // namespace

void bind_files(nb::module_& module) {
    nb::class_<InputOptions>(module, "InputOptions").def(nb::new_(&input_options));
    nb::class_<FolderTable>(module, "FolderTable")
        .def(nb::init<const fs::path&, const Texts&, const std::string&, double, const InputOptions&>())
        .def("images", &FolderTable::images)
        .def("add_rows", &FolderTable::add_rows)
        .def("skip", &FolderTable::skip)
        .def("describe", &FolderTable::describe);
    module.def("read", read);
    module.def("reduce", rows_of);
}

}  // namespace scatterscope::python
