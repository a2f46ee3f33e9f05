// What one of Dask's tasks computes: a part of a large image, or the rows of a file.

#include "app/python/binding/binding.h"
#include "engine/features/rows.h"
#include "engine/io/long_signals.h"

namespace scatterscope::python {
namespace {

/// Large enough to outweigh a task's set-up, and small enough for a worker's memory.
constexpr Index part_side = 2048;

Index tiles_in_a_part(const TileAxis& axis) {
    return ceil_div(part_side, axis.side());
}

/// The stretches of the image that a part takes, each as its start and its end, and the samples that it
/// gives.
using PartAlongAxis = std::tuple<std::vector<std::tuple<Index, Index>>, Index>;

/// Along the rows and along the columns. Empty unless the steps come in parts.
std::vector<std::vector<PartAlongAxis>> parts(const Texts& steps, const Shape& shape) {
    const Request request{.steps = parse_steps(steps)};
    if (!request.comes_in_parts()) {
        return {};
    }
    const Tiling tiling = Tiling::of(request.steps.front(), shape);
    std::vector<std::vector<PartAlongAxis>> axes;
    for (const TileAxis& axis : {tiling.rows, tiling.columns}) {
        axes.emplace_back();
        for (Index first = 0; first < axis.count(); first += tiles_in_a_part(axis)) {
            const TileAxis part = axis.part(first, tiles_in_a_part(axis));
            auto& [stretches, samples] = axes.back().emplace_back();
            samples = part.outputs().count;
            for (const Interval& source : part.sources()) {
                stretches.emplace_back(source.first, source.end());
            }
        }
    }
    return axes;
}

/// It keeps its filters from task to task, and serves one thread.
struct TaskWorker {
    std::shared_ptr<Executor> executor = std::make_shared<Executor>();
};

NumpyArray compute_part(const TaskWorker& worker, const Texts& steps, const Shape& shape, Index row,
                        Index column, const InputArray& input, const std::string& backend, int device,
                        int threads) {
    const Tensor pixels = tensor_of(input);
    Request request{.steps = parse_steps(steps),
                    .backend = backend,
                    .threads = threads,
                    .dtype = pixels.dtype(),
                    .device = device};
    const Tiling tiling = Tiling::of(request.steps.front(), shape);
    const Index down = tiles_in_a_part(tiling.rows);
    const Index across = tiles_in_a_part(tiling.columns);
    request.tiles = tiling.part({row * down, down}, {column * across, across});
    Tensor result;
    interruptibly([&](const std::atomic<bool>* stop) {
        result = worker.executor->compute(request, pixels, {stop, {}}).values;
    });
    return array_of(std::move(result));
}

/// With how many of their values are floored, and any warning.
std::tuple<RowShape, NumpyArray, Index, nb::str> rows_of(const TaskWorker& worker,
                                                         const FeatureRequest& wanted,
                                                         const std::filesystem::path& file) {
    auto owner = std::make_unique<FeatureRows>();
    FeatureRows& all = *owner;
    std::string warning;
    interruptibly([&](const std::atomic<bool>* stop) {
        const Image image = open_input(file, wanted.options, wanted.request);
        try {
            RowMaker(wanted, worker.executor).make_rows(image, {stop, {}}, [&](const FeatureRows& rows) {
                all.shape = rows.shape;
                all.count += rows.count;
                all.values.insert(all.values.end(), rows.values.begin(), rows.values.end());
            });
        } catch (const Refusal& refusal) {
            throw about_file(file, refusal);
        }
        warning = warning_about(image, wanted);  // A long recording's gaps are known only now.
    });
    return {all.shape,
            array_owning(std::move(owner), all.values.data(), {all.count, std::ssize(all.values) / all.count},
                         DType::Float64),
            count_empty<double>(all.values, wanted.reduction, wanted.log_floor).floored, decoded(warning)};
}

}  // namespace

void bind_tasks(nb::module_& module) {
    module.def("parts", parts);
    nb::class_<TaskWorker>(module, "TaskWorker")
        .def(nb::init<>())
        .def("compute_part", compute_part)
        .def("rows_of", rows_of);
}

}  // namespace scatterscope::python
