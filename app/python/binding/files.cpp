// Reading and writing files, and scores, and gathering the rows that Dask's workers made.

#include <fmt/format.h>

#include <algorithm>

#include "app/python/binding/binding.h"
#include "engine/core/text.h"
#include "engine/features/rows.h"
#include "engine/io/staged_files.h"
#include "engine/study/trials.h"

namespace scatterscope::python {
namespace {

namespace fs = std::filesystem;

/// With the reader's warnings, whether holes were filled, any sample rate, and any voxel size. An array
/// cannot carry that, so voxels that are not cubes are refused, unless it is read `as_volume`.
std::tuple<NumpyArray, nb::list, bool, double, std::string> read(const fs::path& path, const Reading& reading,
                                                                 bool as_volume) {
    auto owner = std::make_unique<Image>();
    Image& image = *owner;
    InputOptions options = input_options(reading);
    options.wants_volumes = as_volume;
    without_gil([&] { image = read_image(path, options); });
    if (!as_volume) {
        naming_file(path, [&] { require_cubic_voxels(image.signature()); });
    }
    return {array_owning(std::move(owner), image.values.data(), image.values.shape(), image.values.dtype()),
            decoded(image.signature().warnings), image.filled > 0, image.sample_rate, image.voxels.text()};
}

void write_fits(const fs::path& path, const InputArray& array, const fs::path& like, const Reading& reading) {
    const Tensor images = tensor_of(array);
    const InputOptions options = input_options(reading);
    without_gil([&] {
        require_writable(path, {like});
        const Image source = read_image(like, options);
        if (!source.fits) {
            throw Refusal(fmt::format("'{}' is not a FITS file, so it has no header to keep", like.string()));
        }
        if (source.values.rows() != images.rows() || source.values.columns() != images.columns()) {
            throw Refusal(fmt::format("the images are {} and '{}' is {}, so its coordinates are not theirs",
                                      format_shape(images.shape()), like.string(),
                                      format_shape(source.shape())));
        }
        StagedFiles files;
        files.add(path,
                  {bytes_of(encode_fits({images, *source.fits, options.fits_rows != FitsRows::Stored}))});
        files.commit();
    });
}

FeatureRequest feature_request(const std::vector<fs::path>& inputs, const Texts& steps,
                               const std::string& reduction, double log_floor, const Reading& reading,
                               const std::string& backend, int device, int threads) {
    const std::optional named = value_named<Reduction>(reduction, reduction_names);
    if (!named) {
        throw Refusal(fmt::format("reduce must be {}, not '{}'",
                                  list_alternatives({reduction_names.begin(), reduction_names.end()}),
                                  reduction));
    }
    const InputOptions options = input_options(reading);
    const Request request{.steps = parse_steps(steps),
                          .backend = backend,
                          .threads = threads,
                          .dtype = options.dtype,
                          .device = device,
                          .masked = options.masks()};
    return {inputs, {}, request, options, *named, {}, log_floor};
}

/// The `scatterscope-scores` document, as text.
std::string score(const FeatureRequest& wanted, const Texts& sweeps, Index folds,
                  const fs::path& predictions) {
    std::vector<Sweep> parsed;
    std::ranges::transform(sweeps, std::back_inserter(parsed), Sweep::parse);
    std::vector<Trial> trials;
    interruptibly([&](const std::atomic<bool>* stop) {
        run_trials(wanted, parsed, {folds, true, predictions}, {stop, {}},
                   [&](Trial trial) { trials.push_back(std::move(trial)); });
    });
    return json_text(describe_trials(wanted, folds, trials));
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
    [[nodiscard]] double sample_rate() const { return table_.sample_rate(); }

    /// The sample rate that the survey found usual, and a file that has it. Each worker must require it.
    [[nodiscard]] std::optional<std::tuple<double, nb::str>> required_rate() const {
        const auto& required = wanted_.options.required_rate;
        return required ? std::optional(std::tuple(required->first, decoded(required->second)))
                        : std::nullopt;
    }

    /// Likewise for voxels: their sides, their units, and a file.
    using Voxels = std::tuple<std::array<double, 3>, std::array<std::string, 3>, nb::str>;
    [[nodiscard]] std::optional<Voxels> required_voxels() const {
        const auto& required = wanted_.options.required_voxels;
        return required ? std::optional(
                              Voxels(required->first.sides, required->first.units, decoded(required->second)))
                        : std::nullopt;
    }

    [[nodiscard]] std::string voxel_size() const { return table_.report().voxel_size; }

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

    /// Each row's file, label and group, the columns' names, the files skipped, and notes for the user.
    [[nodiscard]] nb::tuple describe() const {
        table_.require_rows();
        Texts columns;
        for_each_column(wanted_.request.steps, wanted_.reduction, table_.shape,
                        [&](const std::string& name) { columns.push_back(name); });
        return nb::make_tuple(decoded(table_.files), decoded(table_.labels), decoded(table_.groups), columns,
                              decoded(table_.skipped), decoded(table_.report().notes));
    }

private:
    FeatureRequest wanted_;
    TableDescription table_;
    Texts images_;
};

}  // namespace

InputOptions input_options(const Reading& reading) {
    InputOptions options;
    for (const auto& [key, text] : reading) {
        if (key == "dtype") {
            options.dtype = text == "float64" ? DType::Float64 : DType::Float32;
        } else {
            options.set(key, text);
        }
    }
    return options;
}

void bind_files(nb::module_& module) {
    nb::class_<FeatureRequest>(module, "FeatureRequest")
        .def(nb::new_(&feature_request))
        .def("require_rate",
             [](FeatureRequest& wanted, double rate, const fs::path& file) {
                 wanted.options.required_rate = {rate, file.string()};
             })
        .def("require_voxels",
             [](FeatureRequest& wanted, const std::array<double, 3>& sides,
                const std::array<std::string, 3>& units, const fs::path& file) {
                 wanted.options.required_voxels = {VoxelSize{sides, units}, file.string()};
             })
        .def("label",
             [](FeatureRequest& wanted, const fs::path& table, const std::string& label_column,
                const std::string& group_column) { wanted.labels = {table, label_column, group_column}; });
    nb::class_<FolderTable>(module, "FolderTable")
        .def(nb::init<const FeatureRequest&>())
        .def("steps", &FolderTable::steps)
        .def("folder", &FolderTable::folder)
        .def("sample_rate", &FolderTable::sample_rate)
        .def("required_rate", &FolderTable::required_rate)
        .def("required_voxels", &FolderTable::required_voxels)
        .def("voxel_size", &FolderTable::voxel_size)
        .def("images", &FolderTable::images)
        .def("add_rows", &FolderTable::add_rows)
        .def("skip", &FolderTable::skip)
        .def("describe", &FolderTable::describe);
    module.def("read", read);
    module.def("write_fits", write_fits);
    module.def("score", score);
}

}  // namespace scatterscope::python
