#include "app/cli/commands.h"

#include "engine/backends/backend.h"

namespace scatterscope::cli {

Request Arguments::request() const {
    return {.steps = parse_steps(steps),
            .backend = find_backend(backends.front()).name,
            .threads = threads.front(),
            .dtype = input_options.dtype,
            .memory_limit = input_options.memory_limit,
            .layout = parse_layout(layouts.front()),
            .indices = with_indices || !indices.empty(),
            .backward = backward || !output_gradient.empty(),
            .device = device};
}

}  // namespace scatterscope::cli
