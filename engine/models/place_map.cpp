#include "engine/models/place_map.h"

#include "engine/io/npy.h"

namespace scatterscope {

namespace {

/// The mean of each place and its neighbours. A defect shows in all the patches that overlap it, and chance
/// does not.
std::vector<float> smoothed(const std::vector<float>& scores, Index rows, Index columns) {
    std::vector<float> means(scores.size());
    for (Index place = 0; place < std::ssize(scores); ++place) {
        Tally around;
        for (const Index down : {-1, 0, 1}) {
            for (const Index across : {-1, 0, 1}) {
                around.add(scores[std::clamp<Index>(place / columns + down, 0, rows - 1) * columns +
                                  std::clamp<Index>(place % columns + across, 0, columns - 1)]);
            }
        }
        means[place] = std::isnan(scores[place]) ? scores[place] : static_cast<float>(around.mean());
    }
    return means;
}

}  // namespace

PlaceMap map_places(const Model& model, PatchMaker& maker, const Tensor& images, Index page, const Job& job) {
    PlaceMap map{maker.cut(images, page, job), model.answer_size()};
    const Index size = element_count({map.grid.count(), map.answer_size});
    require_memory(static_cast<double>(sizeof(float) * size * images.shape()[0] + images.bytes().size()),
                   maker.wanted().request.memory_limit, "this map",
                   "take a longer " + wording.option("stride"));
    map.answers.resize(size);
    maker.for_each_place(job, [&](Index place, std::span<const double> features) {
        model.answer(features, std::span(map.answers).subspan(place * map.answer_size, map.answer_size));
    });
    if (model.classes.empty()) {
        map.answers = smoothed(map.answers, map.grid.counts[0], map.grid.counts[1]);
    }
    return map;
}

void PlaceMap::fill_row(Index row, std::span<float> pixels) const {
    // Where one of two neighbours has no answer, the nearer one gives it.
    const auto blend = [](const float* first, Index stride, Index count, double position, float* blended) {
        const float* const before = first + static_cast<Index>(position) * stride;
        const auto share = static_cast<float>(position - std::floor(position));
        const float* const after = before + (share > 0 ? stride : 0);
        const float* const nearer = share < 0.5F ? before : after;
        for (Index at = 0; at < count; ++at) {
            const float value = before[at] + share * (after[at] - before[at]);
            blended[at] = std::isnan(value) ? nearer[at] : value;
        }
    };
    std::vector<float> line(grid.counts[1] * answer_size);
    blend(answers.data(), std::ssize(line), std::ssize(line), grid.position(0, row), line.data());
    std::vector<float> own(answer_size);
    for (Index column = 0; float& pixel : pixels) {
        blend(line.data(), answer_size, answer_size, grid.position(1, column++), own.data());
        pixel = answer_size > 1 ? static_cast<float>(likeliest(own)) : own.front();
    }
}

std::vector<float> PlaceMap::summary() const {
    std::vector<Index> counts(answer_size);
    std::vector<float> scores;
    for (Index place = 0; place < grid.count(); ++place) {
        if (const float score = answer(place).back(); !std::isnan(score)) {
            scores.push_back(score);
            ++counts[std::max<Index>(likeliest(answer(place)), 0)];
        }
    }
    if (scores.empty()) {
        throw Refusal(
            "none of its patches has finite features, as when a mask leaves too few pixels, or it is "
            "constant and so has no covariance or isotropic summaries");
    }
    std::vector<float> whole(answer_size);
    std::ranges::transform(counts, whole.begin(), [&](Index count) {
        return static_cast<float>(fraction_done(count, scores.size()));
    });
    const auto chosen = answer_size > 1 ? scores.begin() + std::ssize(scores) / 2 : scores.end() - 1;
    std::ranges::nth_element(scores, chosen);
    whole.back() = *chosen;
    return whole;
}

Shape map_shape(const std::vector<PlaceMap>& pages) {
    const auto [rows, columns] = pages.front().grid.image;
    return pages.size() == 1 ? Shape{rows, columns} : Shape{std::ssize(pages), rows, columns};
}

void write_map(const std::vector<PlaceMap>& pages, const Model& model, const Provenance& provenance,
               const std::filesystem::path& array, const Job& job) {
    require_array_target(array, provenance);
    const bool labels = !model.classes.empty();
    const Shape shape = map_shape(pages);
    StagedFiles files(job);
    const Fingerprint written = files.add_streamed(array, [&](const StagedFiles::Write& write) {
        write(bytes_of(format_npy_header({.kind = labels ? 'i' : 'f', .shape = shape})));
        std::vector<float> pixels(shape.back());
        for (Index row = 0; row < leading_count(shape, 1); ++row) {
            pages[row / shape.end()[-2]].fill_row(row % shape.end()[-2], pixels);
            const std::vector<std::int32_t> indices(pixels.begin(), labels ? pixels.end() : pixels.begin());
            write(labels ? std::as_bytes(std::span(indices)) : std::as_bytes(std::span(pixels)));
        }
    });
    Json json = versioned_json(array_format, 1);
    json["inputs"] = {provenance.inputs.front().generic_string()};
    describe_reading(provenance.options, json);
    json.update({{"steps", step_texts(model.steps)},
                 {"dtype", labels ? "int32" : "float32"},
                 {"shape", shape},
                 {"classes", model.classes},
                 {"patch", model.size}});
    commit_described(files, {{array, written, std::move(json)}});
}

}  // namespace scatterscope
