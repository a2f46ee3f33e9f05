#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/io/long_signals.h"
#include "engine/render/manifest.h"

namespace scatterscope::cli {

void run(const Arguments& arguments, const Job& job) {
    const Request request = arguments.request();
    Provenance provenance = arguments.provenance();
    require_array_target(arguments.output, provenance, arguments.indices);
    Shape shape;
    if (request.comes_in_parts() || gives_frames_in_order(request)) {
        const Signature written = stream_array(request, provenance, arguments.output, job);
        std::ranges::for_each(written.warnings, say_error);
        shape = written.shape();
    } else {
        const Result result = compute_stacked(request, provenance, job);
        export_array(result, provenance, arguments.output, job, arguments.indices);
        shape = result.values.shape();
    }
    say(fmt::format("wrote {} ({}){} and {}{}", arguments.output, format_shape(shape),
                    arguments.indices.empty() ? "" : ", " + arguments.indices,
                    description_path(arguments.output).string(), from_voxels(provenance.voxels.text())));
}

void export_images(const Arguments& arguments, const Job& job) {
    Provenance provenance = arguments.provenance();
    require_maps(arguments.request().steps);
    std::ignore = EarlierExports(arguments.output);  // It refuses a foreign manifest before the work.
    const Result result = compute_stacked(arguments.request(), provenance, job.part(0, 0.5));
    const std::string warning =
        export_maps(result, provenance, arguments.output, arguments.format, job.part(0.5, 1));
    say(fmt::format("wrote {} maps, mosaic.png and manifest.json in {}", result.values.plane_count(),
                    arguments.output));
    if (!warning.empty()) {
        say_error(warning);
    }
}

}  // namespace scatterscope::cli
