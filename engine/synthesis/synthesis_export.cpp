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

Json describe(const SynthesisReport& report, std::span<const Synthesis> syntheses) {
    Json json{{"kind", report.texture ? "texture" : "reconstruction"},
              {"white_noise_loss", report.white_noise_loss}};
    if (report.page) {
        json["page"] = *report.page;
    }
    if (report.omission != Omission{}) {
        json["without"] = {{"orders", report.omission.orders}, {"scales", report.omission.scales}};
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

Fingerprint stage(StagedFiles& files, const fs::path& file, const Tensor& image,
                  const SynthesisReport& report) {
    if (is_array(file)) {
        return stage_npy(files, file, image);
    }
    if (is_wav(file)) {
        return files.add(file, {bytes_of(sound_library().wav(image, report.sample_rate))});
    }
    const ImageEncoders::File bytes =
        is_png(file)
            ? image_encoders().plain_png(image_picture(image, 0, {report.shown}), image.plane_count() == 3)
            : image_encoders().float_tiff(image, 0, image.plane_count());
    return files.add(file, {std::as_bytes(std::span(bytes))});
}

}  // namespace

SynthesisReport::SynthesisReport(Request whole, Provenance source, Omission omitted,
                                 const Synthesizer& synthesizer)
    : request(std::move(whole)),
      provenance(std::move(source)),
      omission(std::move(omitted)),
      texture(synthesizer.target().texture),
      white_noise_loss(synthesizer.white_noise_loss()),
      shown(plane_range(synthesizer.target().originals.front(), 0)) {
    for (const Tensor& images : synthesizer.target().originals) {
        shown = shown.joined(plane_range(images, 0, images.plane_count()));
    }
    shown = display_range(shown);
}

double SynthesisReport::rate_after_sizing(const Request& whole, const Signature& input) {
    return trace(whole.steps, input)[whole.steps.size() > 1 && starts_with_resize(whole.steps) ? 1 : 0]
        .sample_rate();
}

std::vector<fs::path> synthesis_files(const fs::path& output, Index count) {
    if (is_array(output) || count == 1) {
        return {output};
    }
    std::vector<fs::path> files(count, output);
    for (Index number = 1; fs::path & file : files) {
        file.replace_filename(
            fmt::format("{}-{}{}", output.stem().string(), number++, output.extension().string()));
    }
    return files;
}

fs::path unfinished_output(const fs::path& output, Index count) {
    const auto is_taken = [&](const fs::path& file) {
        return has_content(file) || has_content(description_path(file));
    };
    if (std::ranges::none_of(synthesis_files(output, count), has_content)) {
        return output;
    }
    for (Index number = 1;; ++number) {
        fs::path spare = output;
        spare.replace_filename(fmt::format("{}-unfinished{}{}", output.stem().string(),
                                           number > 1 ? std::to_string(number) : "",
                                           output.extension().string()));
        if (std::ranges::none_of(synthesis_files(spare, count), is_taken)) {
            return spare;
        }
    }
}

void require_synthesis_target(const fs::path& output, Index count, const Provenance& provenance,
                              const Signature& original) {
    const Shape image = original.shape();
    if (!is_array(output) && !is_png(output) && !is_wav(output) && output.extension() != ".tif" &&
        output.extension() != ".tiff") {
        refuse_target(output,
                      "end its name in .npy for an array, .png for a picture, .tif for float pixels, or .wav "
                      "for sound");
    }
    if (!is_array(output) && !image.empty() && is_wav(output) != original.is_signal()) {
        refuse_target(output, original.is_signal() ? "this is a signal; end its name in .wav or .npy"
                                                   : "this is an image; end its name in .png, .tif or .npy");
    }
    if (is_wav(output) && !image.empty() && original.sample_rate() < 1) {
        refuse_target(
            output,
            fmt::format(
                "sound needs a sample rate of 1 Hz or more; give one with {}, or end its name in .npy",
                wording.option("sample_rate")));
    }
    if (!is_array(output) && !is_wav(output) && !image.empty() &&
        (image.size() != 4 || (image[1] != 1 && image[1] != 3))) {
        refuse_target(output,
                      fmt::format("an image has one plane or three, and this is {}; end its name in .npy",
                                  format_shape({image.begin() + 1, image.end()})));
    }
    const std::vector<fs::path> sources = provenance.sources();
    for (const fs::path& file : synthesis_files(output, count)) {
        require_described_target(file, sources);
        if (file != output) {
            require_as_described(file);
        }
    }
    if (is_wav(output)) {
        sound_library();
    } else if (!is_array(output)) {
        image_encoders();
    }
}

void export_syntheses(const SynthesisReport& report, const std::vector<fs::path>& files, const Job& job) {
    StagedFiles staged(job);
    std::vector<Described> described;
    const std::size_t each = is_array(files.front()) ? report.syntheses.size() : 1;
    for (std::size_t number = 0; number * each < report.syntheses.size(); ++number) {
        const fs::path& file = files.at(number);
        const std::span<const Synthesis> syntheses = std::span(report.syntheses).subspan(number, each);
        Result result{.request = report.request, .values = stacked_images(syntheses)};
        result.signature = result.values.shape();
        result.signature.set_sample_rate(report.sample_rate);
        require_synthesis_target(file, 1, report.provenance, result.signature);
        if (files.size() > 1) {
            require_as_described(file);
        }
        Json description = describe_array(result, report.provenance);
        description["synthesis"] = describe(report, syntheses);
        if (is_png(file)) {
            description["range"] = {report.shown.low, report.shown.high};
        }
        described.push_back({file, stage(staged, file, result.values, report), std::move(description)});
    }
    commit_described(staged, std::move(described));
}

}  // namespace scatterscope
