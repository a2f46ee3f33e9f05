#include "engine/io/long_signals.h"

#include <bit>
#include <numeric>

#include "engine/steps/signal/scatter1d_step.h"

namespace scatterscope {
namespace {

constexpr double part_bytes = 48e6;

SignalGeometry geometry_of(const Request& request, Index samples) {
    return signal_geometry(scatter1d_step(), request.steps.front().settings, samples);
}

/// Of the input and the output, for each sample of all the channels.
double bytes_a_sample(const Request& request, const SignalGeometry& geometry, Index channels) {
    return static_cast<double>(channels * dtype_bytes(request.dtype)) *
           (3 + fraction_done(geometry.output_size(), geometry.axis.inputs));
}

/// The samples at some positions of the padded signal, and then zeros up to a power of two.
Tensor read_block(RegionReader& reader, const SignalGeometry& geometry, Index page, Interval positions,
                  DType dtype) {
    const auto length = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(positions.count)));
    Tensor block({1, reader.shape()[1], length}, dtype);
    std::ranges::fill(block.bytes(), std::byte{});
    std::vector<SignalGeometry::Run> runs = geometry.runs(positions);
    // A sound file is read forward, and a mirror image lies within the run that it mirrors.
    std::ranges::sort(runs, {}, [](const auto& run) { return std::pair(run.mirrored, run.samples.first); });
    for (const SignalGeometry::Run& run : runs) {
        const Tensor samples = reader.read({{page, 1}, {}, run.samples});
        with_type(dtype, [&]<class T>(T) {
            for (Index channel = 0; channel < block.rows(); ++channel) {
                const std::span line =
                    samples.values<T>().subspan(channel * run.samples.count, run.samples.count);
                T* const target = &block.values<T>()[channel * length + run.offset];
                std::ranges::copy(line, target);
                std::reverse(target, target + (run.mirrored ? run.samples.count : 0));
            }
        });
    }
    return block;
}

/// Each thread has a workspace of its own, so on a large machine they would outweigh all the rest.
int threads_for_blocks(Request request, const Shape& block) {
    constexpr double most_bytes = 350e6;
    request.memory_limit = std::numeric_limits<double>::infinity();
    while (request.threads > 2 && Outline(request, block).bytes > most_bytes) {
        request.threads -= std::max(request.threads / 8, 1);
    }
    return request.threads;
}

/// Adds each map's sum over its frames, times a weight for its path.
template <class Weight>
void add_sums(const Tensor& output, std::span<double> sums, const Weight& weight) {
    with_type(output.dtype(), [&]<class T>(T) {
        for (Index map = 0; map < leading_count(output.shape(), 1); ++map) {
            const std::span frames = output.values<T>().subspan(map * output.columns(), output.columns());
            sums[map] += weight(map % output.rows()) * std::accumulate(frames.begin(), frames.end(), 0.0);
        }
    });
}

Tensor zeros_for_means(Shape shape) {
    shape.back() = 1;
    Tensor sums(shape, DType::Float64);
    std::ranges::fill(sums.values<double>(), 0.0);
    return sums;
}

/// `request` has the one step.
void stream_blocks(Request request, RegionReader& reader, Index page, Index length, Executor& executor,
                   const Job& job, const TakeFrames& take) {
    const Step step = request.steps.front();
    const SignalGeometry geometry = geometry_of(request, reader.shape().back());
    Shape levels(geometry.path_count());
    for (const Layer& layer : geometry.cascade.layers) {
        std::ranges::for_each(layer.maps, [&](Index map) { levels[map] = layer.level; });
    }
    Tensor means = zeros_for_means({1, reader.shape()[1], geometry.path_count(), 1});
    const Index count = geometry.block_count(length, request.dtype);
    for (Index number = 0; number < count; ++number) {
        const SignalBlock block = geometry.block(number, length, request.dtype);
        request.steps = {step_for_block(step, block)};
        const Tensor input = read_block(
            reader, geometry, page,
            {block.positions.first, block.kept.end() + geometry.margin(request.dtype)}, request.dtype);
        request.threads = threads_for_blocks(request, input.shape());
        const Tensor output = executor.compute(request, input, job.part(number, number + 1, count)).values;
        if (!geometry.global) {
            take(output, page, block.first_frame);
            continue;
        }
        add_sums(output, means.values<double>(), [&](Index path) {
            return fraction_done(subsampled(block.kept, levels[path]).count,
                                 subsampled(geometry.kept, levels[path]).count);
        });
    }
    if (geometry.global) {
        take(means.converted(request.dtype), page, 0);
    }
}

}  // namespace

