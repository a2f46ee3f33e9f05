#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/io/description.h"
#include "engine/synthesis/synthesis_export.h"

namespace scatterscope::cli {
namespace {

/// `first` becomes the signature of the first.
std::vector<Tensor> read_inputs(const std::vector<Step>& steps, const Provenance& provenance,
                                Signature& first, const Job& job) {
    std::vector<Tensor> inputs;
    double bytes = 0;
    for (const std::filesystem::path& path : provenance.inputs) {
        job.check();
        Image image = read_image(path, provenance.options);
        first = inputs.empty() ? image.signature() : first;
        require_one_rate(first.sample_rate(), provenance.inputs.front(), image.sample_rate, path);
        std::ranges::for_each(trace(steps, image.signature()).back().warnings, say_error);
        bytes += 3 * static_cast<double>(image.values.bytes().size());  // With the target's two copies.
        require_memory(bytes, provenance.options.memory_limit, "holding the inputs",
                       "give fewer or smaller ones");
        inputs.push_back(std::move(image.values));
    }
    return inputs;
}

std::string summary_of(const Synthesis& synthesis, double white_noise_loss) {
    return fmt::format("seed {}: loss {:.3g}, which is {:.2g} of white noise's{}; {}", synthesis.seed,
                       synthesis.losses.back(), synthesis.losses.back() / white_noise_loss,
                       synthesis.psnr_db ? fmt::format(", PSNR {:.1f} dB", *synthesis.psnr_db) : "",
                       synthesis.ending_in_words());
}

}  // namespace

void synthesize(const Arguments& arguments, const Job& job) {
    const Request request = arguments.request();
    const Provenance provenance = arguments.provenance();
    const Index count = arguments.count;
    const Shape size = arguments.size ? parse_size(*arguments.size) : Shape();
    require_synthesizable(request, size);
    require_synthesis_target(arguments.output, count, provenance);
    Signature first;
    SynthesisTarget target(request, read_inputs(request.steps, provenance, first, job), {}, job);
    const double sample_rate = SynthesisReport::rate_after_sizing(request, first);
    Signature original = target.originals.front().shape();
    original.set_sample_rate(sample_rate);
    require_synthesis_target(arguments.output, count, provenance, original);
    Synthesizer synthesizer(std::move(target), size, count, job);
    SynthesisReport report(request, provenance, {}, synthesizer);
    report.sample_rate = sample_rate;
    std::string cut_short;
    for (Index number = 0; number < count && cut_short.empty(); ++number) {
        try {
            report.syntheses.push_back(
                synthesizer.start(arguments.seed + static_cast<std::uint32_t>(number), job));
        } catch (const Cancelled&) {
            if (number == 0) {
                throw;
            }
            cut_short = fmt::format("stopped after {} of {} images, which are kept", number, count);
            break;
        }
        Synthesis& synthesis = report.syntheses.back();
        const double share = 1 / static_cast<double>(count);
        const double done = static_cast<double>(number) * share;
        synthesizer.improve(synthesis, arguments.iterations, job.part(done, done + share));
        say(summary_of(synthesis, report.white_noise_loss));
        if (synthesis.ending == Ending::Stopped || synthesis.ending == Ending::NotFinite) {
            cut_short = synthesis.ending_in_words();
        }
    }
    const std::vector<std::filesystem::path> files = synthesis_files(
        cut_short.empty() ? arguments.output : unfinished_output(arguments.output, count).string(), count);
    export_syntheses(report, files, {});  // A stop must not reach it.
    for (const std::filesystem::path& file :
         std::span(files).first(std::min(files.size(), report.syntheses.size()))) {
        say(fmt::format("wrote {} and {}", file.string(), description_path(file).string()));
    }
    if (!cut_short.empty()) {
        throw std::runtime_error(cut_short);
    }
}

}  // namespace scatterscope::cli
