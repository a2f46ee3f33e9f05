#include "engine/models/prediction.h"

#include "engine/core/text.h"

namespace scatterscope {
namespace {

std::string how_unlike(const Model& model, const std::string& name, const std::string& storage, Index pixels,
                       float score) {
    const char* const kind = input_noun(model.steps);
    const std::string own = name.empty() ? fmt::format("the {}", kind) : fmt::format("'{}'", name);
    // Unsigned integers are all scaled to 0 to 1, and whatever a lossy coding does shows in the score.
    const auto is_scaled = [](const std::string& type) { return type.find("uint") != std::string::npos; };
    const bool other_scale = !storage.empty() && !model.storage.empty() && !model.is_for_signals() &&
                             std::ranges::count(model.storage, is_scaled(storage), is_scaled) == 0;
    const std::string cause =
        other_scale
            ? fmt::format(
                  "; it is stored as {} and they were {}, and only unsigned integers are scaled to 0 to 1",
                  storage, fmt::join(model.storage, " or "))
            : "";
    const auto [fewest, most] = model.pixels;
    const bool other_size = pixels > 0 && most > 0 && transformed_axes(model.steps) == 2 &&
                            !starts_with_resize(model.steps) && (pixels / 4 > most || pixels < fewest / 4);
    if (score <= 1 && other_size) {
        return fmt::format(
            "{} is unlike the images that the model was trained on: it has {} pixels, and they were about "
            "{}x{}{}",
            own, pixels, model.size[0], model.size[1],
            pixels > most ? "; if it holds several classes, map it" : "");
    }
    if (score <= 1 || (model.classes.empty() && !other_scale)) {
        return {};
    }
    return fmt::format(
        "{} is unlike the {}s that the model was trained on, with an anomaly score of {:.3g} where theirs "
        "are under 1{}",
        own, kind, score, cause);
}

std::vector<float> answers_of_patches(const Model& model, PatchMaker& maker, const Tensor& images,
                                      const Job& job) {
    std::vector<float> answers;
    for (Index page = 0, pages = images.shape()[0]; page < pages; ++page) {
        std::ranges::copy(map_places(model, maker, images, page, job.part(page, page + 1, pages)).summary(),
                          std::back_inserter(answers));
    }
    return answers;
}

Predictions predictions_of(const Model& model, GatheredRows found) {
    TableDescription& description = found.description;
    std::ranges::fill(description.labels, "");  // Folders are not classes here.
    Predictions all{description.folder, {}, description.report()};
    for (Index row = 0; row < std::ssize(description.files); ++row) {
        const std::span answer =
            std::span(found.values).subspan(row * model.answer_size(), model.answer_size());
        const std::string& name = description.files[row];
        all.rows.push_back(
            {name,
             description.source(row),
             {answer.begin(), answer.end()},
             how_unlike(model, name, description.storage[row], description.pixels[row], answer.back())});
    }
    return all;
}

}  // namespace

Predictions Predictor::predict(const std::vector<std::filesystem::path>& inputs, const Job& job) const {
    FeatureRequest wanted = model.request_on(where);
    wanted.inputs = inputs;
    if (model.is_for_signals() && model.reading.sample_rate == 0) {
        // It has no rate to resample them to, so they must agree among themselves.
        wanted.options.required_rate = FeatureSource(wanted, job).wanted.options.required_rate;
    }
    if (wanted.options.wants_volumes && model.reading.voxel_size.empty()) {
        wanted.options.required_voxels = FeatureSource(wanted, job).wanted.options.required_voxels;
    }
    const FeatureSource source(
        wanted, job,
        Survey{UsualRow{model.shape, {}, model.is_for_signals() ? std::optional(0.0) : std::nullopt}});
    GatheredRows found;
    if (model.of_patches) {
        PatchMaker maker(model, where, stride);
        found.description = for_each_image(source, job, [&](const Image& image, const Job& part) {
            std::ranges::copy(answers_of_patches(model, maker, image.values, part),
                              std::back_inserter(found.values));
        });
    } else {
        found = gather_rows(
            source, {.condense = std::bind_front(&Model::answer, &model), .kept = model.answer_size()}, job);
    }
    Predictions all = predictions_of(model, std::move(found));
    if (model.classes.empty()) {
        std::ranges::sort(all.rows, {}, [](const Predictions::Row& row) {
            return std::pair(-row.answer.back(), std::string_view(row.name));
        });
    }
    return all;
}

Predictions Predictor::predict(const Image& images, const Job& job) const {
    GatheredRows found;
    for (Index page = 0; page < images.values.shape()[0]; ++page) {
        found.description.files.push_back(std::to_string(page));
        found.description.labels.emplace_back();
        found.description.storage.push_back(images.storage);
        found.description.pixels.push_back(images.plane_size());
    }
    if (model.of_patches) {
        PatchMaker maker(model, where, stride);
        found.values = answers_of_patches(model, maker, images.values, job);
        return predictions_of(model, std::move(found));
    }
    const FeatureRequest wanted = model.request_on(where);
    RowMaker(wanted).make_rows(images, job, [&](const FeatureRows& rows) {
        if (const std::optional<Refusal> reason = UsualRow{model.shape}.mismatch(rows.shape, {})) {
            throw Refusal(*reason);
        }
        for (Index row = 0; row < rows.count; ++row) {
            found.values.resize(found.values.size() + model.answer_size());
            model.answer(rows.row(row), std::span(found.values).last(model.answer_size()));
        }
    });
    return predictions_of(model, std::move(found));
}

std::vector<PlaceMap> Predictor::map(const Image& images, std::vector<std::string>& notes,
                                     const Job& job) const {
    PatchMaker maker(model, where, stride);
    std::vector<PlaceMap> pages;
    float highest = 0;
    try {
        for (Index page = 0, count = images.values.shape()[0]; page < count; ++page) {
            pages.push_back(map_places(model, maker, images.values, page, job.part(page, page + 1, count)));
            highest = std::max(highest, pages.back().summary().back());
        }
    } catch (const Refusal& refusal) {
        throw images.file.empty() ? refusal : about_file(images.file, refusal);
    }
    for (const std::string& note : {warning_about(images, maker.wanted()),
                                    how_unlike(model, images.file.string(), images.storage, 0, highest)}) {
        if (!note.empty()) {
            notes.push_back(note);
        }
    }
    return pages;
}

Table Predictions::table(const Model& model) const {
    Table table{{"file", model.classes.empty() ? "anomaly" : "label"}};
    std::ranges::copy(model.classes, std::back_inserter(table.headings));
    for (const auto& [name, source, answer, unlike] : rows) {
        std::vector<Table::Cell>& cells = table.rows.emplace_back(table.headings.size());
        cells[0] = name;
        if (model.classes.empty()) {
            cells[1] = shortest(answer.back());
        } else {
            cells[1] = likeliest(answer) < 0 ? "" : model.classes[likeliest(answer)];
            std::transform(answer.begin(), answer.end() - 1, cells.begin() + 2, shortest);
        }
    }
    return table;
}

}  // namespace scatterscope