InputOptions reading_for(const std::vector<Step>& steps, InputOptions options) {
    options.wants_volumes = options.wants_volumes || transform_of(steps).scatters_volumes;
    return options;
}

Image open_input(const std::filesystem::path& path, const InputOptions& options, const Request& request) {
    return request.streams_signals() ? RegionReader::open(path, options, power_of_two(20))
                                     : read_image(path, reading_for(request.steps, options));
}

bool gives_frames_in_order(const Request& request) {
    return request.streams_signals() &&
           std::ranges::count(request.steps, StepRole::Pointwise, &Step::role) + 1 ==
               std::ssize(request.steps);
}

void stream_signals(const Request& request, RegionReader& reader, Executor& executor, const Job& job,
                    const TakeFrames& take) {
    const Shape& input = reader.shape();
    const SignalGeometry geometry = geometry_of(request, input.back());
    const double bytes = bytes_a_sample(request, geometry, input[1]);
    // At worst, the plan takes all of a part at once.
    const auto plan_bytes = static_cast<double>(50 * dtype_bytes(request.dtype));
    const double room = std::min(part_bytes / bytes, request.memory_limit / 2 / (bytes + plan_bytes));
    const auto length = static_cast<Index>(
        std::max(std::bit_floor(static_cast<std::uint64_t>(room)),
                 std::bit_ceil(static_cast<std::uint64_t>(8 * geometry.margin(request.dtype)))));
    if (input.back() <= length) {
        const Index at_once = std::max<Index>(static_cast<Index>(room) / input.back(), 1);
        for (Index page = 0; page < input[0]; page += at_once) {
            const Interval pages{page, std::min(at_once, input[0] - page)};
            take(executor
                     .compute(request, reader.read({pages, {}, {0, input.back()}}),
                              job.part(page, pages.end(), input[0]))
                     .values,
                 page, 0);
        }
    }
    Executor after;
    const Request rest = request.part(1, std::ssize(request.steps));
    for (Index page = 0; input.back() > length && page < input[0]; ++page) {
        stream_blocks(request.part(0, 1), reader, page, length, executor, job.part(page, page + 1, input[0]),
                      [&](const Tensor& output, Index own, Index first_frame) {
                          rest.steps.empty()
                              ? take(output, own, first_frame)
                              : take(after.compute(rest, output, job.quiet()).values, own, first_frame);
                      });
    }
    reader.finish();
}

Result compute_unread(const Request& request, const Image& recording, Executor& executor, const Job& job,
                      bool means_will_do) {
    const Stopwatch stopwatch;
    const std::vector<Signature> signatures = trace(request.steps, recording.signature());
    const bool in_order = gives_frames_in_order(request);
    const bool as_means = means_will_do && in_order;
    const Shape shape = signatures[in_order ? request.steps.size() : 1].shape();
    const Index size = dtype_bytes(request.dtype);
    require_memory(as_means ? 0 : static_cast<double>(element_count(shape) * size), request.memory_limit / 2,
                   "the result for this recording", "raise T, or write it with run and no later step");
    Tensor all = as_means ? zeros_for_means(shape) : Tensor(shape, request.dtype);
    stream_signals(in_order ? request : request.part(0, 1), *recording.unread, executor, job,
                   [&](const Tensor& output, Index page, Index first_frame) {
                       const Index first_map = page * shape[1] * shape[2];
                       if (as_means) {
                           add_sums(output, all.values<double>().subspan(first_map),
                                    [&](Index /*path*/) { return fraction_done(1, shape.back()); });
                           return;
                       }
                       for (Index map = 0; map < leading_count(output.shape(), 1); ++map) {
                           std::ranges::copy(
                               output.bytes().subspan(map * output.columns() * size, output.columns() * size),
                               &all.bytes()[((first_map + map) * shape.back() + first_frame) * size]);
                       }
                   });
    Result result{request, as_means ? all.converted(request.dtype) : std::move(all),
                  trace(request.steps, recording.unread->signature()).back()};
    if (!in_order) {
        result.values = Executor()
                            .compute(request.part(1, std::ssize(request.steps)),
                                     {result.values, signatures[1]}, job.quiet())
                            .values;
    }
    result.compute_ms = stopwatch.elapsed_ms();
    return result;
}

}  // namespace scatterscope
