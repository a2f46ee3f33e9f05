#include <ranges>

#include "engine/io/array_export.h"
#include "engine/io/description.h"
#include "engine/io/long_signals.h"
#include "engine/io/npy.h"

namespace scatterscope {
namespace {

/// Writes the pieces of a [B,C,K,h,w] or [B,C,K,n] array to their places in its file.
class MapWriter {
public:
    MapWriter(const Shape& shape, DType dtype, const StagedFiles::WriteAt& write)
        : shape_(shape), value_bytes_(dtype_bytes(dtype)), write_(write) {
        const std::string header = npy_header_for(shape, dtype);
        write(0, bytes_of(header));
        start_ = std::ssize(header);
        shape_.insert(shape_.begin() + 3, 5 - shape.size(), 1);
    }

    void write(const Tensor& maps, Index page, Index top, Index left) const {
        const Index rows = maps.shape().size() == 5 ? maps.rows() : 1;
        const Index lines = leading_count(maps.shape(), 1);
        const Index whole_rows = rows == shape_[3] ? lines : rows;
        const Index run = maps.columns() == shape_[4] ? whole_rows : 1;
        const Index row_bytes = maps.columns() * value_bytes_;
        for (Index line = 0; line < lines; line += run) {
            const Index map = page * shape_[1] * shape_[2] + line / rows;
            const Index first = (map * shape_[3] + top + line % rows) * shape_[4] + left;
            write_(start_ + first * value_bytes_, maps.bytes().subspan(line * row_bytes, run * row_bytes));
        }
    }

private:
    Shape shape_;
    Index value_bytes_;
    const StagedFiles::WriteAt& write_;
    Index start_ = 0;
};

/// The pages, and the tiles down and across, of one part. Parts are wide, since files are read and written by
/// rows.
std::array<Index, 3> part_size(const Request& request, const Tiling& tiling, const Shape& input) {
    constexpr double most_bytes = 512e6;
    const std::vector<Signature> ends =
        tiling.part({0, 1}, {0, 1}).signatures(request.steps.front(), {1, input[1], 0, 0});
    // The input is held twice while it is joined.
    const Index values = 2 * element_count(ends.front().shape()) + element_count(ends.back().shape());
    const auto tiles = static_cast<Index>(std::min(most_bytes, request.memory_limit / 4) /
                                          static_cast<double>(values * dtype_bytes(request.dtype)));
    return {std::clamp<Index>(tiles / tiling.count(), 1, input[0]),
            std::clamp<Index>(tiles / tiling.columns.count(), 1, tiling.rows.count()),
            std::clamp<Index>(tiles, 1, tiling.columns.count())};
}

void add_means(const Tensor& part, Tensor& sums) {
    Tensor added = part.converted(DType::Float64);
    if (sums.size() > 0) {
        std::ranges::transform(added.values<double>(), sums.values<double>(), added.values<double>().begin(),
                               std::plus());
    }
    sums = std::move(added);
}

void stream_file(Request request, RegionReader& reader, const MapWriter& writer, Index first_page,
                 Executor& executor, const Job& job) {
    request.memory_limit -= reader.held_bytes();
    if (request.streams_signals()) {
        stream_signals(request, reader, executor, job,
                       [&](const Tensor& output, Index page, Index first_frame) {
                           writer.write(output, first_page + page, 0, first_frame);
                       });
        return;
    }
    const Shape& input = reader.shape();
    const Tiling tiling = Tiling::of(request.steps.front(), input);
    const auto [pages, down, across] = part_size(request, tiling, input);
    const auto tiles = static_cast<double>(input[0] * tiling.count());
    double done = 0;
    for (Index page = 0; page < input[0]; page += pages) {
        const Interval taken{page, std::min(pages, input[0] - page)};
        Tensor means;
        for (Index row = 0; row < tiling.rows.count(); row += down) {
            for (Index column = 0; column < tiling.columns.count(); column += across) {
                os::release_freed_memory();  // Parts differ in size, so the heap would reuse theirs badly.
                const Tiling& part = request.tiles.emplace(tiling.part({row, down}, {column, across}));
                const double before =
                    std::exchange(done, done + static_cast<double>(taken.count * part.count()));
                const Tensor maps =
                    executor
                        .compute(request,
                                 part.input(taken, [&](const Region& region) { return reader.read(region); }),
                                 job.part(before / tiles, done / tiles))
                        .values;
                if (tiling.is_global()) {
                    add_means(maps, means);
                } else {
                    writer.write(maps, first_page + page, part.rows.outputs().first,
                                 part.columns.outputs().first);
                }
            }
        }
        if (tiling.is_global()) {
            writer.write(means.converted(request.dtype), first_page + page, 0, 0);
        }
    }
    reader.finish();
}

/// Of the stacked result, before any of it is computed. It leaves the first input's reader, which may have
/// had to read the whole file.
Signature stacked_output(const Request& request, const Provenance& provenance,
                         std::unique_ptr<RegionReader>& first_reader) {
    Signature stacked;
    Index later_pages = 0;
    double last_rate = 0;
    for (const std::filesystem::path& path : std::views::reverse(provenance.inputs)) {
        first_reader.reset();
        first_reader = std::make_unique<RegionReader>(path, provenance.options);
        Signature input = first_reader->signature();
        input.warnings.clear();  // They are added as each file is computed.
        input.filled_file.clear();
        Signature output;
        try {
            output = trace(request.steps, input).back();
        } catch (const Refusal& refusal) {
            throw provenance.inputs.size() > 1 ? about_file(path, refusal) : refusal;
        }
        if (later_pages > 0) {
            require_one_rate(last_rate, provenance.inputs.back().string(), input.sample_rate(),
                             path.string());
            require_stackable(stacked.shape(), provenance.inputs.back(), output.shape(), path);
        }
        last_rate = later_pages > 0 ? last_rate : input.sample_rate();
        output.axes[0].length = later_pages += output.axes[0].length;
        stacked = std::move(output);
    }
    return stacked;
}

}  // namespace

Signature stream_array(const Request& request, const Provenance& provenance,
                       const std::filesystem::path& array, const Job& job) {
    request.require_backend();
    require_array_target(array, provenance);
    std::unique_ptr<RegionReader> reader;
    Signature output = stacked_output(request, provenance, reader);
    const Shape shape = output.shape();
    const std::uint64_t bytes =
        npy_header_for(shape, request.dtype).size() + element_count(shape) * dtype_bytes(request.dtype);
    StagedFiles files(job);
    const Fingerprint fingerprint = files.add_in_pieces(array, bytes, [&](const StagedFiles::WriteAt& write) {
        const MapWriter writer(shape, request.dtype, write);
        Executor executor;
        Index page = 0;
        for (const std::filesystem::path& path : provenance.inputs) {
            if (page > 0) {
                reader.reset();
                reader = std::make_unique<RegionReader>(path, provenance.options);
            }
            RegionReader& file = *reader;
            const Index first = std::exchange(page, page + file.shape()[0]);
            require_stackable(trace(request.steps, file.shape()).back().shape(), path, shape,
                              provenance.inputs.front());
            stream_file(request, file, writer, first, executor, job.part(first, page, shape[0]));
            std::ranges::move(trace(request.steps, file.signature()).back().warnings,
                              std::back_inserter(output.warnings));
        }
        if (page != shape[0]) {
            throw Refusal("an input changed while it was being read");
        }
    });
    commit_described(
        files, {{array, fingerprint, describe_array({.request = request, .signature = output}, provenance)}});
    return output;
}

}  // namespace scatterscope
