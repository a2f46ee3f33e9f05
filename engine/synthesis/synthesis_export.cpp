#include "engine/synthesis/synthesis_export.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/io/description.h"
#include "engine/io/image_encoders.h"
#include "engine/io/npy.h"
#include "engine/io/sound.h"

namespace scatterscope {
namespace {

namespace fs = std::filesystem;

bool is_array(const fs::path& file) {
    return file.extension() == ".npy";
}

bool is_png(const fs::path& file) {
    return file.extension() == ".png";
}

bool is_wav(const fs::path& file) {
    return file.extension() == ".wav";
}

bool is_fits(const fs::path& file) {
    return file.extension() == ".fits" || file.extension() == ".fit" || file.extension() == ".fts";
}

Json describe(const SynthesisReport& report, std::span<const Synthesis> syntheses) {
    Json json{{"kind", name_of(report.kind, synthesis_kind_names)}};
    if (const std::optional<NoiseModel>& noise = report.options.noise) {
        std::vector<std::string> names;
        std::ranges::transform(noise->files, std::back_inserter(names),
                               [](const fs::path& file) { return file.generic_string(); });
        json[noise->samples ? "noise" : "noise_sigma"] =
            noise->samples ? Json(names) : Json(noise->deviations);
        json["cautions"] = report.cautions;
    } else {
        json["white_noise_loss"] = report.white_noise_loss;
    }
    if (report.page) {
        json["page"] = *report.page;
    }
    if (const Omission& omission = report.options.omission; omission != Omission{}) {
        json["without"] = {{"orders", omission.orders}, {"scales", omission.scales}};
    }
    for (const Synthesis& synthesis : syntheses) {
        Json& run = json["runs"].emplace_back(Json{{"seed", synthesis.seed},
                                                   {"ending", name_of(synthesis.ending, ending_names)},
                                                   {"iterations", synthesis.iterations()},
                                                   {"evaluations", synthesis.evaluations}});
        if (!synthesis.resumed_at.empty()) {
            run["resumed_at"] = synthesis.resumed_at;
        }
        if (synthesis.psnr_db) {
            run["psnr_db"] = *synthesis.psnr_db;
        }
        run["loss"] = synthesis.losses;
    }
    return json;
}

Tensor stacked_images(std::span<const Synthesis> syntheses) {
    Shape shape = syntheses.front().image->shape();
    shape[0] = std::ssize(syntheses);
    Tensor all(shape, syntheses.front().image->dtype());
    auto next = all.bytes().begin();
    for (const Synthesis& synthesis : syntheses) {
        next = std::ranges::copy(synthesis.image->bytes(), next).out;
    }
    return all;
}

std::string fits_file(const Tensor& images, const SynthesisReport& report, std::uint32_t seed) {
    std::vector<std::string> history{fmt::format("Scatterscope {}: {}, from seed {}", program_version,
                                                 name_of(report.kind, synthesis_kind_names), seed)};
    if (report.options.noise) {
        history.push_back("with " + report.options.noise->in_words());
    }
    std::ranges::copy(step_texts(report.request.steps), std::back_inserter(history));
    std::ranges::copy(report.cautions, std::back_inserter(history));
    const FitsHeader none;
    return encode_fits({images, report.fits ? *report.fits : none,
                        report.provenance.options.fits_rows != FitsRows::Stored, report.original.placements(),
                        report.page.value_or(0) * images.shape()[1], history});
}

ImageEncoders::File png_file(const Tensor& image, const SynthesisReport& report) {
    const ValueRange shown = report.shown();
    if (!report.keeps_deep_pixels || image.plane_count() > 1) {
        return image_encoders().plain_png(image_picture(image, 0, {shown}), image.plane_count() == 3);
    }
    return image_encoders().grey_png(grey_levels(image, 0, shown), image.columns());
}

Fingerprint stage(StagedFiles& files, const fs::path& file, const Tensor& image,
                  const SynthesisReport& report, std::uint32_t seed) {
    if (is_fits(file)) {
        return files.add(file, {bytes_of(fits_file(image, report, seed))});
    }
    if (is_array(file)) {
        return stage_npy(files, file, image);
    }
    if (is_wav(file)) {
        return files.add(file, {bytes_of(sound_library().wav(image, report.original.sample_rate()))});
    }
    const ImageEncoders::File bytes =
        is_png(file) ? png_file(image, report) : image_encoders().float_tiff(image, 0, image.plane_count());
    return files.add(file, {std::as_bytes(std::span(bytes))});
}

void require_suitable_format(const fs::path& output, const SynthesisReport& report) {
    const Signature& original = report.original;
    const Shape image = original.shape();
    if (!is_array(output) && original.is_volume()) {
        refuse_target(output, "this is a volume; end its name in .npy");
    }
    if (!is_array(output) && is_wav(output) != original.is_signal()) {
        refuse_target(output, original.is_signal()
                                  ? "this is a signal; end its name in .wav or .npy"
                                  : "this is an image; end its name in .png, .tif, .fits or .npy");
    }
    if (is_wav(output) && original.sample_rate() < 1) {
        refuse_target(
            output,
            fmt::format(
                "sound needs a sample rate of 1 Hz or more; give one with {}, or end its name in .npy",
                wording.option("sample_rate")));
    }
    if (!is_array(output) && !is_wav(output) && image[1] != 1 && image[1] != 3 && !is_fits(output)) {
        refuse_target(output,
                      fmt::format("an image has one plane or three, and this is {}; end its name in .npy",
                                  format_shape({image.begin() + 1, image.end()})));
    }
    try {
        if (is_fits(output)) {
            fits_file(random_tensor({1, 1, 1, 1}, DType::Float32, 0), report, 0);  // It tries the header.
        }
    } catch (const Refusal& refusal) {
        refuse_target(output, refusal.what());
    }
}

}  // namespace

SynthesisReport::SynthesisReport(Request whole, Provenance source, const Signature& input,
                                 std::shared_ptr<const FitsHeader> header)
    : request(std::move(whole)),
      provenance(std::move(source)),
      original(sized_signature(request, input)),
      fits(std::move(header)) {}

void SynthesisReport::add(const Synthesizer& synthesizer, const std::string& where) {
    const SynthesisTarget& target = synthesizer.target();
    options = target.options;
    kind = target.kind;
    white_noise_loss = synthesizer.white_noise_loss();
    for (const Tensor& images : target.originals) {
        const ValueRange own = plane_range(images, 0, images.plane_count());
        range = own.joined(range.value_or(own));
    }
    const Tensor kept =
        options.fill_gaps ? target.data.converted(DType::Float64) : Tensor({0}, DType::Float64);
    keeps_deep_pixels = keeps_deep_pixels || std::ranges::any_of(kept.values<double>(), [](double value) {
                            return std::abs(255 * value - std::round(255 * value)) > 1e-3;
                        });
    for (const std::string& warning : target.noise_check.warnings) {
        cautions.push_back(where + warning);
    }
    if (!target.noise_check.of_details.empty()) {
        cautions.push_back(where + target.noise_check.of_details);
    }
}

ValueRange SynthesisReport::shown() const {
    const ValueRange values = range.value_or(ValueRange{});
    // Stretching a faint image would change the pixels that were not filled.
    return kind == SynthesisKind::Filled && values.low >= 0 && values.high <= 1 ? ValueRange{0, 1}
                                                                                : display_range(values);
}

Index SynthesisOutput::images_in_a_file() const {
    if (is_array(path)) {
        return count * pages;
    }
    return is_fits(path) ? pages : 1;
}

std::vector<fs::path> SynthesisOutput::files() const {
    std::vector<fs::path> all(count * pages / images_in_a_file(), path);
    for (Index number = 1; all.size() > 1 && number <= std::ssize(all); ++number) {
        all[number - 1].replace_filename(
            fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    }
    return all;
}

SynthesisOutput SynthesisOutput::unfinished() const {
    const auto is_taken = [&](const fs::path& file) {
        return has_content(file) || has_content(description_path(file));
    };
    if (std::ranges::none_of(files(), has_content)) {
        return *this;
    }
    for (Index number = 1;; ++number) {
        SynthesisOutput spare = *this;
        spare.path.replace_filename(fmt::format("{}-unfinished{}{}", path.stem().string(),
                                                number > 1 ? std::to_string(number) : "",
                                                path.extension().string()));
        if (std::ranges::none_of(spare.files(), is_taken)) {
            return spare;
        }
    }
}

void SynthesisOutput::require_writable(const Provenance& provenance, const SynthesisReport* report) const {
    const bool is_picture = is_png(path) || path.extension() == ".tif" || path.extension() == ".tiff";
    if (!is_array(path) && !is_picture && !is_wav(path) && !is_fits(path)) {
        refuse_target(
            path,
            "end its name in .npy for an array, .png for a picture, .tif for float pixels, .fits for "
            "a map with coordinates, or .wav for sound");
    }
    std::vector<fs::path> sources = provenance.sources();
    if (report != nullptr) {
        require_suitable_format(path, *report);
        std::ranges::copy(report->options.noise.value_or(NoiseModel()).files, std::back_inserter(sources));
    }
    for (const fs::path& file : files()) {
        require_described_target(file, sources);
        if (file != path) {
            require_as_described(file);
        }
    }
    if (is_wav(path)) {
        sound_library();
    } else if (is_picture) {
        image_encoders();
    }
}

std::vector<fs::path> SynthesisOutput::write(const SynthesisReport& report, const Job& job) const {
    require_writable(report.provenance, &report);
    StagedFiles staged(job);
    std::vector<Described> described;
    std::vector<fs::path> written = files();
    const Index each = images_in_a_file();
    written.resize(ceil_div(std::ssize(report.syntheses), each));
    for (std::span<const Synthesis> rest = report.syntheses; const fs::path& file : written) {
        const std::span<const Synthesis> syntheses = rest.first(std::min<Index>(each, std::ssize(rest)));
        rest = rest.subspan(syntheses.size());
        Result result{.request = report.request, .values = stacked_images(syntheses)};
        result.signature = result.values.shape();
        result.signature.set_sample_rate(report.original.sample_rate());
        Json description = describe_array(result, report.provenance);
        description["synthesis"] = describe(report, syntheses);
        if (is_png(file)) {
            description["range"] = {report.shown().low, report.shown().high};
        }
        described.push_back({file, stage(staged, file, result.values, report, syntheses.front().seed),
                             std::move(description)});
    }
    commit_described(staged, std::move(described));
    return written;
}

}  // namespace scatterscope
