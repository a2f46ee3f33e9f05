#include "app/python/binding/binding.h"
#include "engine/pipeline/executor.h"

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

NumpyArray compute_part(const Texts& steps, const Shape& shape, Index row, Index column, const Input& input,
                        const std::string& backend, int device, int threads) {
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
        result = Executor().compute(request, pixels, {stop, {}}).values;
    });
    return array_of(std::move(result));
}

}  // namespace

void bind_tiles(nb::module_& module) {
    module.def("parts", parts);
    module.def("compute_part", compute_part);
}

}  // namespace scatterscope::python
