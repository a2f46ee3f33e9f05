#include "engine/models/painting.h"

#include "engine/core/text.h"

namespace scatterscope {
namespace {

/// As in "2" or "#ff8000". Empty where nothing is painted.
std::string paint_name(std::array<float, 3> paint, const Image& stored) {
    if (std::ranges::count(paint, 0) == 3) {
        return {};
    }
    // Unsigned samples were divided by their largest value.
    const int bits =
        stored.storage.starts_with("uint") ? parse_number<int>(stored.storage.substr(4)).value_or(1) : 1;
    std::ranges::transform(paint, paint.begin(),
                           [&](float value) { return static_cast<float>(value * (std::exp2(bits) - 1)); });
    if (stored.values.shape()[1] == 1) {
        return fmt::format("{:g}", paint[0]);
    }
    return bits == 8 ? fmt::format("#{:02x}{:02x}{:02x}", std::lround(paint[0]), std::lround(paint[1]),
                                   std::lround(paint[2]))
                     : fmt::format("{:g}", fmt::join(paint, " "));
}

/// Whether no pixel is black, and most are white.
bool is_on_white(std::span<const float> values, Index pixels) {
    std::vector<float> sums(pixels);
    for (Index at = 0; const float value : values) {
        sums[at++ % pixels] += value;
    }
    return std::ranges::count(sums, 0) == 0 &&
           2 * std::ranges::count(sums, std::ssize(values) / pixels) > pixels;
}

Strokes strokes_of(const Image& stored) {
    const Index channels = stored.values.shape()[1];
    const Index count = stored.values.rows() * stored.values.columns();
    const std::span values = stored.values.values<float>();
    // A paint program's own background.
    const bool on_white = stored.storage.starts_with("uint") && is_on_white(values, count);
    const auto paint_at = [&](Index pixel) {
        std::array<float, 3> paint{};
        const bool clear = stored.alpha.size() > 0 && stored.alpha.values<float>()[pixel] == 0;
        for (Index channel = 0; channel < channels && !clear; ++channel) {
            paint[channel] =
                std::isnan(values[channel * count + pixel]) ? 0 : values[channel * count + pixel];
        }
        return on_white && std::ranges::count(paint, 1) == channels ? std::array<float, 3>() : paint;
    };
    std::map<std::array<float, 3>, std::uint8_t> numbers{{{}, 0}};
    for (Index pixel = 0; pixel < count; ++pixel) {
        if (numbers.try_emplace(paint_at(pixel)).second && std::ssize(numbers) > Strokes::most_classes + 1) {
            throw Refusal(
                fmt::format("it has over {} numbers or colours; paint with a hard brush on an empty layer, "
                            "and save that as PNG",
                            Strokes::most_classes));
        }
    }
    Strokes strokes;
    for (auto& [paint, number] : numbers) {
        if (const std::string name = paint_name(paint, stored); !name.empty()) {
            strokes.classes.push_back(name);
            number = static_cast<std::uint8_t>(strokes.classes.size());
        }
    }
    if (std::set(strokes.classes.begin(), strokes.classes.end()).size() < strokes.classes.size()) {
        throw Refusal("two of its numbers differ only past the sixth digit; number the classes from 1");
    }
    for (Index pixel = 0; pixel < count; ++pixel) {
        strokes.pixels.push_back(numbers.at(paint_at(pixel)));
    }
    return strokes;
}

}  // namespace

Strokes Strokes::read(const std::filesystem::path& file, const PatchSize& size, double memory_limit) {
    return naming_file(file, [&] {
        const Image stored = decode_file(
            file, {.non_finite = NonFinite::Keep, .memory_limit = memory_limit, .as_stored = true});
        const Shape& shape = stored.values.shape();
        if (shape != Shape{1, 1, size[0], size[1]} && shape != Shape{1, 3, size[0], size[1]}) {
            throw Refusal(fmt::format("strokes must be one picture of the image's size, {}x{}, and it is {}",
                                      size[0], size[1], format_shape(shape)));
        }
        return strokes_of(stored);
    });
}

Canvas::Canvas(const FeatureRequest& wanted, Index side, const Tensor& images, Index page, const Job& job)
    : blank_(model_of_patches(wanted, images.shape()[1], side, painting_scales)),
      threads_(wanted.request.threads) {
    constexpr Index most_places = 16'384;
    PatchMaker maker(blank_, wanted.request);
    grid_ = maker.cut(images, page, job, most_places);
    places_.description.shape = blank_.shape;
    const auto columns = static_cast<double>(places_.columns());
    const auto count = static_cast<double>(grid_.count());
    require_memory(2 * sizeof(float) * count * columns +
                       ridge_bytes(std::min(count, 4096.0), columns, Strokes::most_classes, 1),
                   wanted.request.memory_limit, "painting this image", "lower J or L");
    places_.values.reserve(grid_.count() * places_.columns());
    places_.label_of.resize(grid_.count());
    maker.for_each_place(job, [&](Index place, std::span<const double> features) {
        places_.values.insert(places_.values.end(), features.begin(), features.end());
        if (std::ranges::all_of(places_.row(place), [](float value) { return std::isfinite(value); })) {
            defined_.push_back(place);
        }
    });
}

/// Every class gets as many rows, so that a long stroke does not outvote a short one.
DataSet Canvas::painted_rows(const Strokes& strokes) const {
    constexpr Index enough_rows = 1500;
    std::vector<std::set<Index>> painted(strokes.classes.size());
    const auto [height, width] = grid_.image;
    std::vector<Index> nearest(width);
    std::ranges::generate(nearest,
                          [&, column = 0]() mutable { return std::lround(grid_.position(1, column++)); });
    for (Index row = 0; row < height; ++row) {
        const Index first = std::lround(grid_.position(0, row)) * grid_.counts[1];
        for (Index column = 0; column < width; ++column) {
            if (const std::uint8_t paint = strokes.pixels[row * width + column]; paint > 0) {
                painted[paint - 1].insert(first + nearest[column]);
            }
        }
    }
    Index most = 0;
    Index used = 0;
    for (std::set<Index>& places : painted) {
        std::erase_if(places, [&](Index place) { return !std::ranges::binary_search(defined_, place); });
        most = std::max<Index>(most, std::ssize(places));
        used += places.empty() ? 0 : 1;
    }
    if (used < 2 || defined_.size() < 2) {
        throw Refusal("strokes of two classes or more are needed, on an image that is larger than a patch");
    }
    DataSet rows;
    rows.description.shape = blank_.shape;
    const Index each = std::min(most, enough_rows / used);
    for (std::size_t label = 0; label < painted.size(); ++label) {
        const std::vector<Index> places(painted[label].begin(), painted[label].end());
        if (places.empty()) {
            continue;
        }
        for (Index at = 0; at < each; ++at) {
            std::ranges::copy(places_.row(places[at * std::ssize(places) / each]),
                              std::back_inserter(rows.values));
            rows.label_of.push_back(std::ssize(rows.classes));
        }
        rows.classes.push_back(strokes.classes[label]);
    }
    return rows;
}

/// Neighbouring patches overlap, so none can be held out to choose the penalty or the sharpness.
Classifier Canvas::classifier_of(const DataSet& rows, const Job& job) const {
    Classifier classifier = fit_classifier(rows, 0.1, threads_, job);
    classifier.sharpness = 4;
    return classifier;
}

Model Canvas::model(const Strokes& strokes, const Job& job) const {
    const DataSet rows = painted_rows(strokes);
    Model model = blank_;
    model.classes = rows.classes;
    model.classifier = classifier_of(rows, job);
    DataSet usable;
    usable.description.shape = blank_.shape;
    for (const Index place : defined_) {
        std::ranges::copy(places_.row(place), std::back_inserter(usable.values));
        usable.label_of.push_back(0);
    }
    model.learn_what_is_usual(usable, unbroken_halves(usable.rows()), threads_, job);
    return model;
}

std::pair<std::vector<std::string>, PlaceMap> Canvas::map(const Strokes& strokes, const Job& job) const {
    const DataSet rows = painted_rows(strokes);
    const Classifier classifier = classifier_of(rows, job);
    PlaceMap map{grid_, std::ssize(rows.classes) + 1};
    map.answers.resize(grid_.count() * map.answer_size, NAN);
    parallel_for(std::ssize(defined_), threads_, job.quiet(), [&](Index number, int /*worker*/) {
        const std::span features = places_.row(defined_[number]);
        const std::span answer =
            std::span(map.answers).subspan(defined_[number] * map.answer_size, map.answer_size);
        classifier.classify(std::vector<double>(features.begin(), features.end()),
                            answer.first(rows.classes.size()));
        answer.back() = 0;
    });
    return {rows.classes, std::move(map)};
}

}  // namespace scatterscope
