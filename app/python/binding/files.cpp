// Reading images, and scores, and the parts of `features` that Dask spreads over its workers.

#include <fmt/format.h>
#include <nanobind/stl/array.h>

#include <algorithm>

#include "app/python/binding/binding.h"
#include "engine/core/text.h"
#include "engine/features/rows.h"
#include "engine/study/trials.h"

namespace scatterscope::python {
namespace {

namespace fs = std::filesystem;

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

/// With the reader's warning, which is usually empty.
std::tuple<NumpyArray, nb::str> read(const fs::path& path, const InputOptions& options, bool for_means) {
    auto owner = std::make_unique<Image>();
    Image& image = *owner;
    without_gil([&] { image = read_image(path, options); });
    return {array_owning(std::move(owner), image.values.data(), image.values.shape(), image.values.dtype()),
            decoded(for_means ? warning_for_means(path, image) : image.warning)};
}

FeatureRequest feature_request(const std::vector<fs::path>& inputs, const Texts& steps,
                               const std::string& reduction, double log_floor, const InputOptions& options) {
    FeatureRequest wanted{.options = options, .log_floor = log_floor};
    wanted.inputs = inputs;
    wanted.request.steps = parse_steps(steps);
    wanted.reduction = reduction_named(reduction);
    return wanted;
}

/// The `scatterscope-scores` document, as text.
std::string score(FeatureRequest wanted, const Texts& sweeps, Index folds, const std::string& backend,
                  int device, int threads) {
    wanted.request.backend = backend;
    wanted.request.device = device;
    wanted.request.threads = threads;
    wanted.request.dtype = wanted.options.dtype;
    std::vector<Sweep> parsed;
    std::ranges::transform(sweeps, std::back_inserter(parsed), Sweep::parse);
    std::vector<Trial> trials;
    interruptibly([&](const std::atomic<bool>* stop) {
        run_trials(wanted, parsed, {folds, true}, {stop, {}},
                   [&](Trial trial) { trials.push_back(std::move(trial)); });
    });
    return describe_trials(wanted, folds, trials).dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Gathers what Dask's workers found, as `features` gathers its own rows.
class FolderTable {
public:
    explicit FolderTable(const FeatureRequest& wanted) {
        interruptibly([&](const std::atomic<bool>* stop) {
            FeatureSource source(wanted, {stop, {}});
            table_ = source.blank_description({stop, {}});
            wanted_ = source.wanted;
            images_ = std::move(source.listing.images);
        });
    }

    /// Those that will run, which a mask can change.
    [[nodiscard]] Texts steps() const { return step_texts(wanted_.request.steps); }
    [[nodiscard]] fs::path folder() const { return table_.folder; }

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
        if (taken) {
            table_.empty += {floored};
        }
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

/// With how many of their values are floored.
std::tuple<RowShape, NumpyArray, Index> rows_of(const Input& maps, const Texts& steps,
                                                const std::string& reduction_name, double log_floor) {
    const Reduction reduction = reduction_named(reduction_name);
    Result result;
    result.request.steps = parse_steps(steps);
    auto owner = std::make_unique<FeatureRows>();
    FeatureRows& rows = *owner;
    without_gil([&] {
        result.values = tensor_of(maps);
        rows = reduce(result, reduction, log_floor);
        require_finite(rows, result.values.dtype(), rows.count > 1 ? std::optional<Index>(0) : std::nullopt);
    });
    const EmptyValues empty = count_empty<double>(rows.values, reduction, log_floor);
    return {rows.shape,
            array_owning(std::move(owner), rows.values.data(),
                         {rows.count, std::ssize(rows.values) / rows.count}, DType::Float64),
            empty.floored};
}

InputOptions input_options(const std::string& colour, const std::string& non_finite, const std::string& axes,
                           const std::optional<std::string>& fits_rows, const std::optional<fs::path>& mask,
                           bool invert_mask, bool float64) {
    return {
        chosen<Colour>("colour", colour, colour_names),
        chosen<NonFinite>("non_finite", non_finite, non_finite_names),
        axes,
        fits_rows ? std::optional(chosen<FitsRows>("fits_rows", *fits_rows, fits_rows_names)) : std::nullopt,
        float64 ? DType::Float64 : DType::Float32,
        default_memory_limit(),
        mask.value_or(""),
        invert_mask};
}

}  // namespace

void bind_files(nb::module_& module) {
    nb::class_<InputOptions>(module, "InputOptions")
        .def(nb::new_(&input_options), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg(), nb::arg())
        .def_prop_ro("masks", &InputOptions::masks);
    nb::class_<FeatureRequest>(module, "FeatureRequest").def(nb::new_(&feature_request));
    nb::class_<FolderTable>(module, "FolderTable")
        .def(nb::init<const FeatureRequest&>())
        .def("steps", &FolderTable::steps)
        .def("folder", &FolderTable::folder)
        .def("images", &FolderTable::images)
        .def("add_rows", &FolderTable::add_rows)
        .def("skip", &FolderTable::skip)
        .def("describe", &FolderTable::describe);
    module.def("read", read);
    module.def("score", score);
    module.def("reduce", rows_of);
}

}  // namespace scatterscope::python
